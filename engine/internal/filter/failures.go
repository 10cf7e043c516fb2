package filter

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Rows counts the rows.
func (d *Dataset) Rows(ctx context.Context) (rows int, err error) {
	err = d.input.Each(ctx, nil, 0, func(*table.Row) error { rows++; return nil })
	return rows, err
}

// Failures writes the rows of failed cases, which are by row, each as it failed in its smallest known form.
func (d *Dataset) Failures(ctx context.Context, out io.Writer, cases map[int][]report.Case) error {
	left, masked := maps.Clone(cases), 0
	err := d.write(ctx, out, func(entries []*entry) (revised []byte, err error) {
		for _, e := range entries {
			d.written = d.written[:0]
			for _, c := range left[e.Number] {
				switch likeness(e, &c) {
				case differs:
					return nil, otherData(e.Place() + " has another text than the run's row")
				case isMasked:
					masked++
					continue
				}
				v, fits := replay(e, &c)
				if !fits {
					return nil, otherData(e.Place() + " does not fit the edits of its case")
				}
				d.revise(e, v)
				if revised, err = d.appendOnce(revised, e); err != nil {
					return nil, err
				}
			}
			delete(left, e.Number)
		}
		return revised, nil
	})
	if masked > 0 {
		d.Note(fmt.Sprintf("failures left out, since their text is masked: %d", masked))
	}
	if err == nil && len(left) > 0 {
		return otherData(fmt.Sprintf("%s has no row %d", d.input, slices.Min(slices.Collect(maps.Keys(left)))))
	}
	return err
}

func otherData(sign string) error {
	return invalid.Mark(fmt.Errorf("%s, so it is not the data of this run; name that file after the run's folder, or run again", sign))
}

// How a row's text compares with that in a case, from the best to the worst.
const (
	isSame = iota
	isMasked
	differs
)

func likeness(e *entry, c *report.Case) (worst int) {
	input, shown := c.Input, c.Lists
	if c.Original != nil {
		input, shown = c.Original.Input, c.Original.Lists
	}
	texts, several := input.([]any)
	if !several && input != nil {
		texts = []any{input}
	}
	compare := func(own, recorded []any) {
		if len(own) != len(recorded) {
			worst = differs
		}
		for i := range min(len(own), len(recorded)) {
			worst = max(worst, textLikeness(record.Written(own[i]), record.Written(recorded[i])))
		}
	}
	var inputs []any
	for _, text := range e.item.Inputs {
		inputs = append(inputs, text)
	}
	if len(texts) > 0 {
		compare(inputs, texts)
	}
	if lists := e.item.Lists; lists != nil && len(texts) > 0 {
		compare(slices.Concat(record.Values(lists.Messages), record.Values(lists.Passages), record.Values(lists.Options)),
			slices.Concat(shown.Messages, shown.Passages, shown.Options))
	}
	return worst
}

// textLikeness knows that a mask puts a star for each character.
func textLikeness(own, recorded string) int {
	switch {
	case own == recorded:
		return isSame
	case slices.EqualFunc([]rune(own), []rune(recorded), func(a, b rune) bool { return a == b || b == '*' }):
		return isMasked
	}
	return differs
}

// replay makes a case's variant again. It is nil for a row that failed as it stands.
func replay(e *entry, c *report.Case) (v *variant.Variant, fits bool) {
	recorded, passages := c.Edits, c.Passages
	if c.Minimal != nil {
		recorded, passages = c.Minimal.Edits, c.Minimal.Passages
	}
	if len(recorded) == 0 || e.source == nil {
		return nil, len(recorded) == 0
	}
	texts, slots := e.source.Texts, arrange.Slots(len(e.item.Inputs), e.item.Lists)
	edits := make([][]sdk.Edit, len(texts))
	var steps []arrange.Step
	for _, r := range recorded {
		if r.Kind != "" {
			if e.item.Lists == nil || !slices.Contains(arrange.Names[:], r.List) || r.To < 0 {
				return nil, false
			}
			steps = append(steps, arrange.Step{List: r.List, Kind: r.Kind, Entry: record.Entry{Text: r.Text, From: r.Item}, To: r.To})
			continue
		}
		column := r.Column
		if r.List != "" {
			column = slices.Index(slots, arrange.Slot{List: r.List, Item: r.Item})
		}
		if column < 0 || column >= len(texts) {
			return nil, false
		}
		start, end, own := byteOffset(texts[column], r.Start), byteOffset(texts[column], r.End), edits[column]
		if start < 0 || end < start || len(own) > 0 && start < own[len(own)-1].End {
			return nil, false
		}
		edits[column] = append(own, sdk.Edit{Start: start, End: end, Text: r.Text})
	}
	v = variant.Replay(e.source, edits, steps)
	// An edit has only the text of an inserted passage, and the case has all its fields.
	for i := 0; v.Lists != nil && i < min(len(v.Lists.Passages), len(passages)); i++ {
		if passage := &v.Lists.Passages[i]; passage.From >= len(e.item.Lists.Passages) {
			passage.Object, _ = passages[i].(map[string]any)
		}
	}
	return v, true
}

// byteOffset returns where a code point lies, or -1.
func byteOffset(text string, point int) int {
	for offset := range text + " " {
		if point == 0 {
			return offset
		}
		point--
	}
	return -1
}
