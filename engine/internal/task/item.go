package task

import (
	"cmp"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Item is one input with the answer to it: a row as it stands, or a variant of one. A variant's Spans
// have followed its edits, in their order and number.
type Item struct {
	record.Item
	// Original is the unperturbed item and Edits lead from it to this one, a list for each of its Texts.
	// Both are nil on a row as it stands. A variant that nothing changed has Original and no edits.
	Original *Item
	Edits    [][]sdk.Edit
	// Steps rearrange the lists, after the edits.
	Steps []arrange.Step
	// Swap is nil unless the edits swap a group in.
	Swap *Swap
	// Sites counts the places that changed, where an expression may ask.
	Sites int
	// Audio is the recording that a model gets in place of Inputs, and Columns are the further ones that it wants.
	Audio   *sdk.Audio
	Columns map[string]any
	// Truth is the scorer's own reading of what is expected, which variants share.
	Truth any
	// Memo is the scorer's own, for work that several calls share.
	Memo any
}

// Swap is what the step that swaps a group in did, apart from a chain's other steps.
type Swap struct {
	Group string
	// Replaced has each text that it took out, with the one that it put there.
	Replaced [][2]string
}

// Vary returns a variant that is yet to be answered.
func (item *Item) Vary(inputs []string, edits [][]sdk.Edit, spans []sdk.Entity) Item {
	return Item{
		Item: record.Item{
			Inputs: inputs, Lists: item.Lists, Spans: spans, Expected: item.Expected, ExpectedAs: item.ExpectedAs, Row: item.Row, Extra: item.Extra,
			Sets: item.Sets,
		},
		Original: item, Edits: edits, Audio: item.Audio, Columns: item.Columns, Truth: item.Truth,
	}
}

// Rearrange is Vary for all of an item's Texts, and then the steps. An expected option moves along.
func (item *Item) Rearrange(texts []string, edits [][]sdk.Edit, spans []sdk.Entity, steps []arrange.Step) Item {
	varied := item.Vary(texts[:len(item.Inputs)], edits, spans)
	if item.Lists == nil {
		return varied
	}
	lists := arrange.Apply(item.Lists, len(item.Inputs), texts, steps)
	if varied.Lists, varied.Steps = lists, steps; lists.Right >= 0 {
		varied.Expected = lists.Label(arrange.Place(lists.Options, lists.Right))
	}
	return varied
}

// Texts returns the inputs, and then the texts in the lists.
func (item *Item) Texts() []string { return arrange.Texts(item.Inputs, item.Lists) }

// Broke reports whether there is no answer. A recorded one that cannot be read is still there for rules.
func (item *Item) Broke() bool { return item.Answer.Err != nil && !item.Recorded }

// AddInputs tells forms of the item's inputs, before and after its edits.
func (item *Item) AddInputs(forms *mask.Forms) {
	forms.AddEdited(cmp.Or(item.Original, item).Texts(), item.Edits)
	if item.Lists != nil {
		// No edit reaches an inserted passage, or a turn that is not the user's.
		for _, name := range arrange.Names {
			forms.Add(record.Values(*item.Lists.List(name)))
		}
	}
}
