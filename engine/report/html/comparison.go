package html

import (
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

type comparison struct {
	Sides, Tally string
	// Worse names what got worse, for the header.
	Worse          []show.Alert
	Failing, Fixed *link
	Notes          []string
	Metrics        []metricChange
	Tests          []change
}

type metricChange struct {
	Name, Before, After, Verdict string
	Status                       show.Status
}

type change struct {
	show.Change
	Name, Word     string
	Status         show.Status
	Failing, Fixed *link
}

func newComparison(r *report.Report, ls *links) *comparison {
	c := r.Comparison
	if c == nil {
		return nil
	}
	view := &comparison{Sides: show.Sides(c), Tally: show.ChangeTally(c), Notes: c.Notes, Worse: show.WorseAlert(c)}
	for _, m := range show.MovedMetrics(c.Metrics) {
		view.Metrics = append(view.Metrics, metricChange{
			Name: show.Name(m.Name), Before: show.Metric(m.Name, m.Before), After: show.MetricIn(r, m.Name, m.After),
			Verdict: show.MetricVerdict(m), Status: show.ChangeStatus(m.Change),
		})
	}
	for i := range c.Tests {
		t := &c.Tests[i]
		row := change{Change: show.ChangeOf(r, t), Name: show.Name(t.Name), Word: show.Name(string(t.Change)), Status: show.ChangeStatus(t.Change)}
		if t.PValue != nil || t.NewlyFailing+t.Fixed > 0 {
			row.Failing, row.Fixed = counted(ls, t.NewlyFailing, inTest(t.Name), newlyFailing()), counted(ls, t.Fixed, inTest(t.Name), fixed())
		}
		view.Tests = append(view.Tests, row)
	}
	if failing, mended := changedCases(c); failing+mended > 0 {
		view.Failing, view.Fixed = counted(ls, failing, newlyFailing()), counted(ls, mended, fixed())
	}
	return view
}

func changedCases(c *report.Comparison) (failing, mended int) {
	for i := range c.Tests {
		failing, mended = failing+c.Tests[i].NewlyFailing, mended+c.Tests[i].Fixed
	}
	return failing, mended
}
