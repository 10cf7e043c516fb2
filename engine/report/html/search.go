package html

import (
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// searchCurves draws, for each search that found something, the share of rows that holds against so many edits.
func searchCurves(r *report.Report) (charts []chart) {
	for i := range r.Tests {
		t := &r.Tests[i]
		if t.Search == nil || t.Failed == 0 || len(charts) == maxCurves {
			continue
		}
		xs, points := []float64{0}, [][2]float64{{0, 1}}
		for _, h := range t.Search.Curve {
			xs, points = append(xs, float64(h.Edits)), append(points, [2]float64{float64(h.Edits), h.Share})
		}
		caption := "The share of rows for which no failure was found with so many edits, in up to " + show.Plural(t.Search.Budget, "call") + " a row."
		c := newChart(show.Name(t.Name), caption, "edits", xs, 0, 1)
		c.addCurve("holds", points)
		charts = append(charts, c)
	}
	return charts
}
