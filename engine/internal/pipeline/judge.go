package pipeline

import (
	"context"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// judgement is a case's verdict, with enough to word its message if it is ever shown.
type judgement struct {
	verdict report.Verdict
	// The message comes from the first of these that is set, and else from the scorer.
	err     error
	finding *suite.Finding
}

// outcome is a case that may be shown, or counted towards causes.
type outcome struct {
	judgement
	test    *test
	number  int
	item    *task.Item
	variant *variant.Variant
}

func fromFinding(finding suite.Finding) judgement {
	switch finding.Verdict {
	case suite.Pass:
		return judgement{verdict: report.Pass}
	case suite.Fail:
		return judgement{verdict: report.Fail, finding: new(finding)}
	}
	return judgement{verdict: report.Error, finding: new(finding)}
}

// judgeRow totals one row for every test, then shows its cases: only by then is it known whether
// some test keeps the row's text out of the reports.
func (w *worker) judgeRow(ctx context.Context, index int, tests []*test) {
	r := &w.rows[index]
	w.totals.Metrics.Add(&r.item)
	if w.variants > 0 {
		w.totals.Sameness.Add(&r.item.Answer)
	}
	w.outcomes = w.outcomes[:0]
	for _, t := range tests {
		totals := w.totals.Tests[t.index]
		var counts tally.Counts
		if t.Filters() && !w.lanes[t.index].picks[index].picked {
			if finding := w.lanes[t.index].picks[index].finding; finding.Verdict != suite.Pass {
				j := fromFinding(finding)
				if r.item.Answer.Err != nil && !r.misread {
					j = judgement{verdict: report.Error, err: r.item.Answer.Err}
				}
				w.count(&counts, outcome{judgement: j, test: t, item: &r.item})
				totals.AddRow(counts)
			}
		} else {
			w.judgePicked(ctx, index, t, &counts)
		}
		if w.EarlyStop {
			w.batch.counts = append(w.batch.counts, counts)
		}
	}
	if len(w.outcomes) > 0 || w.Spec.KeepsRows && w.Recorder != nil {
		w.show(ctx, index, tests)
	}
}

func (w *worker) judgePicked(ctx context.Context, index int, t *test, counts *tally.Counts) {
	r, totals, l := &w.rows[index], w.totals.Tests[t.index], &w.lanes[t.index]
	var few [2]*tally.Group
	groups := append(few[:0], &totals.Group)
	for i, column := range t.By {
		if group := totals.Slices[i].Group(w.Suite.Mask(predict.Text(r.Values[column]))); group != nil {
			groups = append(groups, group)
		}
	}
	totals.Original.Add(&r.item)
	if t.wholeRows {
		countWholeRow(totals, r.Values[w.columns.whole])
	}
	varies := w.varies(t, index)
	for number := range max(t.variants, 1) {
		o := outcome{test: t, number: number, item: &r.item}
		if varies {
			o.item, o.variant = &l.trials[l.next].item, l.trials[l.next].variant
			l.next++
		}
		for _, group := range groups {
			group.Metrics.Add(o.item)
		}
		err := w.addNumbers(ctx, r, o.item, t)
		switch v := o.variant; {
		case err != nil:
			o.judgement = judgement{verdict: report.Error, err: err}
		case v != nil && v.Err == nil && !v.Changed:
			counts.Unchanged++
			continue
		case v != nil && v.Twin >= 0:
			continue
		default:
			o.judgement = w.judge(ctx, t, r, o.item)
		}
		w.count(counts, o)
	}
	for _, group := range groups {
		group.AddRow(*counts)
	}
}

// addNumbers feeds the threshold's aggregates. A value that is no number breaks the case: to fail it
// would leave the total to pass without it.
func (w *worker) addNumbers(ctx context.Context, r *row, item *task.Item, t *test) error {
	if item.Answer.Err != nil && !r.misread {
		return nil
	}
	for i := range t.Aggregates {
		number, err := w.evaluator.Number(ctx, t.Test, i, w.see(r, item))
		if err != nil {
			return err
		}
		w.totals.Tests[t.index].Numbers[i].Add(number)
	}
	return nil
}

func countWholeRow(totals *tally.Test, whole any) {
	if totals.Distinct != nil {
		totals.Distinct[digest.Value(0, whole)] = true
	}
	values, _ := whole.(map[string]any)
	for _, value := range values {
		if value == nil || value == "" {
			totals.NullRows++
			return
		}
	}
}

func (w *worker) count(counts *tally.Counts, o outcome) {
	switch o.verdict {
	case report.Pass:
		counts.Passed++
		if o.variant == nil && !w.AllCases {
			return
		}
	case report.Fail:
		counts.Failed++
	default:
		counts.Errors++
	}
	w.outcomes = append(w.outcomes, o)
}

func (w *worker) judge(ctx context.Context, t *test, r *row, item *task.Item) judgement {
	switch err := item.Answer.Err; {
	case err != nil && !r.misread:
		return judgement{verdict: report.Error, err: err}
	case t.Asserts():
		return fromFinding(w.evaluator.Assert(ctx, t.Test, w.see(r, item)))
	case t.counts:
		return judgement{verdict: report.Pass}
	case err != nil:
		return judgement{verdict: report.Fail, err: err}
	case w.Pipeline.judge != nil && w.Spec.FreeText:
		return w.judgeByModel(ctx, item)
	}
	return w.judgeByScorer(item)
}

func (w *worker) judgeByScorer(item *task.Item) judgement {
	if item.Original != nil && w.Scorer.Agrees(item) || item.Original == nil && w.Scorer.Correct(item) {
		return judgement{verdict: report.Pass}
	}
	return judgement{verdict: report.Fail}
}

func (w *worker) judgeByModel(ctx context.Context, item *task.Item) judgement {
	const agreement = 0.5
	reference, what := item.Expected, "the expected answer"
	if item.Original != nil {
		reference, what = item.Original.Answer.Output, "the original's answer"
	}
	if reference == nil || item.Answer.Output == nil {
		return judgement{verdict: report.Fail, err: fmt.Errorf("the output or %s is null", what)}
	}
	output := predict.Text(item.Answer.Output)
	if strings.TrimSpace(output) == strings.TrimSpace(predict.Text(reference)) {
		if strings.TrimSpace(output) == "" {
			return w.judgeByScorer(item)
		}
		return judgement{verdict: report.Pass}
	}
	rubric := "The text says the same, in substance, as this reference: " + predict.Quote(predict.Text(reference))
	if _, several := reference.([]any); several && item.Original == nil {
		rubric = "The text says the same, in substance, as one of these references: " + predict.Text(reference)
	}
	score, err := w.askJudge(ctx, rubric, output)
	switch {
	case err != nil:
		return judgement{verdict: report.Error, err: err}
	case score < agreement:
		return judgement{verdict: report.Fail, err: fmt.Errorf("the judge scores the agreement with %s %g, under %g", what, score, agreement)}
	}
	return judgement{verdict: report.Pass}
}
