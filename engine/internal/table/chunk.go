package table

import (
	"fmt"
	"slices"
	"strings"
)

// Row holds the selected values of one record. A missing value is nil, and a cell is a string.
type Row struct {
	// Number counts from 1 over all files.
	Number int
	File   string
	Line   int
	Values []any
}

// Place names the row for a message.
func (r *Row) Place() string {
	if r.File == "" || r.Line == 0 {
		return strings.TrimSpace(fmt.Sprintf("%s row %d", r.File, r.Number))
	}
	return fmt.Sprintf("%s:%d", r.File, r.Line)
}

// rawRow is a row as cut from its file: text that is yet to be decoded, or else values.
type rawRow struct {
	text   string
	values []any
	line   int
	// quoted says that quotes in the text enclose cells.
	quoted bool
}

func (r *rawRow) size() int {
	size := len(r.text)
	for _, value := range r.values {
		text, _ := value.(string)
		size += len(text) + 16
	}
	return size
}

// decoder fills values, one for each selected column. Calls are concurrent.
type decoder func(r *rawRow, values []any) error

// Chunk is a run of records from one file.
type Chunk struct {
	file     *file
	decode   decoder
	records  []rawRow
	lease    *lease
	spare    chan<- []rawRow
	width    int
	before   int
	fraction float64
}

// Len returns the number of rows.
func (c *Chunk) Len() int { return len(c.records) }

// Fraction returns the share of the bytes of all files that was read by the end of this chunk, or 0
// where that is not known.
func (c *Chunk) Fraction() float64 { return c.fraction }

// Decode returns the rows, in the memory of reuse as far as it goes. Strings stay valid for good, but
// each may hold on to a large block of the file: clone one that is to be kept. With an error come the
// rows before the faulty one.
func (c *Chunk) Decode(reuse []Row) ([]Row, error) {
	rows := slices.Grow(reuse[:0], len(c.records))[:len(c.records)]
	var spare []any
	for i := range rows {
		values := rows[i].Values
		if cap(values) < c.width {
			if len(spare) == 0 {
				spare = make([]any, c.width*(len(rows)-i))
			}
			values, spare = spare[:c.width:c.width], spare[c.width:]
		}
		row := &rows[i]
		row.Number, row.File, row.Line, row.Values = c.before+i+1, c.file.name, c.records[i].line, values[:c.width]
		if err := c.decode(&c.records[i], rows[i].Values); err != nil {
			return rows[:i], err
		}
	}
	return rows, nil
}
