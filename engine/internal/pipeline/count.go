package pipeline

import (
	"context"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// outcome is a case that may be shown, or counted towards causes.
type outcome struct {
	finding
	test    *test
	number  int
	item    *task.Item
	variant *variant.Variant
	// searched is set under a test that searches.
	searched *report.Searched
	// unpicked says that the test's where broke, so that no slice counts the case.
	unpicked bool
}

// counter adds rows to one worker's totals.
type counter struct {
	evaluator *evaluator
	totals    *tally.Tally
	// outcomes are those of the row at hand.
	outcomes []outcome
	words    []byte
}

// startRow counts a row as it stands. A dry run counts it too, to check the data's labels, but without
// a cached answer, since a few of those may match no label by chance.
func (c *counter) startRow(r *row) {
	plan, item := c.evaluator.plan, &r.item
	if plan.DryRun && plan.Suite.Live() {
		item.Answer.Err = predict.ErrNotAsked
	}
	// Rows reuse their memory, so what was seen at this address may have been another row.
	c.outcomes, c.evaluator.seenItem = c.outcomes[:0], nil
	c.totals.Rows++
	c.totals.Metrics.Add(r.Number, item)
	if plan.variants > 0 {
		c.totals.Sameness.Add(&item.Answer)
	}
}

// addTest counts a test's cases of that row.
func (c *counter) addTest(ctx context.Context, r *row, t *test, p *pick) (counts tally.Counts) {
	totals := c.totals.Tests[t.index]
	if p.passedOver {
		if t.wholeRows {
			totals.Widths.AddColumns(r.Values[c.evaluator.plan.whole])
		}
		if p.where.Verdict == suite.Pass {
			return counts
		}
		o := outcome{finding: ofRule(p.where), test: t, item: &r.item, unpicked: true}
		if r.item.BrokeFor(t.Test) {
			o.finding = c.evaluator.find(ctx, t, &r.item)
		}
		c.count(&counts, &o)
		totals.AddRow(counts)
		return counts
	}
	onlyCounted := len(totals.Slices) == 0 && len(t.Aggregates) == 0 && !t.wholeRows
	isRuleOnRow := p.trials == nil && t.Asserts() && t.cases() == 1
	if onlyCounted && isRuleOnRow && !r.item.BrokeFor(t.Test) {
		return c.addRule(ctx, r, t, totals)
	}
	var few [2]*tally.Group
	groups := append(few[:0], &totals.Group)
	for i, column := range t.By {
		if group := totals.Slices[i].Group(c.evaluator.plan.sliceValue(r, column)); group != nil {
			groups = append(groups, group)
		}
	}
	totals.Original.Add(r.Number, &r.item)
	if t.wholeRows {
		totals.AddWholeRow(r.Values[c.evaluator.plan.whole])
	}
	for number := range t.cases() {
		o := outcome{test: t, number: number, item: &r.item}
		var tried *trial
		if p.trials != nil {
			tried = &p.trials[number]
			o.finding, o.item, o.variant, o.searched = tried.finding, &tried.item, tried.variant, tried.searched
		}
		for _, group := range groups {
			group.Metrics.Add(r.Number, o.item)
		}
		switch err := c.addNumbers(ctx, t, o.item); {
		case err != nil:
			o.finding = finding{verdict: report.Error, cause: err}
		case tried == nil:
			o.finding = c.evaluator.find(ctx, t, o.item)
		case tried.unchanged():
			counts.Unchanged++
			continue
		case tried.repeatsAnother():
			continue
		}
		if c.count(&counts, &o); o.searched != nil {
			totals.Searches.Add(o.searched, o.verdict == report.Fail)
		}
	}
	for _, group := range groups {
		group.AddRow(counts)
	}
	if len(totals.Slices) > len(t.By) {
		c.addGroups(r, t, p.trials, &totals.Slices[len(t.By)])
	}
	return counts
}

// addRule is addTest for one rule on the row as it stands, which is nearly all of a policy's work.
func (c *counter) addRule(ctx context.Context, r *row, t *test, totals *tally.Test) (counts tally.Counts) {
	totals.Original.Add(r.Number, &r.item)
	totals.Metrics.Add(r.Number, &r.item)
	e := c.evaluator
	if e.seenItem != &r.item {
		e.see(&r.item)
	}
	found := ofRule(e.rules.Assert(ctx, t.Test, &e.seen))
	if found.verdict == report.Pass && !e.plan.AllCases {
		counts.Passed = 1
	} else {
		c.count(&counts, &outcome{finding: found, test: t, item: &r.item})
	}
	totals.AddRow(counts)
	return counts
}

// addNumbers feeds the threshold's aggregates. A value that is no number breaks the case: to fail it
// would leave the total to pass without it.
func (c *counter) addNumbers(ctx context.Context, t *test, item *task.Item) error {
	for i := 0; i < len(t.Aggregates) && !item.BrokeFor(t.Test); i++ {
		number, err := c.evaluator.rules.Number(ctx, t.Test, i, c.evaluator.see(item))
		if err != nil {
			return err
		}
		c.totals.Tests[t.index].Numbers[i].Add(number)
	}
	return nil
}

func (c *counter) count(counts *tally.Counts, o *outcome) {
	switch o.verdict {
	case report.Pass:
		counts.Passed++
		if o.variant == nil && o.cause == nil && !c.evaluator.plan.AllCases {
			return
		}
	case report.Fail:
		counts.Failed++
	default:
		counts.Errors++
	}
	c.outcomes = append(c.outcomes, *o)
}

// addCause counts the words that a variant changed, unless one may be part of what is masked.
func (c *counter) addCause(o *outcome) {
	causes, original, mask := &c.totals.Tests[o.test.index].Causes, o.item.Original, c.evaluator.plan.Suite.Mask
	hash := tally.CauseHash(arrange.Hash(digest.Value(0, original.Inputs), original.Lists), o.variant.Hash())
	if !causes.Wants(hash) {
		return
	}
	c.words = c.words[:0]
	texts := original.Texts()
	for column, edits := range o.item.Edits {
		text := texts[column]
		if len(edits) == 0 && column >= len(original.Inputs) {
			continue
		}
		if changed := o.variant.Texts[column]; mask(text) != text || mask(changed) != changed {
			return
		}
		c.words = tally.AppendWords(c.words, text, edits)
	}
	causes.Add(hash, string(c.words), o.verdict == report.Fail)
}
