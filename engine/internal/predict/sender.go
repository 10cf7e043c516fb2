package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jostle/jostle/engine/internal/finish"
	"github.com/jostle/jostle/engine/internal/resend"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
	"golang.org/x/sync/errgroup"
)

const (
	// maxRetryAfter is the longest wait that a server may ask for. A longer one is an exhausted quota.
	maxRetryAfter = 5 * time.Minute
	// maxGivenUp is how many calls in a row may use up their retries before the model counts as down.
	maxGivenUp = 10
)

// sender makes the calls to a model: in batches, within its concurrency and rate, with retries.
type sender struct {
	model     *sdk.Model
	batchSize int
	retries   int
	slots     chan struct{}
	shared    *Shared
	*pace
	// firstWait is the pause before the first retry.
	firstWait time.Duration

	started  sync.Once
	startErr error
	calls    atomic.Int64
	givenUp  atomic.Int64
	refusals firstRefusals
	meter    meter
	// stopped is the error that ends the run. Other goroutines would go on calling until that has reached them.
	stopped atomic.Pointer[error]
}

func newSender(spec *suite.Model, model *sdk.Model, config *Config) *sender {
	s := &sender{
		model: model, batchSize: max(model.BatchSize, 1), retries: spec.Retries, shared: config.Shared,
		slots: make(chan struct{}, max(model.Concurrency, 1)), firstWait: 500 * time.Millisecond,
	}
	limit := spec.RateLimit * cmp.Or(config.RateShare, 1)
	if limit > 0 {
		// A batch leaves at once, so it may hold only a tenth of a second's inputs.
		s.batchSize = max(1, int(min(float64(s.batchSize), limit/10)))
	}
	s.pace = s.shared.paceOf(paceKey{config.Name, cmp.Or(model.Server, spec.Adapter.Name), limit}, s.batchSize)
	return s
}

// send fills answers, and calls answered, if it is set, with the range of each finished batch.
func (s *sender) send(ctx context.Context, requests []sdk.Request, answers []sdk.Answer, answered func(from, to int) error) error {
	if len(requests) == 0 {
		return nil
	}
	s.started.Do(func() {
		if s.model.Start != nil {
			s.startErr = s.model.Start(ctx)
		}
	})
	if s.startErr != nil {
		return s.startErr
	}
	group, groupCtx := errgroup.WithContext(resend.With(ctx, s.admitAgain))
	waiting, emptied := context.WithCancel(groupCtx)
	defer emptied()
	q := &queue{sender: s, requests: requests, answers: answers, answered: answered, emptied: emptied}
	batches := (len(requests) + s.batchSize - 1) / s.batchSize
	for range min(batches, cap(s.slots)) {
		group.Go(func() error {
			if !s.acquire(waiting) {
				return nil
			}
			defer func() { <-s.slots }()
			return q.work(groupCtx)
		})
	}
	err := group.Wait()
	if err == nil && q.overspent.Load() {
		err = s.shared.overspent(ctx)
	}
	return cmp.Or(context.Cause(ctx), err)
}

// accepts reports whether an answer from the cache may be used. An earlier release stored some faults.
func (s *sender) accepts(a *sdk.Answer) bool {
	if finish.Fault(a) != nil {
		return false
	}
	s.refusals.clear()
	return true
}

