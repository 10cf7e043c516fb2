package html

import (
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// searchCurves draws, for each search that found something, the share of rows that holds against so many edits.
func searchCurves(r *report.Report, ls *links) (charts []chart) {
	for i := range r.Tests {
		t := &r.Tests[i]
		if t.Search == nil || t.Search.MeanEdits == 0 || len(charts) == maxCurves {
			continue
		}
		xs, points := []float64{0}, [][2]float64{{0, 1}}
		broken := map[float64]*link{}
		var steps []step
		for _, h := range t.Search.Curve {
			x := float64(h.Edits)
			xs, points = append(xs, x), append(points, [2]float64{x, h.Share})
			broken[x] = counted(ls, t.Cases-h.Rows, inTest(t.Name), brokenWithin(h.Edits))
		}
		for _, h := range show.FirstHoldings(t) {
			steps = append(steps, step{show.Count(h.Edits), broken[float64(h.Edits)]})
		}
		caption := "The share of rows for which no failure was found with so many edits, in up to " + show.Plural(t.Search.Budget, "call") + " a row."
		c := newChart(show.Name(t.Name), caption, "edits", xs, 0, 1)
		c.Steps, c.StepsAre = steps, "broken"
		c.addCurve("holds", points, broken)
		charts = append(charts, c)
	}
	return charts
}
