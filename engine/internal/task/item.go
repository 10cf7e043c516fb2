package task

import (
	"cmp"

	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Item is one input with the answer to it: a row as it stands, or a variant of one. A variant's Spans
// have followed its edits, in their order and number.
type Item struct {
	record.Item
	// Original is the unperturbed item and Edits lead from it to this one, a list for each input.
	// Both are nil on a row as it stands. A variant that nothing changed has Original and no edits.
	Original *Item
	Edits    [][]sdk.Edit
	// Audio is the recording that a model gets in place of Inputs, and Columns are the further ones that it wants.
	Audio   *sdk.Audio
	Columns map[string]any
	// Truth is the scorer's own reading of what is expected, which variants share.
	Truth any
	// Memo is the scorer's own, for work that several calls share.
	Memo any
}

// Vary returns a variant that is yet to be answered.
func (item *Item) Vary(inputs []string, edits [][]sdk.Edit, spans []sdk.Entity) Item {
	return Item{
		Item:     record.Item{Inputs: inputs, Spans: spans, Expected: item.Expected, Row: item.Row, Extra: item.Extra},
		Original: item, Edits: edits, Audio: item.Audio, Columns: item.Columns, Truth: item.Truth,
	}
}

// Broke reports whether there is no answer. A recorded one that cannot be read is still there for rules.
func (item *Item) Broke() bool { return item.Answer.Err != nil && !item.Recorded }

// AddInputs tells forms of the item's inputs, before and after its edits.
func (item *Item) AddInputs(forms *mask.Forms) {
	forms.AddEdited(cmp.Or(item.Original, item).Inputs, item.Edits)
}
