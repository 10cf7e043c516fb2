package filter

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
)

// sliceVariants of a chunk are made and written before the next, so that they stay in the processor's cache.
const sliceVariants = 128

// worker is the memory that one goroutine reuses from chunk to chunk.
type worker struct {
	*filter
	scratch  variant.Scratch
	rows     []table.Row
	texts    []string
	sources  []variant.Source
	revision table.Revision
	// at holds, for each row, the index of its source, or -1 if it has no text.
	at []int
}

// perturb appends a chunk's output. With an error come the rows before the faulty one.
func (w *worker) perturb(ctx context.Context, chunk *table.Chunk, out []byte) (_ []byte, err error) {
	var unread error
	w.rows, unread = chunk.Decode(w.rows)
	step := max(1, sliceVariants/w.maker.Count())
	for first := 0; first < len(w.rows); first += step {
		if out, err = w.perturbRows(ctx, chunk, first, min(first+step, len(w.rows)), out); err != nil {
			return out, err
		}
	}
	if unread != nil {
		return out, invalid.Mark(unread)
	}
	return out, nil
}

func (w *worker) perturbRows(ctx context.Context, chunk *table.Chunk, first, end int, out []byte) ([]byte, error) {
	fault := w.readSources(w.rows[first:end])
	w.scratch.Reset()
	variants, count := w.maker.Make(ctx, w.sources, &w.scratch), w.maker.Count()
	for i, at := range w.at {
		var err error
		before := len(out)
		if at >= 0 {
			out, err = w.appendVariants(out, chunk, first+i, &w.sources[at], variants[at*count:(at+1)*count])
		} else if w.passedOver.Add(1); !w.Edits && !w.Changed {
			out, err = chunk.Append(out, first+i, &table.Revision{})
		}
		if err != nil {
			return out[:before], err
		}
	}
	if fault != nil {
		return out, invalid.Mark(fault)
	}
	return out, nil
}

func (w *worker) readSources(rows []table.Row) error {
	width := len(w.inputs)
	w.texts = slices.Grow(w.texts[:0], width*len(rows))[:width*len(rows)]
	w.sources, w.at = slices.Grow(w.sources[:0], len(rows)), w.at[:0]
	for i := range rows {
		// Filled in place, since to copy a struct that was just written stalls the processor.
		at := len(w.sources)
		source := &w.sources[:at+1][at]
		switch ok, err := w.readSource(source, &rows[i], w.texts[i*width:(i+1)*width]); {
		case err != nil:
			return err
		case ok:
			w.sample.Add(rows[i].Number, source.Texts...)
			if w.cell > 0 {
				source.Cell = rows[i].Values[w.cell]
			}
			w.sources, w.at = w.sources[:at+1], append(w.at, at)
		default:
			w.at = append(w.at, -1)
		}
	}
	return nil
}

// appendVariants writes each distinct changed variant of a row, or the row itself if there is none.
func (w *worker) appendVariants(out []byte, chunk *table.Chunk, i int, source *variant.Source, variants []variant.Variant) (_ []byte, err error) {
	row, written := &w.rows[i], false
	for number := range variants {
		v := &variants[number]
		if v.Err != nil {
			return out, fmt.Errorf("%s:%d: %w", row.File, row.Line, v.Err)
		}
		if v.Changed && v.Twin < 0 {
			if out, err = w.appendVariant(out, chunk, i, source, v, number, written); err != nil {
				return out, err
			}
			written = true
		}
	}
	if written || w.Changed {
		return out, nil
	}
	return w.appendVariant(out, chunk, i, source, &variants[0], 0, false)
}

func (w *worker) appendVariant(out []byte, chunk *table.Chunk, i int, source *variant.Source, v *variant.Variant, number int, repeat bool) ([]byte, error) {
	row := &w.rows[i]
	if w.Edits {
		return appendEdits(out, row.Number, number, source, v), nil
	}
	if w.changesLines {
		return chunk.AppendLine(out, v.Texts[0]), nil
	}
	w.reviseInputs(row, source, v)
	w.revision.Repeat = repeat
	out, err := chunk.Append(out, i, &w.revision)
	if err != nil {
		return out, invalid.Mark(err)
	}
	return out, nil
}

// reviseInputs starts the revision of a row with its changed input columns, and the labels that lie in them.
func (w *worker) reviseInputs(row *table.Row, source *variant.Source, v *variant.Variant) {
	r := &w.revision
	r.Changes, r.Edits, r.Spans, r.Repeat = r.Changes[:0], v.Changes[0].Edits, v.Spans, false
	for column, text := range v.Texts[:len(w.inputs)] {
		if text == source.Texts[column] {
			continue
		}
		r.Changes = append(r.Changes, table.Change{})
		change := &r.Changes[len(r.Changes)-1]
		change.Column, change.Value = w.inputs[column], shapedLike(row.Values[column], text)
		if column == 0 && w.entities != "" && w.format != table.CoNLL {
			w.moveLabels(row, source, v)
		}
		if column == 0 && w.slots != "" {
			w.moveSlots(row, source, v)
		}
	}
}

// shapedLike gives a list of words back as words, and any other list as one of a single text.
func shapedLike(old any, text string) any {
	items, isList := old.([]any)
	switch {
	case !isList:
		return text
	case slices.ContainsFunc(items, func(item any) bool { return strings.Contains(item.(string), " ") }):
		return []string{text}
	}
	return strings.Fields(text)
}

// appendEdits writes a line of the same shape as those of cases.jsonl, with offsets in code points.
func appendEdits(out []byte, row, number int, source *variant.Source, v *variant.Variant) []byte {
	out = strconv.AppendInt(append(out, `{"row":`...), int64(row), 10)
	out = strconv.AppendInt(append(out, `,"variant":`...), int64(number), 10)
	out = appendTexts(append(out, `,"original":`...), source.Texts)
	out = appendTexts(append(out, `,"text":`...), v.Texts)
	out = append(out, `,"edits":[`...)
	for column := 0; column < len(v.Changes) && v.Changed; column++ {
		original, done, points := source.Texts[column], 0, 0
		for _, e := range v.Changes[column].Edits {
			if out[len(out)-1] != '[' {
				out = append(out, ',')
			}
			if out = append(out, '{'); column > 0 {
				out = append(strconv.AppendInt(append(out, `"column":`...), int64(column), 10), ',')
			}
			points += utf8.RuneCountInString(original[done:e.Start])
			out = strconv.AppendInt(append(out, `"start":`...), int64(points), 10)
			points, done = points+utf8.RuneCountInString(original[e.Start:e.End]), e.End
			out = strconv.AppendInt(append(out, `,"end":`...), int64(points), 10)
			out = append(table.AppendString(append(out, `,"text":`...), e.Text), '}')
		}
	}
	return append(out, "]}\n"...)
}

func appendTexts(out []byte, texts []string) []byte {
	if len(texts) == 1 {
		return table.AppendString(out, texts[0])
	}
	return table.AppendJSON(out, texts)
}
