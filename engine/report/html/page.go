package html

import (
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxCards    = 24
	maxTroubled = 6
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
	Tests                                     []*testRow
	// Troubled are the first of the tests that did not pass, to name at the top.
	Troubled     []*testRow
	MoreTroubled int
	AllCases     bool
	Comparison   *comparison
	Cards        []card
	Charts       []chart
	Confusion    *confusion
	Tables       []table
	Cases        caseList
}

func newPage(r *report.Report, options Options) (*page, error) {
	ls := &links{}
	p := &page{
		links: ls,
		Title: show.Name(r.Suite), Tally: show.Tally(r), Subject: show.Subject(r), Cost: show.Cost(r), Gap: show.Caveat(r),
		Assumed: show.Assumed(r.Data), Provenance: show.Provenance(r), Overlap: show.OverlapOf(r),
		Warnings: show.Warnings(r), Metrics: show.RunFigures(r), AllCases: r.AllCases,
	}
	p.Status, p.Verdict = show.Headline(r)
	if p.Overlap != nil && p.Overlap.LeastAlike != nil {
		p.LeastAlike = newCaseView(p.Overlap.LeastAlike, r.Data, lineWidth)
	}
	p.addTests(r)
	p.Comparison, p.Charts = newComparison(r, ls), newCharts(r, ls)
	p.Confusion, p.Tables = newConfusion(r.Details, ls), newTables(r, ls)
	// The cases come last, since they are picked to serve the links.
	var err error
	p.Cases, err = newCaseList(r, options, ls)
	if tools := toolTable(p.Cases.Cases); len(tools.Rows) > 0 {
		p.Tables = append([]table{tools}, p.Tables...)
	}
	return p, err
}

func (p *page) addTests(r *report.Report) {
	rows := map[*report.Test]*testRow{}
	for i := range r.Tests {
		t := &r.Tests[i]
		rows[t] = newTestRow(r, t, p.links)
		p.Tests = append(p.Tests, rows[t])
	}
	troubled := show.Troubled(r)
	for _, i := range troubled[:min(len(troubled), maxTroubled)] {
		p.Troubled = append(p.Troubled, p.Tests[i])
	}
	p.MoreTroubled = len(troubled) - len(p.Troubled)
	notable, _ := show.Notable(r, maxCards, maxCards)
	for _, t := range notable {
		p.Cards = append(p.Cards, newCard(t, rows[t], r.Data, p.links))
	}
}
