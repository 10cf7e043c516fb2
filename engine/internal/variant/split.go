package variant

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/perturb/swapped"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Setting is what a run has beside a row's item, and no swap changes.
type Setting struct {
	// Values belong to the row, and System is the prompt of all rows.
	Values []any
	System string
}

// swap is what the step that swaps a group in has done to a variant.
type swap struct {
	subjects swapped.Subjects
	columns  []int
}

func (t target) noteSwap(text string, edits []sdk.Edit) {
	if t.swap == nil {
		t.swap, t.Swap = &swap{}, &task.Swap{Group: t.Group}
	}
	for _, e := range edits {
		t.Swap.Replaced = append(t.Swap.Replaced, [2]string{text[e.Start:e.End], e.Text})
	}
	t.swap.subjects.Add(text, edits, t.Group)
	t.swap.columns = append(t.swap.columns, t.column)
}

// IsOneSite reports whether a swap changed several texts, so that a part of the edits would make two people of one.
func (v *Variant) IsOneSite() bool { return v.swap != nil && len(v.swap.columns) > 1 }

// splits reports whether a swap changed someone who is also in a part of the row that stayed.
func (v *Variant) splits() bool {
	source, subjects := v.source, &v.swap.subjects
	var stayed []any
	for column, text := range source.Texts {
		if !slices.Contains(v.swap.columns, column) {
			stayed = append(stayed, text)
		}
	}
	// Labelled spans follow the edits.
	if len(source.Spans) == 0 && source.item != nil {
		stayed = append(stayed, source.item.Expected)
	}
	if setting := source.Setting; setting != nil {
		if stayed = append(stayed, setting.Values...); subjects.NamedIn(setting.System) {
			return true
		}
	}
	return anyText(append(stayed, source.fixedParts()...), subjects.MentionedIn)
}

// fixedParts are the lists without the texts that may change: other turns than the user's, titles and the like.
func (s *Source) fixedParts() []any {
	if s.Lists == nil {
		return nil
	}
	emptied := arrange.Apply(s.Lists, s.inputs, make([]string, len(s.Texts)), nil)
	return slices.Concat(record.Values(emptied.Messages), record.Values(emptied.Passages))
}

func anyText(value any, holds func(string) bool) bool {
	switch value := value.(type) {
	case string:
		return value != "" && holds(value)
	case []string:
		return slices.ContainsFunc(value, holds)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return anyText(item, holds) })
	case map[string]any:
		for _, member := range value {
			if anyText(member, holds) {
				return true
			}
		}
	}
	return false
}

// undo sets a variant back to its source.
func (v *Variant) undo() {
	copy(v.Texts, v.source.Texts)
	clear(v.Changes)
	v.Spans, v.Lists, v.Steps = v.source.Spans, v.source.Lists, nil
	v.swap, v.Swap = nil, nil
}
