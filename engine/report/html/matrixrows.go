package html

import (
	"encoding/json"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxMatrixRows = 2000
	// maxAnswers and maxAnswerBytes bound the page however many cells there are, and however much they say.
	maxAnswers     = 8000
	maxAnswerBytes = 6 << 20
	answerWidth    = 8000
	failureWidth   = 240
)

// rowList is the searchable part of a matrix's page.
type rowList struct {
	Rows  []matrixRow
	Cells []string
	// Split leads to the rows on which the verdicts differ, and All to every recorded row.
	Split, All link
	Menus      []menu
	Totals     string
}

type matrixRow struct {
	Where, ID, Address, Facets string
	Input                      []show.Line
	Answers                    []answerView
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

func verdictsDiffer() facet     { return facet{"cells", "verdicts differ"} }
func outputsDiffer() facet      { return facet{"cells", "outputs differ"} }
func anyFails() facet           { return facet{"cells", "any fails"} }
func allPass() facet            { return facet{"cells", "all pass"} }
func failsIn(cell string) facet { return facet{"fails in", cell} }

func newRowList(m *report.Matrix) (rowList, error) {
	side, err := show.RowsOf(m, min(maxMatrixRows, maxAnswers/len(m.Cells)))
	if err != nil {
		return rowList{}, err
	}
	var ls links
	list := rowList{Split: *ls.to(side.Split, verdictsDiffer()), All: *ls.to(side.Total)}
	room := maxAnswerBytes
	for i := 0; i < len(side.Rows) && room > 0; i++ {
		row := newMatrixRow(side.Rows[i], m)
		list.Rows, room = append(list.Rows, row), room-row.size()
	}
	list.All.Held, list.Split.Held = len(list.Rows), min(len(list.Rows), side.Split)
	kinds, cells := menu{ID: "kind", Label: "Rows", Any: "Every row"}, menu{ID: "test", Label: "Cell", Any: "Any cell"}
	kinds.add(verdictsDiffer(), "Verdicts differ")
	kinds.add(outputsDiffer(), "Outputs differ")
	kinds.add(anyFails(), "A cell fails")
	kinds.add(allPass(), "All pass")
	for _, cell := range m.Cells {
		list.Cells = append(list.Cells, show.Name(cell.Name))
		cells.add(failsIn(cell.Name), "Fails in "+show.Name(cell.Name))
	}
	list.Menus = []menu{kinds, cells}
	totals, err := json.Marshal(map[string]int{"": side.Total, verdictsDiffer().String(): side.Split})
	list.Totals = string(totals)
	return list, err
}

func newMatrixRow(row *show.Row, m *report.Matrix) matrixRow {
	data := m.Cells[0].Report.Data
	view := matrixRow{Where: show.Where(row.Case, data), ID: show.Name(row.Case.ID), Address: address(inRow(row.Case.Row)), Input: row.Input(data, show.Whole)}
	facets, outcome := []facet{inRow(row.Case.Row)}, allPass()
	for i := range row.Answers {
		a := &row.Answers[i]
		answer := answerView{Status: a.Status, Text: show.Paragraphs(a.Text(), answerWidth), More: a.Failed - len(a.Failures)}
		for j := range a.Failures {
			c := show.Smallest(&a.Failures[j])
			failure := failureView{Test: show.Name(c.Test), Message: show.Clip(c.Message, failureWidth)}
			if c.Original != nil {
				failure.Lines = show.Lines(c, data, failureWidth)
			}
			answer.Failures = append(answer.Failures, failure)
		}
		view.Answers = append(view.Answers, answer)
		if a.Failed > 0 {
			facets, outcome = append(facets, failsIn(m.Cells[i].Name)), anyFails()
		}
		if answer.Text != view.Answers[0].Text {
			facets = append(facets, outputsDiffer())
		}
	}
	if row.Split {
		facets = append(facets, verdictsDiffer())
	}
	view.Facets = query(distinct(append(facets, outcome)))
	return view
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
