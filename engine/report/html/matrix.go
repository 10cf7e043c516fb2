package html

import (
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
	// Compared says that some cell has a baseline.
	Compared bool
}

type matrixCell struct {
	Name, Folder, Cost, Change string
	Status                     show.Status
	Settings                   []show.Figure
}

type gridRow struct {
	Name, Gate string
	Entries    []gridEntry
}

type gridEntry struct {
	show.Entry
	report.Counts
	Bar     *bar
	Remarks string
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
		Assumed: show.Assumed(data), Warnings: show.MatrixWarnings(m), Tests: gridRows(show.TestGrid(m)), Metrics: gridRows(show.MetricGrid(m)),
		Wins: show.Wins(m), Legend: show.Legend, NoWins: show.NoWins(m), Outputs: outputs,
	}
	p.Status, p.Verdict = show.MatrixVerdict(m)
	for _, cell := range m.Cells {
		view := matrixCell{Name: show.Name(cell.Name), Folder: cell.Name, Cost: show.Cost(cell.Report), Settings: show.Settings(cell)}
		view.Status, _ = show.Verdict(cell.Report)
		if c := cell.Report.Comparison; c != nil {
			view.Change, p.Compared = show.ChangeTally(c), true
		}
		p.Cells = append(p.Cells, view)
	}
	return p.draw(w, "matrix.html", p)
}

func gridRows(rows []show.GridRow) []gridRow {
	views := make([]gridRow, len(rows))
	for i, row := range rows {
		views[i] = gridRow{Name: row.Name, Gate: row.Gate}
		for _, e := range row.Entries {
			view := gridEntry{Entry: e}
			if t := e.Test; t != nil {
				view.Counts, view.Bar, view.Remarks = t.Counts, newBar(t.Counts, t.MinPassRate), show.Join(show.Remarks(t)...)
			}
			views[i].Entries = append(views[i].Entries, view)
		}
	}
	return views
}
