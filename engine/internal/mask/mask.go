// Package mask puts texts and edits into the form that reports have: offsets in code points, and
// personal data masked.
package mask

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// Input returns one text as a string and several as a list.
func Input(texts []string) any {
	switch len(texts) {
	case 0:
		return nil
	case 1:
		return texts[0]
	}
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// CodePoints turns a span's byte offsets into code points.
func CodePoints(text string, start, end int) (int, int) {
	before := utf8.RuneCountInString(text[:start])
	return before, before + utf8.RuneCountInString(text[start:end])
}

// Spans is CodePoints for spans that are in order of their starts.
func Spans(text string, spans [][2]int) [][2]int {
	converted := make([][2]int, len(spans))
	done, points := 0, 0
	for i, span := range spans {
		start, end := CodePoints(text[done:], span[0]-done, span[1]-done)
		converted[i] = [2]int{points + start, points + end}
		done, points = span[0], points+start
	}
	return converted
}

// AppendEdits appends the edits of one input column.
func AppendEdits(out []report.Edit, column int, text string, edits []sdk.Edit) []report.Edit {
	done, points := 0, 0
	for _, e := range edits {
		start, end := CodePoints(text[done:], e.Start-done, e.End-done)
		out = append(out, report.Edit{Column: column, Start: points + start, End: points + end, Text: e.Text})
		done, points = e.End, points+end
	}
	return out
}

// Masker hides personal data in a text and keeps its number of code points.
type Masker func(string) string

// Edited returns the input that edits make of the originals, and the edits. What is masked in an
// original stays masked after the edits: with a typo in it, it might no longer be recognised.
func (mask Masker) Edited(originals []string, edits [][]sdk.Edit) (input any, shown []report.Edit) {
	texts, shown := mask.EditedTexts(originals, edits)
	return Input(texts), shown
}

// EditedTexts is Edited, with the texts as they are.
func (mask Masker) EditedTexts(originals []string, edits [][]sdk.Edit) (texts []string, shown []report.Edit) {
	texts = make([]string, len(originals))
	for column, original := range originals {
		var own []sdk.Edit
		if column < len(edits) {
			own = edits[column]
		}
		first := len(shown)
		shown = AppendEdits(shown, column, original, own)
		texts[column] = edit.Apply(original, own)
		if masked := mask(original); masked != original || mask(texts[column]) != texts[column] {
			texts[column] = mask.edits([]rune(original), []rune(masked), shown[first:])
		}
	}
	return texts, shown
}

// edits masks the text of the edits in place, and returns the masked text after them.
func (mask Masker) edits(plain, masked []rune, edits []report.Edit) string {
	var text []rune
	starts := make([]int, len(edits))
	done := 0
	for i, e := range edits {
		added := e.Text
		for at := max(e.Start-1, 0); at < min(e.End+1, len(plain)); at++ {
			if plain[at] != masked[at] {
				added = strings.Repeat(string(masked[at]), utf8.RuneCountInString(added))
				break
			}
		}
		text = append(text, masked[done:e.Start]...)
		starts[i] = len(text)
		text, done = append(text, []rune(added)...), e.End
	}
	text = []rune(mask(string(append(text, masked[done:]...))))
	for i := range edits {
		edits[i].Text = string(text[starts[i] : starts[i]+utf8.RuneCountInString(edits[i].Text)])
	}
	return string(text)
}

// Value returns a masked copy of a value that shares no memory with the chunk it was read from.
// A number that is masked becomes text.
func (mask Masker) Value(value any) any {
	switch v := value.(type) {
	case nil, bool:
		return value
	case string:
		return mask.text(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = mask.Value(item)
		}
		return list
	case map[string]any:
		table := make(map[string]any, len(v))
		// Keys may be equal once masked, and chance must not pick the one that stays.
		for _, key := range slices.Sorted(maps.Keys(v)) {
			table[mask.text(key)] = mask.member(key, v[key])
		}
		return table
	}
	return mask.other(value)
}

// member masks a value of an object. Some secrets are only known by the key before them, as in "password".
func (mask Masker) member(key string, value any) any {
	if _, isObject := value.(map[string]any); isObject {
		return mask.Value(value)
	}
	lead := key + `: "`
	behindKey := Masker(func(text string) string {
		whole := lead + text + `"`
		if masked := mask(whole); masked != whole && utf8.RuneCountInString(masked) == utf8.RuneCountInString(whole) {
			points := []rune(masked)
			text = string(points[utf8.RuneCountInString(lead) : len(points)-1])
		}
		return mask(text)
	})
	return behindKey.Value(value)
}

// Matched masks the texts in which a rule matched as members of their row, since a column's name may give a secret away.
func (mask Masker) Matched(c *report.Case) {
	if c.Span != nil {
		c.Span.Text = mask.member(c.Span.Column, c.Span.Text).(string)
	}
	for i, found := range c.Matches {
		c.Matches[i].Text = mask.member(found.Column, found.Text).(string)
	}
}

// other masks a number, or a type of an adapter's own, as a report writes it.
func (mask Masker) other(value any) any {
	written, err := json.Marshal(value)
	if err != nil {
		return value
	}
	text := string(written)
	masked := mask(text)
	if masked == text {
		return value
	}
	var plain any
	if json.Unmarshal([]byte(masked), &plain) != nil {
		return masked
	}
	return plain
}

// Error returns an error with masked words, which matches all that err does.
func (mask Masker) Error(err error) error {
	if err == nil {
		return nil
	}
	if text := mask(err.Error()); text != err.Error() {
		return &maskedError{text, err}
	}
	return err
}

type maskedError struct {
	text string
	err  error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.err }

func (mask Masker) text(text string) string { return strings.Clone(mask(text)) }
