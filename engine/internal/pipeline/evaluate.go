package pipeline

import (
	"context"
	"fmt"

	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// agreement is the least score of the judge's at which two texts say the same.
const agreement = 0.5

// finding is a case's verdict, with enough to word its message if it is ever shown.
type finding struct {
	verdict report.Verdict
	// cause is an error, a *suite.Finding, or nil where the scorer has the message. As one field, it
	// lets a finding stay in registers.
	cause any
}

// plainFailure is shared by the failures that have no cause of their own, which are nearly all.
var plainFailure = suite.Finding{Verdict: suite.Fail}

func ofRule(f suite.Finding) finding {
	switch f.Verdict {
	case suite.Pass:
		return finding{verdict: report.Pass}
	case suite.Fail:
		if f == plainFailure {
			return finding{verdict: report.Fail, cause: &plainFailure}
		}
		return finding{verdict: report.Fail, cause: new(f)}
	}
	return finding{verdict: report.Error, cause: new(f)}
}

// trial is a variant of a row under a test, or a repeat of the row, with its answer and finding.
type trial struct {
	finding
	test *test
	item task.Item
	// variant is nil for a repeat, and for a step of shrinking or of a search.
	variant *variant.Variant
	// searched is set on the result of a search.
	searched *report.Searched
}

func (t *trial) unchanged() bool {
	return t.variant != nil && t.variant.Err == nil && !t.variant.Changed
}

func (t *trial) repeatsAnother() bool { return t.variant != nil && t.variant.Twin >= 0 }

// evaluator gets answers and findings, for one goroutine.
type evaluator struct {
	plan   *Plan
	models predict.Models
	rules  *suite.Evaluator
	// seen and seenOriginal are what the expression at hand sees.
	seen         suite.Case
	seenOriginal suite.Side
	seenRow      []any
	seenItem     *task.Item
	// asking has the tests whose checks ask a model, and batch gathers what they ask.
	asking map[*test]judgeCalls
	batch  predict.Batch
}

func newEvaluator(plan *Plan, models predict.Models) *evaluator {
	e := &evaluator{plan: plan, models: models, rules: plan.Suite.NewEvaluator(), asking: map[*test]judgeCalls{}}
	e.batch.Question = e.questionFor
	for _, t := range plan.running {
		if calls := plan.judgeCallsOf(t); calls != (judgeCalls{}) && !plan.DryRun {
			e.asking[t] = calls
		}
	}
	return e
}

// evaluate answers trials in one batch, and gives a finding to each that makes a case.
func (e *evaluator) evaluate(ctx context.Context, trials []*trial) error {
	var changed, repeats []*task.Item
	for _, t := range trials {
		if t.test.Repeat > 0 {
			repeats = append(repeats, &t.item)
		} else if !t.unchanged() && t.item.Answer.Err == nil {
			changed = append(changed, &t.item)
		}
	}
	if err := e.answer(ctx, changed, (*predict.Predictor).Ask); err != nil {
		return err
	}
	if err := e.answer(ctx, repeats, (*predict.Predictor).AskAgain); err != nil || e.plan.DryRun {
		return err
	}
	if err := e.prepareTrials(ctx, trials); err != nil {
		return err
	}
	for _, t := range trials {
		if ctx.Err() == nil && !t.unchanged() && !t.repeatsAnother() {
			t.finding = e.find(ctx, t.test, &t.item)
		}
	}
	return context.Cause(ctx)
}

type asking func(*predict.Predictor, context.Context, []sdk.Request) ([]sdk.Answer, error)

// answer gives each item its answer, as the task reads it.
func (e *evaluator) answer(ctx context.Context, items []*task.Item, ask asking) error {
	if len(items) == 0 {
		return nil
	}
	byName := func(ctx context.Context, name string, requests []sdk.Request) ([]sdk.Answer, error) {
		return ask(e.models.Named(name), ctx, requests)
	}
	if err := e.plan.Scorer.Answer(ctx, byName, items); err != nil {
		// The model's last words may quote a perturbed input.
		forms := mask.Forms{Mask: e.plan.Suite.Mask}
		for _, item := range items {
			item.AddInputs(&forms)
		}
		return forms.Masker().Error(err)
	}
	for _, item := range items {
		if item.Answer.Err == nil {
			item.Answer.Err = e.plan.reading.Read(&item.Item)
		}
		if item.Answer.Err == nil {
			item.Answer.Err = e.plan.Scorer.Read(item)
		}
	}
	return nil
}

// see returns an item as expressions see it, until the next call.
func (e *evaluator) see(item *task.Item) *suite.Case {
	e.seenItem = item
	e.seen.Set(&item.Item)
	e.seen.Expected, e.seen.Row, e.seen.Original = item.Expected, item.Row, nil
	e.seen.Edits = item.Sites
	if item.Original != nil {
		e.seenOriginal.Set(&item.Original.Item)
		e.seen.Original = &e.seenOriginal
	}
	e.plan.perturbRow(&e.seen, item, &e.seenRow)
	return &e.seen
}

// find applies a test's assertion, or else the task's, to an item that has been answered.
func (e *evaluator) find(ctx context.Context, t *test, item *task.Item) finding {
	switch {
	case item.BrokeFor(t.Test):
		return finding{verdict: report.Error, cause: item.Answer.Err}
	case t.Asserts():
		return ofRule(e.rules.Assert(ctx, t.Test, e.see(item)))
	case t.onlyCounts:
		return finding{verdict: report.Pass}
	case item.Answer.Err != nil:
		return finding{verdict: report.Fail, cause: item.Answer.Err}
	}
	if comparer, isFreeText := e.plan.Scorer.(task.Comparer); isFreeText {
		return e.findInFreeText(ctx, comparer, item)
	}
	return e.findByScorer(item)
}

func (e *evaluator) findByScorer(item *task.Item) finding {
	holds := e.plan.Scorer.Correct
	if item.Original != nil {
		holds = e.plan.Scorer.Agrees
	}
	if holds(item) {
		return finding{verdict: report.Pass}
	}
	return finding{verdict: report.Fail}
}

func (e *evaluator) findInFreeText(ctx context.Context, comparer task.Comparer, item *task.Item) finding {
	if e.plan.Suite.Judge != nil {
		if text, references := comparer.ForJudge(item); len(references) > 0 {
			return e.findByJudge(ctx, item, text, references)
		}
	}
	switch agrees, likeness := comparer.Compare(item); {
	case !agrees:
		return finding{verdict: report.Fail}
	case likeness < 1:
		return finding{verdict: report.Pass, cause: byOverlap(likeness)}
	}
	return finding{verdict: report.Pass}
}

func (e *evaluator) findByJudge(ctx context.Context, item *task.Item, text string, references []string) finding {
	what, asked := "the expected answer", item
	_, listed := item.Expected.([]any)
	if item.Original != nil {
		what, asked, listed = "the original's answer", item.Original, false
	}
	score, err := predict.Judge(ctx, predict.SameAs(references, listed), text, e.question(asked))
	switch {
	case err != nil:
		return finding{verdict: report.Error, cause: err}
	case score < agreement:
		return finding{verdict: report.Fail, cause: fmt.Errorf("the judge scores the agreement with %s %g, under %g", what, score, agreement)}
	}
	return finding{verdict: report.Pass}
}
