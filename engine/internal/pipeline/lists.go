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
	"github.com/jostle/jostle/rules/suite"
)

// listColumn returns the name of a list's column, or "" if it has several.
func (p *Plan) listColumn(list suite.ListColumns) string {
	if len(list.Columns) > 1 {
		return ""
	}
	return p.Layout.Columns[list.Columns[0]].Name
}

// listColumns has that for each list of the input.
func (p *Plan) listColumns() map[string]string {
	columns := map[string]string{}
	for _, list := range p.Layout.Lists {
		columns[list.List] = p.listColumn(list)
	}
	return columns
}

func (p *Plan) structure(ctx context.Context, input *table.Input) variant.Structure {
	return variant.Structure{Columns: p.listColumns(), Others: sync.OnceValues(func() (*lists.Sample, error) { return p.samplePassages(ctx, input) })}
}

// samplePassages reads all the data, whatever the limit or shard, so that a row's result depends on neither.
func (p *Plan) samplePassages(ctx context.Context, input *table.Input) (*lists.Sample, error) {
	sample, column := &lists.Sample{}, table.Column{Name: p.listColumns()[record.Passages]}
	return sample, input.Each(ctx, []table.Column{column}, 0, func(values *table.Row) error {
		// A row whose passages cannot be read has none to give, and gets its error when it is run.
		var read record.Lists
		_ = read.ReadPassages(values.Values[0])
		for _, passage := range read.Passages {
			sample.Add(passage)
		}
		return nil
	})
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
	// source is the list's own column, and option its place among several, or absent.
	source, option int
}

func (p *Plan) findListCells() (cells []listCell) {
	for _, list := range p.Layout.Lists {
		for place, source := range list.Columns {
			if len(list.Columns) == 1 {
				place = absent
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
	whole := c.perturbed(item.Row[c.source], record.Values(*item.Lists.List(c.list)))
	if len(c.fromInput) > 0 {
		value, _, _ = record.Reach(whole, strings.Join(c.fromInput, "."))
		return value
	}
	return replaceAt(value, c.toInput, func(any) any { return whole })
}

// perturbed puts a variant's items in the place of those of a cell.
func (c listCell) perturbed(cell any, items []any) any {
	held := record.Held(cell)
	before, _ := held.([]any)
	object, _ := held.(map[string]any)
	var after any = items
	switch {
	case c.option >= len(items):
		return cell
	case c.option != absent:
		return items[c.option]
	case c.list == record.Messages:
		// The expected answer stays the last turn.
		after = append(items, before[len(items):]...)
	case c.list == record.Options && object["text"] != nil:
		object = maps.Clone(object)
		object["text"], after = items, object
	}
	if _, isText := cell.(string); isText {
		return record.Written(after)
	}
	return after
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
