package predict

import (
	"context"
	"errors"
	"fmt"

	"github.com/jostle/jostle/sdk"
)

type runKey struct{}

type run struct {
	models Models
	stop   context.CancelCauseFunc
}

// WithJudge returns a context that hands checks and perturbations this run's judge and helpers. A suite is
// compiled before its models exist, so that is how they find one. A model that cannot go on cancels the context.
func (m Models) WithJudge(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	return context.WithValue(ctx, runKey{}, run{m, stop}), stop
}

// IsDryRun reports whether the context's models only count their calls.
func IsDryRun(ctx context.Context) bool {
	r, _ := ctx.Value(runKey{}).(run)
	return len(r.models) > 0 && r.models[0].config.DryRun
}

// Helper is the judge or a model of [models.NAME], in a run.
type Helper struct {
	predictor *Predictor
	stop      context.CancelCauseFunc
}

// HelperNamed returns the context's model of [models.NAME].
func HelperNamed(ctx context.Context, name string) (Helper, error) {
	return helperFor(ctx, helperPrefix+name)
}

func helperFor(ctx context.Context, role string) (Helper, error) {
	r, _ := ctx.Value(runKey{}).(run)
	p := r.models.Named(role)
	if p == nil {
		return Helper{}, errors.New("[" + role + "] can only be asked in a run of a suite that has it")
	}
	return Helper{p, r.stop}, nil
}

// Prompted reports whether the suite gives the model a prompt of its own.
func (h Helper) Prompted() bool { return h.predictor.spec.Prompt != nil }

// Ask answers each text. After an error, the run has been told to stop.
func (h Helper) Ask(ctx context.Context, texts []string) ([]sdk.Answer, error) {
	return h.ask(ctx, texts, h.predictor.recallOrSend)
}

// recall is Ask from the cache alone. An answer that is not there has an error.
func (h Helper) recall(ctx context.Context, texts []string) ([]sdk.Answer, error) {
	return h.ask(ctx, texts, func(ctx context.Context, requests []sdk.Request, answers []sdk.Answer) error {
		entries, all := make([]*entry, len(requests)), make([]int, len(requests))
		for i := range entries {
			entries[i], all[i] = &entry{answer: sdk.Answer{Err: errUnanswered}}, i
		}
		_, err := h.predictor.load(ctx, h.predictor.keys(requests), entries, all)
		for i, e := range entries {
			answers[i] = e.answer
		}
		return err
	})
}

func (h Helper) ask(ctx context.Context, texts []string, fill func(context.Context, []sdk.Request, []sdk.Answer) error) ([]sdk.Answer, error) {
	requests := make([]sdk.Request, len(texts))
	for i, text := range texts {
		requests[i].Inputs = []string{text}
	}
	answers, err := h.predictor.ask(ctx, requests, fill)
	if err != nil {
		h.stop(blame(h.predictor.config.Name, err))
	}
	return answers, err
}

// blame says which model stopped the run.
func blame(role string, err error) error {
	switch {
	case errors.Is(err, ErrMaxCalls):
		return err
	case role == JudgeName:
		return fmt.Errorf("the judge: %w", err)
	}
	return fmt.Errorf("[%s]: %w", role, err)
}
