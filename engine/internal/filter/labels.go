package filter

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// moveLabels follows the change to the first input with one to its entities, in the shape that they have.
func (w *worker) moveLabels(row *table.Row, source *variant.Source, v *variant.Variant) {
	old := row.Values[len(w.inputs)]
	items, _ := old.([]any)
	line, isText := old.(string)
	spaced := isText && json.Unmarshal([]byte(line), &items) != nil
	if spaced {
		for tag := range strings.FieldsSeq(line) {
			items = append(items, tag)
		}
	}
	if len(items) == 0 {
		return
	}
	var moved any
	if _, tagged := items[0].(string); tagged {
		words, tags := retag(items, v)
		// A tag belongs to a word, so punctuation that was added to an entity becomes a word of its own.
		if input := &w.revision.Changes[0]; !slices.Equal(words, strings.Fields(v.Texts[0])) {
			input.Value = shapedLike(row.Values[0], strings.Join(words, " "))
		}
		if moved = tags; spaced {
			moved = strings.Join(tags, " ")
		}
	} else {
		moved = moveSpans(items, source, v)
	}
	if isText && !spaced {
		moved = string(table.AppendJSON(nil, moved))
	}
	w.revision.Changes = append(w.revision.Changes, table.Change{Column: w.entities, Value: moved})
}

func retag(items []any, v *variant.Variant) (words, tags []string) {
	before := make([]string, len(items))
	for i, item := range items {
		before[i], _ = record.Text(item)
	}
	for _, token := range table.Tokenize(v.Texts[0], v.Spans, before) {
		words, tags = append(words, token.Word), append(tags, token.Tag)
	}
	return words, tags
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
		span := v.Spans[slices.IndexFunc(source.Spans, func(s sdk.Entity) bool { return s.Start == low && s.End == high })]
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
