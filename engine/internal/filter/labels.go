package filter

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// moveLabels follows the change to the first input with one to its entities, in the shape that they have.
func (w *worker) moveLabels(row *table.Row, source *variant.Source, v *variant.Variant) {
	if len(v.Spans) == 0 && isEmpty(row.Values[len(w.inputs)]) {
		return
	}
	moved := w.movedLabels(row.Values[len(w.inputs)], row, source, v)
	w.revision.Changes = append(w.revision.Changes, table.Change{Column: w.entities, Value: moved})
}

func isEmpty(cell any) bool {
	written := strings.TrimSpace(record.Written(cell))
	return written == "" || written == "[]"
}

func (w *worker) movedLabels(old any, row *table.Row, source *variant.Source, v *variant.Variant) any {
	switch old := old.(type) {
	case string:
		var held any
		if json.Unmarshal([]byte(old), &held) == nil {
			return string(table.AppendJSON(nil, w.movedLabels(held, row, source, v)))
		}
		if !strings.HasPrefix(strings.TrimSpace(old), "[") {
			return strings.Join(w.retag(strings.Fields(old), row, v), " ")
		}
		// A list as Python prints it comes out as JSON.
		if strings.ContainsAny(strings.TrimSpace(old)[1:], "[({") {
			return string(table.AppendJSON(nil, asTriples(v)))
		}
		tags := strings.FieldsFunc(old, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`[]'",`, r) })
		return string(table.AppendJSON(nil, w.retag(tags, row, v)))
	case map[string]any:
		inner, wraps := old["entities"]
		if !wraps {
			return asMentions(v)
		}
		moved := maps.Clone(old)
		moved["entities"] = w.movedLabels(inner, row, source, v)
		return moved
	case []any:
		if line, areTags := record.Text(old); areTags && len(old) > 0 {
			return w.retag(strings.Fields(line), row, v)
		}
		return moveSpans(old, source, v)
	}
	return old
}

func asMentions(v *variant.Variant) map[string][]string {
	byType := map[string][]string{}
	for _, span := range v.Spans {
		byType[span.Label] = append(byType[span.Label], v.Texts[0][span.Start:span.End])
	}
	return byType
}

func asTriples(v *variant.Variant) [][]any {
	triples, text := [][]any{}, v.Texts[0]
	for _, span := range v.Spans {
		triples = append(triples, []any{utf8.RuneCountInString(text[:span.Start]), utf8.RuneCountInString(text[:span.End]), span.Label})
	}
	return triples
}

// retag returns the variant's tags. A tag belongs to a word, so it also cuts the input into those words:
// punctuation that was added to an entity becomes one of its own.
func (w *worker) retag(before []string, row *table.Row, v *variant.Variant) (tags []string) {
	var words []string
	for _, token := range table.Tokenize(v.Texts[0], v.Spans, before) {
		words, tags = append(words, token.Word), append(tags, token.Tag)
	}
	input := &w.revision.Changes[0]
	if tokens, _ := row.Values[0].([]any); len(tokens) == len(before) {
		input.Value = words
	} else if !slices.Equal(words, strings.Fields(v.Texts[0])) {
		input.Value = shapedLike(row.Values[0], strings.Join(words, " "))
	}
	return tags
}

// moveSpans keeps the order and the other fields of {start, end, ...} and of [start, end, label].
func moveSpans(items []any, source *variant.Source, v *variant.Variant) []any {
	before, after := source.Texts[0], v.Texts[0]
	var offsets []int
	for offset := range before + " " {
		offsets = append(offsets, offset)
	}
	// move finds the span that was read for two offsets, which leaves out the spaces at its ends.
	move := func(from, to any) (was, now string, start, end int) {
		first, _ := record.Number(from)
		last, _ := record.Number(to)
		low, high := offsets[int(first)], offsets[int(last)]
		if was = before[low:high]; strings.TrimSpace(was) != "" {
			low = high - len(strings.TrimLeftFunc(was, unicode.IsSpace))
			high = low + len(strings.TrimSpace(was))
		}
		// One that is labelled word by word is only a part of what was read.
		span := edit.Follow(sdk.Entity{Start: low, End: high}, v.Changes[0].Edits)
		if i := slices.IndexFunc(source.Spans, func(s sdk.Entity) bool { return s.Start == low && s.End == high }); i >= 0 {
			span = v.Spans[i]
		}
		now, start = after[span.Start:span.End], utf8.RuneCountInString(after[:span.Start])
		return was, now, start, start + utf8.RuneCountInString(now)
	}
	moved := make([]any, len(items))
	for i, item := range items {
		switch item := item.(type) {
		case []any:
			_, _, start, end := move(item[0], item[1])
			moved[i] = []any{start, end, item[2]}
		case map[string]any:
			was, now, start, end := move(item["start"], item["end"])
			object := maps.Clone(item)
			object["start"], object["end"], moved[i] = start, end, object
			for _, key := range [...]string{"text", "word"} {
				if text, ok := item[key].(string); ok && strings.TrimSpace(text) == strings.TrimSpace(was) {
					object[key] = now
				}
			}
		}
	}
	return moved
}
