package html

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxCards  = 24
	maxCauses = 5
	maxSlices = 12
)

// page is all that the templates draw.
type page struct {
	frame
	links *links

	Status                                    show.Status
	Verdict, Title, Tally, Subject, Cost, Gap string
	Assumed, Provenance                       string
	Overlap                                   *show.Overlap
	LeastAlike                                *caseView
	Warnings                                  []string
	Metrics                                   []show.Figure
	Tests                                     []testRow
	Comparison                                *comparison
	Cards                                     []card
	Charts                                    []chart
	Confusion                                 *confusion
	Tables                                    []table
	Cases                                     caseList
}

type testRow struct {
	report.Counts
	Index             int
	Name, Gate        string
	Measured, Remarks string
	Status            show.Status
	Bar               *bar
	// Listed says that the page holds cases of the test.
	Listed bool
}

// bar places a rate, its interval and its gate along a line, as percentages.
type bar struct{ Rate, Low, Span, Gate string }

func newBar(c report.Counts, gate *float64) *bar {
	if c.PassRate == nil {
		return nil
	}
	b := &bar{Rate: along(*c.PassRate), Low: along(*c.PassRate), Span: along(0)}
	if c.Interval != nil {
		b.Low, b.Span = along(c.Interval[0]), along(c.Interval[1]-c.Interval[0])
	}
	if gate != nil {
		b.Gate = along(*gate)
	}
	return b
}

func along(share float64) string { return fmt.Sprintf("%.2f%%", 100*min(max(share, 0), 1)) }

// card tells what breaks one test.
type card struct {
	Test            *testRow
	Finding, Shrunk string
	Samples         []*caseView
	Causes          []cause
	Slices          []slice
	MoreSlices      int
	CausesFrom      int
}

type cause struct {
	Name, Search, Share string
	Failed, Cases       int
}

type slice struct {
	report.Counts
	Name string
	Weak bool
	Bar  *bar
}

func newPage(r *report.Report, options Options) (*page, error) {
	ls := &links{}
	p := &page{
		links: ls,
		Title: show.Name(r.Suite), Tally: show.Tally(r), Subject: show.Subject(r), Cost: show.Cost(r), Gap: show.Caveat(r),
		Provenance: show.Provenance(r),
		Warnings:   show.Warnings(r), Metrics: show.Figures(r.Metrics), Comparison: newComparison(r),
		Charts: newCharts(r), Confusion: newConfusion(r.Details), Tables: newTables(r),
	}
	p.Status, p.Verdict = show.Verdict(r)
	if p.Assumed, p.Overlap = show.Assumed(r.Data), show.OverlapOf(r); p.Overlap != nil && p.Overlap.LeastAlike != nil {
		p.LeastAlike = newCaseView(p.Overlap.LeastAlike, r.Data, lineWidth)
	}
	var err error
	if p.Cases, err = newCaseList(r, options, ls); err != nil {
		return nil, err
	}
	for i := range r.Tests {
		t := &r.Tests[i]
		p.Tests = append(p.Tests, testRow{
			Counts: t.Counts, Index: i, Name: show.Name(t.Name), Status: show.StatusOf(t), Gate: show.Gate(t),
			Measured: show.Measured(r, t), Remarks: show.Join(show.Remarks(t)...),
			Bar:    newBar(t.Counts, t.MinPassRate),
			Listed: slices.ContainsFunc(p.Cases.Groups, func(g *group) bool { return g.Index == i && len(g.Cases) > 0 }),
		})
	}
	notable, _ := show.Notable(r, maxCards, maxCards)
	for _, t := range notable {
		index := slices.IndexFunc(r.Tests, func(other report.Test) bool { return other.Name == t.Name })
		p.Cards = append(p.Cards, newCard(t, &p.Tests[index], r.Data))
	}
	return p, nil
}

func newCard(t *report.Test, row *testRow, data report.Data) card {
	c := card{Test: row, Finding: show.Finding(t), Shrunk: show.Shrunk(t), CausesFrom: t.CausesFrom}
	const width = 160
	samples := 1
	if len(t.Causes)+len(t.Slices) == 0 {
		samples = 2
	}
	for _, sample := range show.Telling(t.Samples, samples) {
		view := newCaseView(&sample, data, width)
		view.Whole, view.Shrinking = nil, ""
		c.Samples = append(c.Samples, view)
	}
	for _, found := range show.TopCauses(t, maxCauses) {
		c.Causes = append(c.Causes, cause{
			Name: show.Cause(found), Search: show.Visible(cmp.Or(found.From, found.To)), Failed: found.Failed, Cases: found.Cases,
			Share: along(float64(found.Failed) / float64(max(found.Cases, 1))),
		})
	}
	for _, s := range show.WorstSlices(t, maxSlices) {
		c.Slices = append(c.Slices, slice{Counts: s.Counts, Name: show.Slice(s), Weak: show.Weak(t, s), Bar: newBar(s.Counts, t.MinPassRate)})
	}
	c.MoreSlices = len(t.Slices) - len(c.Slices)
	return c
}

type comparison struct {
	Sides, Tally string
	Notes        []string
	Metrics      []show.Figure
	Tests        []change
}

type change struct {
	Name, Change, Remark             string
	Status                           show.Status
	Before, After, Failing, Fixed, P string
	FailingCases, FixedCases         []*caseView
}

func newComparison(r *report.Report) *comparison {
	c := r.Comparison
	if c == nil {
		return nil
	}
	views := func(cases []report.Case) (list []*caseView) {
		for i := range cases {
			list = append(list, newCaseView(&cases[i], r.Data, lineWidth))
		}
		return list
	}
	view := &comparison{Sides: show.Sides(c), Tally: show.ChangeTally(c), Notes: c.Notes, Metrics: show.MetricChanges(c.Metrics)}
	detailed := show.ChangedTests(c, maxCards)
	for i := range c.Tests {
		t := &c.Tests[i]
		row := change{Name: show.Name(t.Name), Change: show.Name(string(t.Change)), Status: show.ChangeStatus(t), Remark: show.ChangeRemark(t)}
		row.Before, row.After, row.Failing, row.Fixed, row.P = show.ChangeCells(t)
		if slices.Contains(detailed, t) {
			row.FailingCases, row.FixedCases = views(t.NewlyFailingSamples), views(t.FixedSamples)
		}
		view.Tests = append(view.Tests, row)
	}
	return view
}
