package pipeline

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

func (p *Plan) structure(ctx context.Context, input *table.Input) variant.Structure {
	columns := arrange.Columns(p.Layout)
	others := func() (*lists.Sample, error) { return variant.SamplePassages(ctx, input, columns[record.Passages]) }
	return variant.Structure{Columns: columns, Others: sync.OnceValues(others)}
}

// noteLists tells of the lists that were found by their usual names, and of one that is read as a text.
func (p *Plan) noteLists(source *table.Source) {
	for _, list := range p.Layout.Lists {
		var names []string
		for _, column := range list.Columns {
			names = append(names, p.Layout.Columns[column].Name)
		}
		if list.Guessed && list.List != record.Messages {
			p.Assumed = append(p.Assumed, report.Assumption{Role: list.List, Value: strings.Join(asWritten(names, source.Columns()), ", ")})
		}
	}
	for _, name := range p.Layout.Inputs {
		items, _ := source.First(name).([]any)
		_, isJoined := record.Text(items)
		// A list of single words is a text in tokens, of which joining is the right reading.
		if isJoined && slices.ContainsFunc(items, func(item any) bool { return strings.Contains(record.Written(item), " ") }) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the input column %q holds lists, whose items were joined by spaces; "+
				"to keep them apart, name it with passages = \"...\" or options = \"...\" under [data]", name))
		}
	}
}

// listCell ties a column that is read to a list, so that no test or model sees the list unperturbed by that name.
type listCell struct {
	inputCell
	list string
	// source is the list's own column, and option its place among several, or arrange.AllItems.
	source, option int
}

func (p *Plan) findListCells() (cells []listCell) {
	for _, list := range p.Layout.Lists {
		for place, source := range list.Columns {
			if len(list.Columns) == 1 {
				place = arrange.AllItems
			}
			for _, cell := range findInputCells(p.columns, []string{p.columns[source].Name}) {
				cells = append(cells, listCell{cell, list.List, source, place})
			}
		}
	}
	return cells
}

// change returns the column's value for a variant.
func (c listCell) change(value any, item *task.Item) any {
	if item.Lists == nil || reflect.DeepEqual(item.Lists.List(c.list), item.Original.Lists.List(c.list)) {
		return value
	}
	whole := arrange.Cell(item.Row[c.source], c.list, c.option, record.Values(*item.Lists.List(c.list)))
	if len(c.fromInput) > 0 {
		value, _, _ = record.Reach(whole, strings.Join(c.fromInput, "."))
		return value
	}
	return replaceAt(value, c.toInput, func(any) any { return whole })
}

// followLists gives the further columns of a variant's request its lists.
func (p *Plan) followLists(item *task.Item) {
	if item.Lists == nil || len(p.forModels) == 0 {
		return
	}
	item.Columns = maps.Clone(item.Columns)
	for name, column := range p.forModels {
		for _, cell := range p.listCells {
			if cell.column == column {
				item.Columns[name] = cell.change(item.Columns[name], item)
			}
		}
	}
}

func shownLists(l *record.Lists) (shown report.Lists) {
	if l == nil {
		return shown
	}
	shown = report.Lists{Messages: record.Values(l.Messages), Passages: record.Values(l.Passages), Options: record.Values(l.Options)}
	for place := range l.Options {
		shown.OptionLabels = append(shown.OptionLabels, l.Lead(place))
	}
	return shown
}

// describeListEdits is Masker.Edited for a variant with lists. Each edit says which text it is in.
func describeListEdits(masker mask.Masker, item *task.Item, c *report.Case) {
	original, inputs := item.Original, len(item.Inputs)
	texts, edits := masker.EditedTexts(original.Texts(), item.Edits)
	slots := arrange.Slots(inputs, original.Lists)
	for i := range edits {
		if slot := slots[edits[i].Column]; slot.List != "" {
			edits[i].Column, edits[i].List, edits[i].Item = 0, slot.List, slot.Item
		}
	}
	for _, step := range item.Steps {
		edits = append(edits, report.Edit{List: step.List, Kind: step.Kind, Item: step.From, To: step.To, Text: strings.Clone(masker(step.Text))})
	}
	c.Input, c.Edits, c.Lists = mask.Input(texts[:inputs]), edits, shownLists(arrange.Apply(original.Lists, inputs, texts, item.Steps))
}
