package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
)

// header is what the first rows of a grid say about its columns.
type header struct {
	names []string
	// line is that of the header row, or 0 if there is none. Data starts at the row numbered skip.
	line, skip int
}

// isAskedFor reports whether the suite or the caller names a column.
func (f *file) isAskedFor(cell string) bool {
	set := &f.options.Data
	same := func(name string) bool {
		outer, _, _ := strings.Cut(name, ".")
		return outer != "" && (record.SameName(name, cell) || record.SameName(outer, cell))
	}
	return same(set.Expected) || same(set.Output) || same(set.ID) ||
		slices.ContainsFunc(set.Input, same) || slices.ContainsFunc(f.options.Hints, same)
}

func (f *file) isKnownName(cell string) bool {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "id", "text", "sentence", "sentence1", "input", "output", "expected", "label", "prompt", "response",
		"question", "answer", "context", "premise", "hypothesis", "reference", "transcription", "review", "summary":
		return true
	}
	return f.isAskedFor(cell)
}

// namedRow returns the first row that has a known name, or -1. A label may be a known name too, but
// it comes again in its column.
func (f *file) namedRow(rows [][]string) int {
	for i, row := range rows[:min(len(rows), maxTitleRows)] {
		if len(row) == 2 && (f.isLabel(rows[i:], 0) || f.isLabel(rows[i:], 1)) {
			continue
		}
		for column, cell := range row {
			if f.isKnownName(cell) && !repeatsBelow(rows[i:], column) && (f.isAskedFor(cell) || i == 0 || !slices.ContainsFunc(row, isProse)) {
				return i
			}
		}
	}
	return -1
}

// isLabel reports whether a cell of the first row is a number or comes again in its column, and is no
// known name.
func (f *file) isLabel(rows [][]string, column int) bool {
	number := looksNumeric(rows[0][column])
	return !f.isKnownName(rows[0][column]) && (number || repeatsBelow(rows, column))
}

// findHeader looks at the first rows that are not empty, each with its line.
func (f *file) findHeader(rows [][]string, lines []int) (header, error) {
	set := &f.options.Data
	at := 0
	switch {
	case len(rows) == 0:
		return header{}, f.fault(0, "it is empty, so there are no rows")
	case set.HeaderLine > 0:
		if at = slices.Index(lines, set.HeaderLine); at < 0 {
			return header{}, f.fault(set.HeaderLine, "data.header_line names this line, but no row starts on it")
		}
	case len(set.Columns) > 0:
		return f.givenHeader(rows, lines)
	default:
		at = f.headerRow(rows)
		named := f.namedRow(rows[at:]) == 0
		if !named && looksLikeData(rows[at:]) {
			return f.guessNames(rows, lines[0]), nil
		}
		if at > 0 {
			f.note(lines[at], "this line is taken for the header, and what is above it for a title; set data.header_line if that is wrong")
		}
		if !named {
			f.advice = fmt.Sprintf("line %d was taken for the header: if the header is elsewhere set data.header_line, and if there is none name the columns in data.columns", lines[at])
		}
	}
	names := set.Columns
	if len(names) == 0 {
		for _, cell := range rows[at] {
			names = append(names, strings.Clone(strings.TrimSpace(cell)))
		}
	}
	if at+2 < len(rows) && looksLikeUnits(rows[at+1], rows[at+2]) {
		f.note(lines[at+1], "this row looks like a row of units, but is read as data; remove it if it is one")
	}
	return header{names: names, line: lines[at], skip: at + 1}, nil
}

// givenHeader uses data.columns. A first row that repeats them is a header all the same.
func (f *file) givenHeader(rows [][]string, lines []int) (header, error) {
	names, first := f.options.Data.Columns, withoutTrailingBlanks(rows[0])
	if slices.EqualFunc(names, first, record.SameName) {
		return header{names: names, line: lines[0], skip: 1}, nil
	}
	if f.namedRow(rows) == 0 && !looksLikeData(rows) && len(first) > 1 {
		return header{}, f.fault(lines[0], "this looks like a header, but data.columns is for a file without one; remove data.columns, or set data.header_line = %d to rename the columns", lines[0])
	}
	return header{names: names}, nil
}

