// Package arrange is to lists what package edit is to texts. It lays an input's texts out in one row,
// so that whatever works on texts need not know of lists, and applies the steps that rearrange a list.
package arrange

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/rules/record"
)

// Names lists the lists in the order of their texts.
var Names = [...]string{record.Messages, record.Passages, record.Options}

// Slot says where a text lies. List is empty for an input column.
type Slot struct {
	List string
	Item int
}

// Slots returns a slot for each text that may be changed: the inputs, and then the items of the lists.
// Of a chat those are the user's turns alone, and the last is the first input.
func Slots(inputs int, lists *record.Lists) []Slot {
	slots := make([]Slot, inputs)
	if lists == nil {
		return slots
	}
	for _, name := range Names {
		for i, entry := range *lists.List(name) {
			switch {
			case name == record.Messages && i == lists.LastTurn:
				slots[0] = Slot{name, i}
			case name != record.Messages || entry.IsUsers():
				slots = append(slots, Slot{name, i})
			}
		}
	}
	return slots
}

// Texts returns the text of each slot.
func Texts(inputs []string, lists *record.Lists) []string {
	if lists == nil {
		return inputs
	}
	texts := slices.Clone(inputs)
	for _, slot := range Slots(len(inputs), lists)[len(inputs):] {
		texts = append(texts, (*lists.List(slot.List))[slot.Item].Text)
	}
	return texts
}

// The kinds of step, as reports name them.
const (
	Move   = "move"
	Drop   = "drop"
	Insert = "insert"
	// These set the field of record.Lists that has their name.
	Labels    = "labels"
	Pattern   = "pattern"
	Separator = "separator"
)

// Step is a structural edit. It knows an item by its From and not by its place, so any subset of a
// variant's steps can be applied, and each is a site of its own.
type Step struct {
	List, Kind string
	// Entry is the item that is moved, dropped or inserted, or has the text of a new format.
	record.Entry
	// To is the item's place afterwards, or the last place if there are fewer.
	To int
}

// Apply returns the lists of a row with the texts in their slots, and then the steps made.
func Apply(original *record.Lists, inputs int, texts []string, steps []Step) *record.Lists {
	lists := *original
	for _, name := range Names {
		*lists.List(name) = slices.Clone(*lists.List(name))
	}
	for i, slot := range Slots(inputs, original) {
		if slot.List != "" {
			entry := &(*lists.List(slot.List))[slot.Item]
			*entry = entry.WithText(texts[i])
		}
	}
	for _, step := range steps {
		step.apply(&lists)
	}
	return &lists
}

func (s Step) apply(lists *record.Lists) {
	list := lists.List(s.List)
	switch at := Place(*list, s.From); {
	case s.Kind == Labels:
		lists.Labels = s.Text
	case s.Kind == Pattern:
		lists.Pattern = s.Text
	case s.Kind == Separator:
		lists.Separator = s.Text
	case s.Kind == Insert:
		*list = slices.Insert(*list, min(s.To, len(*list)), s.Entry)
	case at < 0:
		// The step that inserted the item has been left out.
	case s.Kind == Drop:
		*list = slices.Delete(*list, at, at+1)
	case s.Kind == Move:
		entry := (*list)[at]
		*list = slices.Delete(*list, at, at+1)
		*list = slices.Insert(*list, min(s.To, len(*list)), entry)
	}
}

// Hash adds to a hash all of the lists that a model sees. It adds nothing for nil.
func Hash(hash uint64, lists *record.Lists) uint64 {
	if lists == nil {
		return hash
	}
	for _, name := range Names {
		hash = digest.Value(hash, record.Values(*lists.List(name)))
	}
	return digest.Text(digest.Text(digest.Text(hash, lists.Label(0)), lists.Pattern), lists.Separator)
}

// Place returns where an item of the row now lies in a list, or -1.
func Place(list []record.Entry, from int) int {
	return slices.IndexFunc(list, func(e record.Entry) bool { return e.From == from })
}
