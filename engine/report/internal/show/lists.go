package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// maxUnchangedItems is how many items of a list are shown beside those that changed.
const maxUnchangedItems = 6

// item is a message, a passage or an option.
type item struct{ label, text string }

// listLines lays out a case's chat, passages and options, each as a diff of its items.
func listLines(c *report.Case, width int) (lines []Line) {
	for _, list := range []string{record.Messages, record.Passages, record.Options} {
		after := itemsOf(list, c.Lists)
		before := after
		if c.Original != nil {
			before = itemsOf(list, c.Original.Lists)
		}
		edits := slices.DeleteFunc(slices.Clone(c.Edits), func(e report.Edit) bool { return e.List != list })
		diff := diffItems(before, after, edits, width)
		if width != Whole {
			diff = abridge(diff, list)
		}
		lines = append(lines, diff...)
	}
	if i := slices.IndexFunc(c.Edits, func(e report.Edit) bool { return e.Kind == "separator" }); i >= 0 {
		lines = append(lines, Line{Sign: "+", Label: "between", Parts: []Part{{Text: `"` + Clip(c.Edits[i].Text, 16) + `"`, Marked: true}}})
	}
	return lines
}

func itemsOf(list string, lists report.Lists) (items []item) {
	switch list {
	case record.Messages:
		for _, turn := range lists.Messages {
			object, _ := turn.(map[string]any)
			text := record.TurnText(object)
			if text == "" && object["tool_calls"] != nil {
				text = Value(object["tool_calls"])
			}
			items = append(items, item{Clip(Value(object["role"]), 16), text})
		}
	case record.Passages:
		for i, passage := range lists.Passages {
			text, _ := record.PassageText(passage)
			items = append(items, item{fmt.Sprintf("passage %d", i+1), text})
		}
	default:
		for i, option := range lists.Options[:min(len(lists.Options), len(lists.OptionLabels))] {
			items = append(items, item{Clip(strings.TrimSpace(lists.OptionLabels[i]), 16), Value(option)})
		}
	}
	return items
}

// EditedText returns the text of an input to which an edit applies.
func EditedText(original *report.Side, e report.Edit) string {
	texts, at := inputTexts(original.Input), e.Column
	if e.List != "" {
		texts, at = nil, e.Item
		for _, it := range itemsOf(e.List, original.Lists) {
			texts = append(texts, it.text)
		}
	}
	if at < 0 || at >= len(texts) {
		return ""
	}
	return texts[at]
}

// replay returns the original index of each item after the edits, and those that an edit took from their place.
func replay(count int, edits []report.Edit) (order []int, displaced map[int]bool) {
	displaced = map[int]bool{}
	for i := range count {
		order = append(order, i)
	}
	for _, e := range edits {
		at := slices.Index(order, e.Item)
		taken := at >= 0 && (e.Kind == "move" || e.Kind == "drop")
		if taken {
			order, displaced[e.Item] = slices.Delete(order, at, at+1), true
		}
		if e.Kind == "insert" || taken && e.Kind == "move" {
			order, displaced[e.Item] = slices.Insert(order, max(0, min(e.To, len(order))), e.Item), true
		}
	}
	return order, displaced
}

// diffItems shows a moved item as one that is taken out and put in elsewhere.
func diffItems(before, after []item, edits []report.Edit, width int) (lines []Line) {
	whole := func(sign string, it item) {
		line := plainLine(it.label, it.text, width)
		line.Sign = sign
		lines = append(lines, line)
	}
	order, displaced := replay(len(before), edits)
	relabelled := slices.ContainsFunc(edits, func(e report.Edit) bool { return e.Kind == "labels" || e.Kind == "pattern" })
	if relabelled || len(order) != len(after) {
		order = slices.Repeat([]int{-1}, len(after))
	}
	next := 0
	removeUpTo := func(end int) {
		for ; next < end; next++ {
			whole("-", before[next])
		}
	}
	if relabelled {
		removeUpTo(len(before))
	}
	for place, from := range order {
		now := after[place]
		if from < 0 || displaced[from] {
			whole("+", now)
			continue
		}
		removeUpTo(from)
		if next++; before[from].text == now.text {
			whole("", now)
			continue
		}
		own := slices.DeleteFunc(slices.Clone(edits), func(e report.Edit) bool { return e.Kind != "" || e.Item != from })
		lines = append(lines, editedLines(before[from].label, now.label, before[from].text, now.text, own, width)...)
	}
	removeUpTo(len(before))
	return lines
}

// abridge keeps the changed lines and the last unchanged ones.
func abridge(lines []Line, list string) []Line {
	unchanged := 0
	for _, l := range lines {
		if l.Sign == "" {
			unchanged++
		}
	}
	hidden := unchanged - maxUnchangedItems
	if hidden < 2 {
		return lines
	}
	kept := []Line{{Parts: []Part{{Text: fmt.Sprintf("(%s unchanged %s are left out)", Count(hidden), list)}}}}
	for _, l := range lines {
		if l.Sign == "" && hidden > 0 {
			hidden--
			continue
		}
		kept = append(kept, l)
	}
	return kept
}
