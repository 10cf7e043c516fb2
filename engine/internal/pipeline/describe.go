package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// describe builds a case, masked. No text of a row leaves a worker in any other way.
func describe(ctx context.Context, e *evaluator, r *row, o *outcome, redact bool) *report.Case {
	plan, item := e.plan, o.item
	c := &report.Case{Test: o.test.Name, Row: r.Number, Variant: o.number, Verdict: o.verdict, File: r.File, Line: r.Line, Redacted: redact}
	if o.variant != nil {
		c.Group = o.variant.Group
	}
	if c.Search = o.searched; plan.Layout.ID != absent {
		c.ID = record.Written(r.Values[plan.Layout.ID])
	}
	c.By = plan.sliceValues(r, o)
	// Forms also hide personal data that a perturbation or the model has changed past what the suite's mask knows.
	forms := mask.Forms{Mask: plan.Suite.Mask}
	if redact {
		c.Message = redactedMessage(ctx, e, o)
		forms.Mask.Fields(c)
		return c
	}
	c.Input, c.Output, c.Expected, c.Score = mask.Input(item.Inputs), item.Answer.Output, item.Expected, score(item)
	c.Lists, c.Scores, c.Columns = shownLists(item.Lists), item.Answer.Scores, plan.keptColumns(r)
	if original := item.Original; original != nil {
		c.Original = &report.Side{Input: mask.Input(original.Inputs), Lists: shownLists(original.Lists), Output: original.Answer.Output}
		c.Original.Score, c.Original.Scores = score(original), original.Answer.Scores
	}
	plan.Scorer.Describe(item, c)
	if explain(ctx, e, o, c); o.searched != nil && o.verdict == report.Pass {
		c.Message = noneFound(o.searched.Calls)
	}
	c.Exchange = e.exchange(ctx, o)
	if plan.Suite.Masks() {
		item.AddInputs(&forms)
		plan.Scorer.Conceal(c, &forms)
	}
	masker := forms.Masker()
	if item.Original != nil && item.Lists != nil {
		describeListEdits(masker, item, c)
	} else if item.Original != nil {
		c.Input, c.Edits = masker.Edited(item.Original.Inputs, item.Edits)
	}
	masker.Matched(c)
	masker.Fields(c)
	return c
}

func explain(ctx context.Context, e *evaluator, o *outcome, c *report.Case) {
	switch cause := o.cause.(type) {
	case error:
		c.Message = cause.Error()
	case nil:
		if o.verdict != report.Pass {
			c.Message = e.plan.Scorer.Explain(o.item)
		}
	case *suite.Finding:
		why := e.rules.Explain(ctx, o.test.Test, e.see(o.item), *cause)
		if c.Message = why.Message; why.HasSpan {
			c.Span = &report.Span{Column: why.Column, Text: unlessOutput(c, why.Column, why.Text)}
			c.Span.Start, c.Span.End = mask.CodePoints(why.Text, why.Start, why.End)
		}
		c.Matches = allMatches(ctx, e, o, c, why)
	}
}

// maxSpans is the most matches that a case lists in one text.
const maxSpans = 1000

// allMatches returns nothing where the case's span says it all.
func allMatches(ctx context.Context, e *evaluator, o *outcome, c *report.Case, why suite.Explanation) (all []report.Matches) {
	add := func(column, text string, spans [][2]int) {
		listed := spans[:min(len(spans), maxSpans)]
		all = append(all, report.Matches{Column: column, Text: unlessOutput(c, column, text), Spans: mask.Spans(text, listed), More: len(spans) - len(listed)})
	}
	e.rules.EachMatch(ctx, o.test.Test, e.see(o.item), *o.cause.(*suite.Finding), add)
	if c.Span == nil {
		return all
	}
	if all == nil {
		add(why.Column, why.Text, why.Spans())
	}
	if len(all) == 1 && slices.Equal(all[0].Spans, [][2]int{{c.Span.Start, c.Span.End}}) {
		return nil
	}
	return all
}

// unlessOutput saves a case from holding its output twice.
func unlessOutput(c *report.Case, column, text string) string {
	if output, _ := c.Output.(string); column == "" && output == text {
		return ""
	}
	return text
}

func noneFound(calls int) string {
	if calls == 1 {
		return "none found in 1 call"
	}
	return fmt.Sprintf("none found in %d calls", calls)
}

func score(item *task.Item) *float64 {
	if number, ok := item.Score.(float64); ok {
		return &number
	}
	return nil
}

// redactedMessage keeps a rule's own words, which quote no text where its test redacts. Any other
// message may quote the row.
func redactedMessage(ctx context.Context, e *evaluator, o *outcome) string {
	switch rule, _ := o.cause.(*suite.Finding); {
	case o.verdict == report.Pass:
		return ""
	case rule != nil && o.test.Redact:
		return e.rules.Explain(ctx, o.test.Test, e.see(o.item), *rule).Message
	case !o.test.Redact && e.plan.open.hides(o):
		return "it may quote another row, which is redacted"
	}
	return "the row's text is redacted"
}