// headerRow passes over titles: rows that are narrower than the table or have gaps, and rows without
// a known name that stand above one that has one.
func (f *file) headerRow(rows [][]string) int {
	counts, width := map[int]int{}, 0
	for _, row := range rows {
		n := len(withoutTrailingBlanks(row))
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	full := max(0, slices.IndexFunc(rows[:min(len(rows), maxTitleRows)], func(row []string) bool {
		row = withoutTrailingBlanks(row)
		return len(row) >= width && (len(row) == 0 || !slices.ContainsFunc(row[1:], isBlank))
	}))
	named := f.namedRow(rows)
	switch {
	case named < 0:
		return full
	case named < full:
		// A title may be a known name by chance; a header has more than one cell.
		if len(withoutTrailingBlanks(rows[named])) == 1 && slices.ContainsFunc(rows[full], f.isKnownName) {
			return full
		}
	case named > full:
		// A cell of data may be a known name by chance, too.
		known := 0
		for _, cell := range rows[named] {
			if f.isKnownName(cell) {
				known++
			}
		}
		if looksLikeData(rows[named:]) || known < 2 && !slices.ContainsFunc(rows[named], f.isAskedFor) {
			return full
		}
	}
	return named
}

func withoutTrailingBlanks(row []string) []string {
	for len(row) > 0 && isBlank(row[len(row)-1]) {
		row = row[:len(row)-1]
	}
	return row
}

// isProse reports whether a cell is too wordy for the name of a column.
func isProse(cell string) bool {
	cell = strings.TrimSpace(cell)
	spaces := strings.Count(cell, " ")
	return spaces >= 5 || utf8.RuneCountInString(cell) > 60 || spaces > 0 && strings.ContainsAny(cell[len(cell)-1:], ".!")
}

// looksLikeData reports whether the first row is like those below it rather than a header.
func looksLikeData(rows [][]string) bool {
	for column, cell := range rows[0] {
		if looksNumeric(cell) || isProse(cell) || repeatsBelow(rows, column) {
			return true
		}
	}
	return false
}

// repeatsBelow reports whether a cell of the first row comes again in its column, as a label does. A
// copy of the whole row does not count, since joined files repeat their header.
func repeatsBelow(rows [][]string, column int) bool {
	return !isBlank(rows[0][column]) && slices.ContainsFunc(rows[1:], func(row []string) bool {
		return column < len(row) && row[column] == rows[0][column] && !slices.Equal(row, rows[0])
	})
}

// guessNames names the columns of a file that has no header.
func (f *file) guessNames(rows [][]string, line int) header {
	width := 1
	for _, row := range rows {
		if n := len(withoutTrailingBlanks(row)); n > width && (width == 1 || n <= len(rows[0])) {
			width = n
		}
	}
	names := make([]string, width)
	for i := range names {
		names[i] = fmt.Sprint("column", i+1)
	}
	if width == 1 {
		names[0] = "text"
	} else if label := labelColumn(rows); label >= 0 {
		names[label], names[1-label] = "label", "text"
	}
	f.note(line, "this looks like data and not a header, so the columns are called %s; name them in data.columns, or set data.header_line = %d if it is a header", ListNames(names), line)
	f.advice = fmt.Sprintf("the file seems to have no header: name its columns in data.columns, or set data.header_line = %d if that line is one", line)
	return header{names: names}
}

// labelColumn returns which of two columns holds labels while the other holds text, or -1.
func labelColumn(rows [][]string) int {
	var spaces, numbers [2]int
	distinct := [2]map[string]bool{{}, {}}
	for _, row := range rows {
		if len(withoutTrailingBlanks(row)) > 2 {
			return -1
		}
		for i, cell := range row[:min(len(row), 2)] {
			cell = strings.TrimSpace(cell)
			spaces[i] += strings.Count(cell, " ")
			distinct[i][cell] = true
			if looksNumeric(cell) {
				numbers[i]++
			}
		}
	}
	for _, label := range []int{1, 0} {
		text := 1 - label
		few := len(distinct[label]) < len(distinct[text]) || len(rows) <= 2 && label == 1 && spaces[label] == 0
		if few && numbers[text] < len(rows) && (spaces[label] == 0 || 2*spaces[label] < spaces[text] && 2*len(distinct[label]) <= len(rows)) {
			return label
		}
	}
	return -1
}

// noteTotals points out a last row that sums up the others. It is kept, as it may be data after all.
func (f *file) noteTotals(line int, cells []string) {
	first := strings.Trim(strings.ToLower(cells[0]), " :")
	if len(cells) > 1 && slices.Contains([]string{"total", "totals", "grand total", "sum", "average"}, first) {
		f.note(line, "the last row looks like a row of totals, but is read as data; remove it if it is one")
	}
}

// looksLikeUnits reports whether a row has only blanks and words that stand above numbers.
func looksLikeUnits(row, next []string) bool {
	for i, cell := range row[:min(len(row), len(next))] {
		if !isBlank(cell) && (looksNumeric(cell) || !looksNumeric(next[i])) {
			return false
		}
	}
	return len(row) > 1
}

// looksNumeric also holds for 2,500, which is some number whatever its comma means.
func looksNumeric(cell string) bool {
	_, ok := record.Number(strings.Replace(cell, ",", ".", 1))
	return ok
}
