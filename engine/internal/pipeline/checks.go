package pipeline

import (
	"context"
	"strings"
	"time"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// startJob asks the judge and the embedder, in batches, all that the tests will about the rows as they stand.
// The job must go on in the context that it returns, which a model that cannot go on has cancelled.
func (e *evaluator) startJob(ctx context.Context, rows []row, tests []*test) context.Context {
	if len(e.asking) == 0 {
		return ctx
	}
	ctx = e.batch.Start(ctx)
	var evaluations []func()
	for _, t := range tests {
		for i := 0; e.asking[t] != (judgeCalls{}) && i < len(rows); i++ {
			evaluations = append(evaluations, func() { e.rehearseRow(ctx, t, &rows[i].item) })
		}
	}
	_ = e.batch.Prepare(ctx, evaluations)
	return ctx
}

func (e *evaluator) rehearseRow(ctx context.Context, t *test, item *task.Item) {
	seen := e.see(item)
	seen.Original = &seen.Side
	if picked, _ := e.rules.Where(ctx, t.Test, seen); picked && t.variants == 0 {
		e.rehearseNumbers(ctx, t, item)
		e.find(ctx, t, item)
	}
}

func (e *evaluator) rehearseNumbers(ctx context.Context, t *test, item *task.Item) {
	for i := 0; i < len(t.Aggregates) && !item.BrokeFor(t.Test); i++ {
		_, _ = e.rules.Number(ctx, t.Test, i, e.see(item))
	}
}

// prepareTrials is startJob for trials that have been answered.
func (e *evaluator) prepareTrials(ctx context.Context, trials []*trial) error {
	var evaluations []func()
	for i := 0; len(e.asking) > 0 && i < len(trials); i++ {
		t, calls := trials[i], e.asking[trials[i].test]
		if calls.toAssert != (asks{}) && !t.unchanged() && !t.repeatsAnother() {
			evaluations = append(evaluations, func() { e.find(ctx, t.test, &t.item) })
		}
		if shrinks := t.variant == nil && t.test.Repeat == 0; calls.toTotal != (asks{}) && !shrinks {
			evaluations = append(evaluations, func() { e.rehearseNumbers(ctx, t.test, &t.item) })
		}
	}
	return e.batch.Prepare(ctx, evaluations)
}

// questionFor returns what a text answers in the case at hand, which for the original's output is the original's input.
func (e *evaluator) questionFor(text string) string {
	item := e.seenItem
	if original := item.Original; original != nil && text != record.Written(item.Answer.Output) && text == record.Written(original.Answer.Output) {
		item = original
	}
	return e.question(item)
}

// question is an item's input, as the judge sees it.
func (e *evaluator) question(item *task.Item) string {
	if e.plan.files != nil {
		return ""
	}
	text, lists := chat.Lines(e.plan.Layout.Inputs, item.Inputs), item.Lists.Request()
	if len(lists.Messages) > 0 {
		text = chat.Written(lists.Messages)
	}
	return strings.TrimSpace(text + "\n" + lists.OptionsText)
}

// exchange is what passed between the run and its models for a case.
func (e *evaluator) exchange(ctx context.Context, o *outcome) (x report.Exchange) {
	answer := &o.item.Answer
	x.Refusal, _ = answer.Meta["refusal"].(string)
	if call := answer.Call; call != nil {
		// Only such a call has its time, so that the cases of any other model are the same in every run.
		if x.Prompt = call.Prompt; call.Metered {
			x.Usage, x.Cost = &report.Usage{InputTokens: call.InputTokens, OutputTokens: call.OutputTokens}, call.Cost
			x.LatencyMS = float64(answer.Latency.Microseconds()) / float64(time.Millisecond/time.Microsecond)
		}
	}
	if calls := e.asking[o.test]; calls.toAssert.judge+calls.toTotal.judge > 0 {
		x.Judgements = e.batch.Judgements(func() {
			e.find(ctx, o.test, o.item)
			e.rehearseNumbers(ctx, o.test, o.item)
		})
	}
	return x
}
