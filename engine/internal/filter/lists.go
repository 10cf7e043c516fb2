package filter

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/rules/record"
)

// reviseLists changes the columns of the lists that differ, and the expected option with them.
func (d *Dataset) reviseLists(e *entry, after *record.Lists) {
	before, cells := e.item.Lists, d.cells(e.Row)
	change := func(column int, value any) {
		if !reflect.DeepEqual(value, cells[column]) {
			d.revision.Changes = append(d.revision.Changes, table.Change{Column: d.layout.Columns[column].Name, Value: value})
		}
	}
	for _, list := range d.layout.Lists {
		items := record.Values(*after.List(list.List))
		if reflect.DeepEqual(items, record.Values(*before.List(list.List))) {
			continue
		}
		for option, column := range list.Columns {
			if len(list.Columns) == 1 {
				option = arrange.AllItems
			}
			change(column, arrange.Cell(cells[column], list.List, option, items))
		}
	}
	if before.Right >= 0 && d.layout.Expected >= 0 {
		change(d.layout.Expected, movedChoice(cells[d.layout.Expected], d.suite.Data.ExpectedAs, before, after))
	}
}

// movedChoice names the right option, in its new place, in the way that the cell named it.
func movedChoice(cell any, as string, before, after *record.Lists) any {
	from, to := before.Right, arrange.Place(after.Options, before.Right)
	written := strings.TrimSpace(record.Written(cell))
	letter := func(place int) string { return string(rune('A' + place)) }
	number, isNumber := record.Number(cell)
	if parsed, err := strconv.ParseFloat(written, 64); err == nil {
		number, isNumber = parsed, true
	}
	mayBeLabel := as == "" || as == "letter"
	isIndex := isNumber && (as == "index" || as == "index_from_1" || as == "" && number == float64(from))
	_, isText := cell.(string)
	switch bare := strings.Trim(written, "()."); {
	case mayBeLabel && max(from, to) < len(before.GivenLabels) && strings.EqualFold(written, before.GivenLabels[from]):
		return before.GivenLabels[to]
	case mayBeLabel && bare == letter(from):
		return strings.Replace(written, bare, letter(to), 1)
	case mayBeLabel && bare == strings.ToLower(letter(from)):
		return strings.Replace(written, bare, strings.ToLower(letter(to)), 1)
	case !isIndex:
		return after.Options[to].Text
	case from == to:
		return cell
	case isText:
		return strconv.Itoa(int(number) + to - from)
	}
	return int(number) + to - from
}
