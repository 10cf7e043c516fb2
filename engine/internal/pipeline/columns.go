package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// absent is the index of a column that the run does not read.
const absent = -1

// hints are the names by which the reader can tell a header.
func (p *Plan) hints() []string {
	usual := record.TaskNamed(p.Spec.Name)
	hints := slices.Concat(slices.Concat(usual.Inputs...), usual.Expected, usual.Output, usual.Options)
	for _, column := range p.Suite.Columns {
		hints = append(hints, column.Name)
	}
	return hints
}

// findColumns gives a mistake for each column that the suite needs and the data lacks.
func (p *Plan) findColumns(ctx context.Context, input *table.Input) error {
	source := input.Source
	p.Layout = p.Suite.Layout(source)
	p.columns, p.whole = slices.Clone(p.Layout.Columns), absent
	if p.anyTest(usesWholeRows) {
		p.whole = p.addColumn(table.Column{Name: record.Whole, Optional: true})
	}
	p.kept = map[string]int{}
	for _, name := range p.Suite.Data.Keep {
		name = strings.TrimPrefix(name, "row.")
		p.kept[name] = p.addColumn(table.Column{Name: name, Place: "data.keep"})
	}
	p.cells = map[*suite.Test]int{}
	for _, t := range p.Suite.Tests {
		if name, reads := variant.CellColumn(t); reads && t.Skip == "" {
			p.cells[t] = p.addColumn(table.Column{Name: name, Place: t.Place})
		}
	}
	var mistakes []error
	for _, column := range p.columns {
		mistakes = append(mistakes, require(source, column))
	}
	for _, role := range p.Layout.Missing {
		cure := fmt.Sprintf("name it with %s = \"...\" under [data]", role)
		if role == "output" {
			cure += ", or add a [model]"
		}
		if advice := source.Advice(); advice != "" {
			cure += "; " + advice
		}
		mistakes = append(mistakes, fmt.Errorf("%s has no %s column under a usual name; %s. Its columns are %s", input, role, cure, table.ListNames(source.Columns())))
	}
	err := errors.Join(mistakes...)
	if err != nil && len(source.Columns()) == 0 {
		// There is no column because the first record cannot be read, and why is the better message.
		return cmp.Or(input.Each(ctx, nil, 1, func(*table.Row) error { return nil }), err)
	}
	if err == nil {
		p.noteAssumptions(source)
	}
	return err
}

// addModelColumns adds the columns that the models want beside the inputs.
func (p *Plan) addModelColumns(input *table.Input, models predict.Models) error {
	var mistakes []error
	p.forModels = map[string]int{}
	for _, model := range models {
		for _, name := range model.Columns() {
			if model.Helps() {
				return fmt.Errorf("%s: a judge or helper sees only the texts that it is asked about, so it cannot use the column %q", model.Place(), name)
			}
			if p.Scorer.Supplies(name) {
				continue
			}
			// An adapter asks for one of the task's further columns whether or not the data has it.
			optional := slices.ContainsFunc(p.reading.Extra, func(usual []string) bool { return slices.Contains(usual, name) })
			column := table.Column{Name: name, Place: model.Place(), Optional: optional}
			mistakes, p.forModels[name] = append(mistakes, require(input.Source, column)), p.addColumn(column)
		}
	}
	return errors.Join(mistakes...)
}

func (p *Plan) addColumn(column table.Column) int {
	i := slices.IndexFunc(p.columns, func(have table.Column) bool { return have.Name == column.Name })
	if i < 0 {
		p.columns = append(p.columns, column)
		return len(p.columns) - 1
	}
	p.columns[i].Optional = p.columns[i].Optional && column.Optional
	return i
}

func require(source *table.Source, column table.Column) error {
	if column.Optional {
		return nil
	}
	if err := source.Require(column.Name); err != nil {
		return fmt.Errorf("%s: %w", column.Place, err)
	}
	return nil
}
