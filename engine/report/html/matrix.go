package html

import (
	"html/template"
	"io"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

type matrixPage struct {
	frame

	Status                                                    show.Status
	Verdict, Title, Tally, Subject, Cost, Assumed, Provenance string
	Warnings                                                  []string
	Cells                                                     []matrixCell
	Tests, Metrics                                            []gridRow
	Wins                                                      []show.Figure
	Legend, NoWins                                            string
	Outputs                                                   rowList
	// Compared says that some cell has a baseline, and Troubled that some has tests to name at the top.
	Compared, Troubled bool
}

type matrixCell struct {
	Name, Folder, Cost, Change string
	Status                     show.Status
	Settings                   []show.Figure
	// Troubled names the tests that did not pass or got worse.
	Troubled       []show.Alert
	Failing, Fixed *cellLink
}

// cellLink leads from a count to its cases on a cell's own page, which says how many of them it holds.
type cellLink struct {
	Folder   string
	Fragment template.URL
	Count    int
}

func newCellLink(cell report.Cell, count int, facets ...facet) *cellLink {
	return &cellLink{Folder: cell.Name, Fragment: template.URL(address(facets...)), Count: count} //nolint:gosec // address escapes each facet.
}

type gridRow struct {
	Name, Gate string
	Entries    []gridEntry
}

type gridEntry struct {
	show.Entry
	Cell, Remarks string
	Gauge         gauge
	Failed, Broke *cellLink
	Cases         int
}

// WriteMatrix writes the page of a matrix, which links to a report.html in the folder of each cell.
func WriteMatrix(w io.Writer, m *report.Matrix) error {
	outputs, err := newRowList(m)
	if err != nil {
		return err
	}
	data := m.Cells[0].Report.Data
	p := &matrixPage{
		Title: show.Name(m.Suite), Tally: show.MatrixTally(m), Subject: show.MatrixSubject(m), Cost: show.MatrixCost(m), Provenance: show.MatrixProvenance(m),
		Assumed: show.Assumed(data), Warnings: show.MatrixWarnings(m), Tests: gridRows(m, show.TestGrid(m)), Metrics: gridRows(m, show.MetricGrid(m)),
		Wins: show.Wins(m), Legend: show.Legend, NoWins: show.NoWins(m), Outputs: outputs,
	}
	p.Status, p.Verdict = show.MatrixHeadline(m)
	for _, cell := range m.Cells {
		view := newMatrixCell(cell)
		p.Cells = append(p.Cells, view)
		p.Compared, p.Troubled = p.Compared || view.Change != "", p.Troubled || len(view.Troubled) > 0
	}
	return p.draw(w, "matrix.html", p)
}

func newMatrixCell(cell report.Cell) matrixCell {
	r := cell.Report
	view := matrixCell{Name: show.Name(cell.Name), Folder: cell.Name, Cost: show.Cost(r), Settings: show.Settings(cell), Troubled: show.Alerts(r)}
	view.Status, _ = show.Verdict(r)
	if c := r.Comparison; c != nil {
		view.Change = show.ChangeTally(c)
		if failing, mended := changedCases(c); failing+mended > 0 {
			view.Failing, view.Fixed = newCellLink(cell, failing, newlyFailing()), newCellLink(cell, mended, fixed())
		}
	}
	return view
}

func gridRows(m *report.Matrix, rows []show.GridRow) []gridRow {
	views := make([]gridRow, len(rows))
	for i, row := range rows {
		views[i] = gridRow{Name: row.Name, Gate: row.Gate}
		var readings []show.Reading
		for _, e := range row.Entries {
			readings = append(readings, e.Reading)
		}
		shared := scaleOf(readings...)
		for j, e := range row.Entries {
			cell := m.Cells[j]
			view := gridEntry{Entry: e, Cell: show.Name(cell.Name), Gauge: newGauge(e.Reading, shared)}
			if t := e.Test; t != nil {
				view.Cases, view.Remarks = t.Cases, show.Join(show.Notes(t)...)
				view.Failed = newCellLink(cell, t.Failed, inTest(t.Name), withVerdict(report.Fail))
				view.Broke = newCellLink(cell, t.Errors, inTest(t.Name), withVerdict(report.Error))
			}
			views[i].Entries = append(views[i].Entries, view)
		}
	}
	return views
}
