package filter

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/engine/internal/speech/slot"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// slotReader has no map and no normaliser: where a slot lies does not depend on them.
var slotReader = slot.Reader{Rules: new(adjudicate.Rules)}

// slotColumn returns the column in which a run of the task nlu would look for slots, or "".
func slotColumn(source *table.Source, inputs []string) string {
	for _, usual := range record.TaskNamed("nlu").Extra {
		if !slices.Contains(usual, "slots") {
			continue
		}
		for _, name := range usual {
			if source.Has(name) && !slices.ContainsFunc(inputs, func(input string) bool { return record.SameName(input, name) }) {
				return name
			}
		}
	}
	return ""
}

// slotsOf returns a row's annotation. Its column is the last that is read.
func slotsOf(row *table.Row) any { return row.Values[len(row.Values)-1] }

// slotSpans returns where a row's slots lie in its text. A column of that name may hold something else.
func slotSpans(row *table.Row, text string) []sdk.Entity {
	slots, err := slotReader.Read(slotsOf(row), text)
	if err != nil {
		return nil
	}
	return slot.Locate(slots, text)
}

// moveSlots follows the change to the first input with one to the slots that have its words.
func (w *worker) moveSlots(row *table.Row, source *variant.Source, v *variant.Variant) {
	moved, changed, err := slotReader.Rewrite(slotsOf(row), source.Texts[0], v.Texts[0], v.Changes[0].Edits)
	if err != nil {
		w.unreadSlots.Add(1)
	}
	if !changed {
		return
	}
	if _, isText := slotsOf(row).(string); isText {
		moved = string(table.AppendJSON(nil, moved))
	}
	w.revision.Changes = append(w.revision.Changes, table.Change{Column: w.slots, Value: moved})
}
