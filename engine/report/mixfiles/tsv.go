package mixfiles

import (
	"bufio"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/report"
)

// table streams one TSV file. Its writer keeps any error until it is flushed.
type table struct {
	w       *bufio.Writer
	columns []column
}

type column struct {
	name  string
	value func(*report.Case) any
}

// resultColumns start with those of a truth file.
func resultColumns() []column {
	return []column{
		{"speaker", func(c *report.Case) any { return c.Speech.Speaker }},
		{"codedWvnm", func(c *report.Case) any { return c.Speech.Audio }},
		{"transcription", func(c *report.Case) any { return c.Speech.Reference }},
		{"annotation", func(c *report.Case) any { return c.Speech.Annotation }},
		{"intent", func(c *report.Case) any { return c.Speech.ExpectedIntent }},
		{"hypothesis", func(c *report.Case) any { return c.Speech.Transcript }},
		{"predicted_slots", func(c *report.Case) any { return c.Speech.Found }},
		{"predicted_intent", func(c *report.Case) any { return c.Speech.Intent }},
		{"origin", func(c *report.Case) any { return c.Speech.Origin }},
		{"confidence", func(c *report.Case) any { return c.Speech.Confidence }},
		{"failure", func(c *report.Case) any { return c.Speech.Failure }},
		{"message", func(c *report.Case) any { return failureMessage(c) }},
		{"index", func(c *report.Case) any { return c.Row }},
		{"id", func(c *report.Case) any { return c.ID }},
	}
}

func scoredColumns() []column {
	words := func(name string, value func(*report.WordCounts) any) column {
		return column{name, func(c *report.Case) any {
			if c.Speech.Words == nil {
				return nil
			}
			return value(c.Speech.Words)
		}}
	}
	return append(resultColumns(),
		column{"perfect", func(c *report.Case) any { return c.Speech.Perfect }},
		words("word_error_rate", func(w *report.WordCounts) any { return w.ErrorRate() }),
		words("hits", func(w *report.WordCounts) any { return w.Hits }),
		words("substitutions", func(w *report.WordCounts) any { return w.Substitutions }),
		words("deletion", func(w *report.WordCounts) any { return w.Deletions }),
		words("insertions", func(w *report.WordCounts) any { return w.Insertions }),
		words("casing", func(w *report.WordCounts) any { return w.Casing }),
		column{"intent_correct", func(c *report.Case) any { return c.Speech.IntentCorrect }},
		column{"slot_error_rate", func(c *report.Case) any { return c.Speech.SlotErrorRate }},
	)
}

func (t table) header() { t.line(func(c column) any { return c.name }) }

func (t table) row(c *report.Case) { t.line(func(col column) any { return col.value(c) }) }

func (t table) line(value func(column) any) {
	cells := make([]string, len(t.columns))
	for i, c := range t.columns {
		cells[i] = cell(value(c))
	}
	_, _ = t.w.WriteString(strings.Join(cells, "\t") + "\n")
}

// cell keeps text in its one cell and, by a leading apostrophe, keeps a spreadsheet from reading it
// as a formula or as the start of a quotation.
func cell(value any) string {
	text, ok := value.(string)
	if !ok {
		if encoded, err := json.Marshal(value); err == nil && string(encoded) != "null" {
			return string(encoded)
		}
		return ""
	}
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	if strings.IndexAny(strings.TrimSpace(text), `=+-@"＝＋－＠`) == 0 {
		return "'" + text
	}
	return text
}
