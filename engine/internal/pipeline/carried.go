package pipeline

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
)

// sliceValue names the slice of a by column that a row is in.
func (p *Plan) sliceValue(r *row, column int) string {
	return p.Suite.Mask(record.Written(r.Values[column]))
}

// sliceValues names the slices that count a case.
func (p *Plan) sliceValues(r *row, o *outcome) map[string]string {
	if len(o.test.By) == 0 || o.unpicked {
		return nil
	}
	values := make(map[string]string, len(o.test.By))
	for _, column := range o.test.By {
		values[p.Suite.Columns[column].Name] = strings.Clone(p.sliceValue(r, column))
	}
	return values
}

// keptColumns returns the columns of data.keep, not masked.
func (p *Plan) keptColumns(r *row) map[string]any {
	if len(p.kept) == 0 {
		return nil
	}
	columns := map[string]any{}
	for name, column := range p.kept {
		if name != record.Whole {
			columns[name] = r.Values[column]
			continue
		}
		whole, _ := r.Values[column].(map[string]any)
		for name, value := range whole {
			if !p.hasRole(name) {
				columns[name] = value
			}
		}
	}
	return columns
}

// hasRole reports whether a case has a column in a field of its own.
func (p *Plan) hasRole(name string) bool {
	l := p.Layout
	isAt := func(column int) bool { return column != absent && record.SameName(l.Columns[column].Name, name) }
	for _, list := range l.Lists {
		if slices.ContainsFunc(list.Columns, isAt) {
			return true
		}
	}
	isInput := slices.ContainsFunc(l.Inputs, func(input string) bool { return record.SameName(input, name) })
	return isInput || slices.ContainsFunc(append([]int{l.Output, l.Expected, l.ID}, l.Flags...), isAt)
}
