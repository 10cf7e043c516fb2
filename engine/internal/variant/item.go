package variant

import (
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/sdk"
)

// SourceOf returns an item's input.
func SourceOf(item *task.Item) Source {
	return Source{Texts: item.Texts(), Spans: item.Spans, Audio: item.Audio, Lists: item.Lists, inputs: len(item.Inputs), item: item}
}

// Item returns the variant as one of an item. If nothing changed, it has the original's answer.
func (v *Variant) Item(original *task.Item) task.Item {
	edits := make([][]sdk.Edit, len(v.Changes))
	if !v.Changed && v.Err == nil {
		same := *original
		same.Original, same.Edits = original, edits
		return same
	}
	for i := 0; v.Changed && i < len(edits); i++ {
		edits[i] = v.Changes[i].Edits
	}
	item := original.Rearrange(v.Texts, edits, v.Spans, v.Steps)
	item.Audio, item.Answer.Err, item.Swap = v.Audio, v.Err, v.Swap
	return item
}
