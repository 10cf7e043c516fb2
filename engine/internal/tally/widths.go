package tally

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/internal/digest"
)

// Widths finds the rows that lack a key which another row has. That is known only once all are read, so
// they are kept by their number of keys.
type Widths struct {
	// Columns has a hash of each key in the data, whether or not the test picked its row.
	Columns map[uint64]bool `json:"columns,omitempty"`
	// Rows counts the picked rows without a null value, by how many of the columns they have.
	Rows map[int]int `json:"rows,omitempty"`
}

func newWidths() Widths { return Widths{Columns: map[uint64]bool{}, Rows: map[int]int{}} }

func (w *Widths) wanted() bool { return w.Columns != nil }

// AddColumns notes the keys of a row, given as an object, and returns how many columns they name.
func (w *Widths) AddColumns(whole any) int {
	if !w.wanted() {
		return 0
	}
	values, _ := whole.(map[string]any)
	columns := make([]uint64, 0, len(values))
	for key := range values {
		column := columnHash(key)
		columns, w.Columns[column] = append(columns, column), true
	}
	slices.Sort(columns)
	return len(slices.Compact(columns))
}

// columnHash is equal for the spellings that record.SameName takes for one column.
func columnHash(name string) uint64 {
	return digest.Text(0, strings.Map(func(r rune) rune {
		if r == '-' || unicode.IsSpace(r) {
			return '_'
		}
		return unicode.ToLower(r)
	}, strings.TrimSpace(name)))
}

func (w *Widths) merge(other Widths) {
	if !w.wanted() {
		return
	}
	for column := range other.Columns {
		w.Columns[column] = true
	}
	for width, rows := range other.Rows {
		w.Rows[width] += rows
	}
}

// short counts the rows that lack a column.
func (w *Widths) short() (count int) {
	for width, rows := range w.Rows {
		if width < len(w.Columns) {
			count += rows
		}
	}
	return count
}
