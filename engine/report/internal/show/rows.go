package show

import (
	"errors"
	"io/fs"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/jostle/jostle/engine/internal/unperturbed"
	"github.com/jostle/jostle/engine/report"
)

// maxRowFailures is how many of a row's failed cases are kept for each cell.
const maxRowFailures = 3

// SideBySide is some rows of a matrix, with each cell's answer.
type SideBySide struct {
	// Rows has those on which the cells' verdicts differ first.
	Rows []*Row
	// Total counts the rows that are known, and Split those on which the verdicts differ.
	Total, Split int
}

// Row is one row of the data.
type Row struct {
	// Case has the row's place, input and expected value.
	Case *report.Case
	// Answers has one entry for each cell.
	Answers []Answer
	Split   bool
}

// Answer is what one cell made of a row.
type Answer struct {
	// Case is the row as it stands, or nil if the run did not record it.
	Case   *report.Case
	Status Status
	// Failures are the first of the row's Failed cases, broken ones included.
	Failures []report.Case
	Failed   int
}

// Text writes the cell's output.
func (a *Answer) Text() string {
	switch c := a.Case; {
	case c == nil:
		return "(no case recorded)"
	case c.Redacted:
		return "(text redacted)"
	case len(c.Entities) > 0:
		return entityList(c.Input, c.Entities)
	case len(c.ToolCalls) > 0:
		return Value(OutputWithCalls(c.Output, c.ToolCalls))
	case c.Output == nil:
		return "(no output)"
	case c.Output == "":
		return "(empty)"
	}
	return Value(a.Case.Output)
}

// RowsOf lines up at most limit rows. It finds none for runs on different data.
func RowsOf(m *report.Matrix, limit int) (SideBySide, error) {
	if !sameData(m) {
		return SideBySide{}, nil
	}
	verdicts, whole, err := verdictsByRow(m)
	if err != nil {
		return SideBySide{}, err
	}
	var split, alike []int
	for _, number := range slices.Sorted(maps.Keys(verdicts)) {
		if row := verdicts[number]; row.failed.count > 0 && row.failed.count < whole+row.reached.count {
			split = append(split, number)
		} else {
			alike = append(alike, number)
		}
	}
	side, byNumber := SideBySide{Total: len(verdicts), Split: len(split)}, map[int]*Row{}
	last := 0
	for i, number := range append(split, alike...)[:min(limit, len(verdicts))] {
		last = max(last, number)
		byNumber[number] = &Row{Answers: make([]Answer, len(m.Cells)), Split: i < len(split)}
		side.Rows = append(side.Rows, byNumber[number])
	}
	for i, cell := range m.Cells {
		err := visit(last, func(c *report.Case) {
			if row := byNumber[c.Row]; row != nil {
				row.Answers[i].add(c)
			}
		}, cell.Outputs, cell.Cases)
		if err != nil {
			return SideBySide{}, err
		}
	}
	for _, row := range side.Rows {
		row.finish()
	}
	return side, nil
}

func sameData(m *report.Matrix) bool {
	prints := map[string]bool{}
	for _, cell := range m.Cells {
		// The cells of one suite have the same rows, even where they stop at different ones.
		if len(cell.Set) == 0 && cell.Report.Partial == "" {
			prints[cell.Report.Data.Fingerprint] = true
		}
	}
	return len(prints) <= 1
}

// cellSet counts cells, which are added in order.
type cellSet struct{ count, next int }

func (s *cellSet) add(cell int) {
	if cell >= s.next {
		s.count, s.next = s.count+1, cell+1
	}
}

// rowVerdicts has the cells in which a row has a failed case, and those of the cells that were cut short which reached it.
type rowVerdicts struct{ failed, reached cellSet }

// verdictsByRow has an entry for each row that any cell recorded, and counts the cells that read all the rows.
func verdictsByRow(m *report.Matrix) (rows map[int]rowVerdicts, whole int, err error) {
	rows = map[int]rowVerdicts{}
	for i, cell := range m.Cells {
		cutShort := cell.Report.Partial != "" || slices.ContainsFunc(cell.Report.Tests, func(t report.Test) bool { return t.StoppedAt > 0 })
		sources := []iter.Seq2[report.Case, error]{cell.Cases}
		// The whole cells of one suite know the same rows, so one need be read.
		if cutShort || whole == 0 || len(cell.Set) == 0 {
			sources = append(sources, cell.Outputs)
		}
		if !cutShort {
			whole++
		}
		err := visit(math.MaxInt, func(c *report.Case) {
			row := rows[c.Row]
			if isFailure(c) {
				row.failed.add(i)
			}
			if cutShort {
				row.reached.add(i)
			}
			rows[c.Row] = row
		}, sources...)
		if err != nil {
			return nil, 0, err
		}
	}
	return rows, whole, nil
}

func isFailure(c *report.Case) bool { return c.Verdict == report.Fail || c.Verdict == report.Error }

// visit reads files, which are in the order of the rows, up to a row.
func visit(lastRow int, take func(*report.Case), sources ...iter.Seq2[report.Case, error]) error {
	for _, source := range sources {
		if source == nil {
			continue
		}
		for c, err := range source {
			if errors.Is(err, fs.ErrNotExist) || err == nil && c.Row > lastRow {
				break
			}
			if err != nil {
				return err
			}
			take(&c)
		}
	}
	return nil
}

func (a *Answer) add(c *report.Case) {
	if a.Case == nil {
		a.Status = Pass
	}
	if a.Case == nil || c.Redacted {
		a.Case = unperturbed.Row(c)
	}
	if !isFailure(c) {
		return
	}
	if a.Failed++; a.Failed <= maxRowFailures {
		a.Failures = append(a.Failures, *c)
	}
	if a.Status != Error {
		a.Status = VerdictStatus(c.Verdict)
	}
}

// finish hides the whole row if any cell does, since the others' texts would give it away.
func (r *Row) finish() {
	for _, a := range r.Answers {
		if a.Case != nil && (r.Case == nil || a.Case.Redacted) {
			r.Case = a.Case
		}
	}
	for i := range r.Answers {
		switch a := &r.Answers[i]; {
		case a.Case == nil:
			a.Status = Skip
		case r.Case.Redacted:
			a.Case = r.Case
			for j, c := range a.Failures {
				a.Failures[j] = report.Case{Test: c.Test, Row: c.Row, Verdict: c.Verdict, Redacted: true}
			}
		}
	}
}

// Input lays out the row's input and expected value.
func (r *Row) Input(data report.Data, width int) []Line {
	if r.Case.Redacted {
		return Lines(r.Case, data, width)
	}
	lines := Inputs(r.Case, data, width)
	if r.Case.Expected != nil {
		lines = append(lines, plainLine("expected", Value(expectedOf(r.Case)), width))
	}
	return lines
}

// Why names the first test that the row failed, and says how many more cases did.
func (a *Answer) Why() string {
	if a.Failed == 0 {
		return ""
	}
	why := Name(a.Failures[0].Test)
	if a.Failed > 1 {
		why += " and " + Count(a.Failed-1) + " more"
	}
	return why
}