func (s *sender) acquire(ctx context.Context) bool {
	select {
	case s.slots <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

var errUnanswered = errors.New("the model gave no answer")

// persist asks until each request has an answer or has used up its retries.
func (s *sender) persist(ctx context.Context, requests []sdk.Request, answers []sdk.Answer) error {
	open := make([]int, len(requests))
	for i := range open {
		open[i], answers[i].Err = i, errUnanswered
	}
	waits := backoff.ExponentialBackOff{InitialInterval: s.firstWait, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: 30 * time.Second}
	waits.Reset()
	for attempt := 0; ; attempt++ {
		replies, err := s.call(ctx, pickOut(requests, open), attempt == 0)
		if err != nil {
			return err
		}
		var again []int
		var after time.Duration
		var last, stop error
		for i, index := range open {
			answers[index] = replies[i]
			if failure, ok := errors.AsType[*sdk.Failure](replies[i].Err); ok && failure.Kind == sdk.Transient {
				again, after, last = append(again, index), max(after, failure.After), failure
			} else if ok && failure.Kind != sdk.Refused || errors.Is(replies[i].Err, ErrMaxCalls) {
				stop = replies[i].Err
			}
		}
		if len(again) < len(open) {
			s.givenUp.Store(0)
		}
		switch open = again; {
		case stop != nil || len(open) == 0:
			return stop
		case after > maxRetryAfter:
			return fmt.Errorf("the model's server asks for a wait of %s; run again then, with --resume: %w", after, last)
		case attempt < s.retries:
		case s.givenUp.Add(1) >= maxGivenUp:
			return fmt.Errorf("the model failed %d calls in a row, each after %d retries; once it is back, run again with --resume: %w", maxGivenUp, s.retries, last)
		default:
			return nil
		}
		if !s.shared.spendOnRetry(len(open)) {
			return ErrMaxCalls
		}
		if until := time.Now().Add(after).UnixNano(); after > 0 && until > s.quietUntil.Load() {
			s.quietUntil.Store(until)
		}
		if err := sleep(ctx, waits.NextBackOff()); err != nil {
			return err
		}
	}
}

// admitAgain counts an input that an adapter sends again by itself as a retry.
func (s *sender) admitAgain(ctx context.Context) error {
	if !s.shared.spendOnRetry(1) {
		return ErrMaxCalls
	}
	return s.awaitTurn(ctx, 1)
}

func (s *sender) awaitTurn(ctx context.Context, inputs int) error {
	if err := sleep(ctx, time.Until(time.Unix(0, s.quietUntil.Load()))); err != nil || s.limiter == nil {
		return err
	}
	return sleep(ctx, s.limiter.ReserveN(time.Now(), inputs).Delay())
}

// call makes one call. What fails the whole batch comes back as the error of each answer.
func (s *sender) call(ctx context.Context, requests []sdk.Request, first bool) ([]sdk.Answer, error) {
	if err := s.awaitTurn(ctx, len(requests)); err != nil {
		return nil, err
	}
	if first {
		s.calls.Add(int64(len(requests)))
	}
	answers := make([]sdk.Answer, len(requests))
	start := time.Now()
	err := s.model.Predict(ctx, requests, answers)
	latency := max(time.Since(start)/time.Duration(len(requests)), 1)
	s.meter.add(answers, err)
	for i := range answers {
		a := &answers[i]
		if a.Err = cmp.Or(err, a.Err); a.Err == nil {
			a.Err = cmp.Or(finish.Fault(a), implausible(&requests[i], a))
		}
		if record.Declined(a.Err) {
			*a = sdk.Answer{Err: a.Err, Meta: a.Meta}
		} else if a.Err != nil {
			*a = sdk.Answer{Err: a.Err}
		}
		a.Latency = cmp.Or(a.Latency, latency)
	}
	return answers, nil
}

// implausible refuses what no later step could use, whichever adapter it came from.
func implausible(request *sdk.Request, a *sdk.Answer) error {
	if number, ok := a.Output.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return fmt.Errorf("the model's output is %v", number)
	}
	for label, score := range a.Scores {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return fmt.Errorf("the model's score for %q is %v", label, score)
		}
	}
	for _, e := range a.Entities {
		if len(request.Inputs) > 0 && (e.Start < 0 || e.End < e.Start || e.End > len(request.Inputs[0])) {
			return fmt.Errorf("the model's entity %q lies outside the input", e.Label)
		}
	}
	return nil
}

func sleep(ctx context.Context, wait time.Duration) error {
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
