package arrange

import (
	"maps"
	"slices"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// AllItems is the option of a cell that holds a whole list.
const AllItems = -1

// Column returns the name of a list's column, or "" if it has several.
func Column(layout *suite.Layout, list suite.ListColumns) string {
	if len(list.Columns) > 1 {
		return ""
	}
	return layout.Columns[list.Columns[0]].Name
}

// Columns has that for each list of the input.
func Columns(layout *suite.Layout) map[string]string {
	columns := map[string]string{}
	for _, list := range layout.Lists {
		columns[list.List] = Column(layout, list)
	}
	return columns
}

// Cell puts a variant's items in the place of those of a cell, which holds one option or AllItems.
func Cell(cell any, list string, option int, items []any) any {
	held := record.Held(cell)
	before, _ := held.([]any)
	object, _ := held.(map[string]any)
	var after any = items
	switch {
	case option >= len(items):
		return cell
	case option != AllItems:
		return items[option]
	case list == record.Messages:
		// The expected answer stays the last turn.
		turns := slices.Clone(before)
		for i, turn := range items {
			turns[i] = asWritten(turn, before[i])
		}
		after = turns
	case list == record.Options && object["text"] != nil:
		object = maps.Clone(object)
		object["text"], after = items, object
	}
	if _, isText := cell.(string); isText {
		return record.Written(after)
	}
	return after
}

// asWritten gives a turn that has been read the keys and the role that the data has for it.
func asWritten(read, written any) any {
	turn, _ := read.(map[string]any)
	object, isObject := written.(map[string]any)
	if !isObject {
		return read
	}
	key := "content"
	if isShareGPT := object["role"] == nil; isShareGPT {
		key = "value"
	}
	if _, has := object[key]; has {
		object = maps.Clone(object)
		object[key] = turn["content"]
	}
	return object
}
