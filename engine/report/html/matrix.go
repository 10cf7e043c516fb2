package html

import (
	"io"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxMatrixRows = 2000
	// maxAnswers and maxAnswerBytes bound the page however many cells there are, and however much they say.
	maxAnswers     = 8000
	maxAnswerBytes = 6 << 20
	answerWidth    = 2000
	failureWidth   = 240
)

type matrixPage struct {
	frame

	Status                                                    show.Status
	Verdict, Title, Tally, Subject, Cost, Assumed, Provenance string
	Warnings                                                  []string
	Cells                                                     []matrixCell
	Tests, Metrics                                            []gridRow
	Wins                                                      []show.Figure
	Legend, NoWins, RowTally                                  string
	Rows                                                      []matrixRow
	// Compared says that some cell has a baseline.
	Compared bool
	// Left counts the rows that the page has no room for.
	Left int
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

type matrixRow struct {
	Where, Kinds string
	Input        []show.Line
	Answers      []answerView
}

type answerView struct {
	Status   show.Status
	Text     string
	Failures []failureView
	More     int
}

type failureView struct {
	Test, Message string
	Lines         []show.Line
}

// WriteMatrix writes the page of a matrix, which links to a report.html in the folder of each cell.
func WriteMatrix(w io.Writer, m *report.Matrix) error {
	side, err := show.RowsOf(m, min(maxMatrixRows, maxAnswers/len(m.Cells)))
	if err != nil {
		return err
	}
	data := m.Cells[0].Report.Data
	p := &matrixPage{
		Title: show.Name(m.Suite), Tally: show.MatrixTally(m), Subject: show.MatrixSubject(m), Cost: show.MatrixCost(m), Provenance: show.MatrixProvenance(m),
		Assumed: show.Assumed(data), Warnings: show.MatrixWarnings(m), Tests: gridRows(show.TestGrid(m)), Metrics: gridRows(show.MetricGrid(m)),
		Wins: show.Wins(m), Legend: show.Legend, NoWins: show.NoWins(m), RowTally: show.RowTally(side),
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
	room := maxAnswerBytes
	for i := 0; i < len(side.Rows) && room > 0; i++ {
		row := newMatrixRow(side.Rows[i], data)
		p.Rows, room = append(p.Rows, row), room-row.size()
	}
	p.Left = side.Total - len(p.Rows)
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

func newMatrixRow(row *show.Row, data report.Data) matrixRow {
	view := matrixRow{Where: show.Where(row.Case, data), Input: row.Input(data, answerWidth)}
	failed, varied := false, false
	for i := range row.Answers {
		a := &row.Answers[i]
		answer := answerView{Status: a.Status, Text: paragraphs(a.Text()), More: a.Failed - len(a.Failures)}
		for j := range a.Failures {
			c := show.Smallest(&a.Failures[j])
			failure := failureView{Test: show.Name(c.Test), Message: show.Clip(c.Message, failureWidth)}
			if c.Original != nil {
				failure.Lines = show.Lines(c, data, failureWidth)
			}
			answer.Failures = append(answer.Failures, failure)
		}
		view.Answers = append(view.Answers, answer)
		failed, varied = failed || a.Failed > 0, varied || answer.Text != view.Answers[0].Text
	}
	switch {
	case row.Split:
		view.Kinds = "split failing"
	case failed:
		view.Kinds = "failing"
	default:
		view.Kinds = "passing"
	}
	if varied {
		view.Kinds += " varied"
	}
	return view
}

// paragraphs clips an output, and keeps its line breaks.
func paragraphs(text string) string {
	var lines []string
	room := answerWidth
	for line := range strings.SplitSeq(text, "\n") {
		if room <= 0 {
			return strings.Join(lines, "\n") + "…"
		}
		line = show.Clip(line, room)
		lines, room = append(lines, line), room-len([]rune(line))-1
	}
	return strings.Join(lines, "\n")
}

// size counts the bytes of the row's texts.
func (r matrixRow) size() int {
	size := textBytes(r.Input)
	for _, a := range r.Answers {
		size += len(a.Text)
		for _, f := range a.Failures {
			size += len(f.Test) + len(f.Message) + textBytes(f.Lines)
		}
	}
	return size
}

func textBytes(lines []show.Line) (size int) {
	for _, line := range lines {
		for _, part := range line.Parts {
			size += len(part.Text)
		}
	}
	return size
}
