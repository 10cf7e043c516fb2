package filter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// chunkRows are read at a time where a suite says what they hold.
const chunkRows = 256

// Dataset is a file whose rows are read as a run of a suite reads them, to be written again with changes.
type Dataset struct {
	worker
	suite  *suite.Suite
	layout *suite.Layout
	input  *table.Input
	// written has a key for each form of the row at hand that is out already.
	written []string
}

// entry is a row with its input. One without text has no source.
type entry struct {
	*table.Row
	item   task.Item
	source *variant.Source
	chunk  *table.Chunk
	index  int
}

// OpenDataset takes the path, the formats and the notes from config, and all else from the suite.
func OpenDataset(s *suite.Suite, config Config) (*Dataset, error) {
	if s.Task == "asr" || s.Task == "asr-nlu" {
		return nil, errors.New("the inputs are recordings, and only text is written as a data set; a run keeps its first failing recordings in its folder")
	}
	usual := record.TaskNamed(s.Task)
	config.Table.Task, config.Table.Data = s.Task, s.Data
	config.Table.Hints = slices.Concat(slices.Concat(usual.Inputs...), usual.Expected, usual.Output, usual.Options)
	for _, column := range s.Columns {
		config.Table.Hints = append(config.Table.Hints, column.Name)
	}
	input, err := table.OpenInput([]string{config.Path}, config.Table, true)
	if err != nil {
		return nil, err
	}
	d := &Dataset{worker: worker{filter: &filter{Config: config}}, suite: s, input: input}
	if err := d.findLayout(); err != nil {
		input.Close()
		return nil, err
	}
	return d, nil
}

// Close closes the file.
func (d *Dataset) Close() { d.input.Close() }

func (d *Dataset) findLayout() error {
	source := d.input.Source
	d.layout = d.suite.Layout(source)
	d.format, d.inputs, d.further = source.Format(), d.layout.Inputs, slices.Clone(d.layout.Columns)
	if len(d.layout.Missing) > 0 {
		return fmt.Errorf("%s has no %s column under a usual name; its columns are %s", d.input, d.layout.Missing[0], table.ListNames(source.Columns()))
	}
	for _, column := range d.layout.Columns {
		if err := source.Require(column.Name); err != nil && !column.Optional {
			return err
		}
	}
	if d.suite.Task == "ner" && d.layout.Expected >= 0 {
		d.entities = d.layout.Columns[d.layout.Expected].Name
	}
	if d.suite.Task == "nlu" {
		d.slots = slotColumn(source, d.inputs)
	}
	return nil
}

// cells returns a row's values in the further columns, of which the layout's come first.
func (d *Dataset) cells(row *table.Row) []any {
	if d.entities != "" {
		return row.Values[len(d.inputs)+1:]
	}
	return row.Values[len(d.inputs):]
}

func (d *Dataset) read(row *table.Row) (*entry, error) {
	e := &entry{Row: row}
	if err := d.layout.Read(d.cells(row), &e.item.Item); err != nil {
		return nil, fmt.Errorf("%s: %w", row.Place(), err)
	}
	if len(e.item.Inputs) == 0 || e.item.Broke() {
		return e, nil
	}
	if d.slots != "" {
		e.item.Spans = slotSpans(row, e.item.Inputs[0])
	}
	d.sample.Add(row.Number, e.item.Inputs...)
	e.source = new(variant.SourceOf(&e.item))
	return e, nil
}

// write gives revise the rows, some at a time, and writes what it returns.
func (d *Dataset) write(ctx context.Context, out io.Writer, revise func([]*entry) ([]byte, error)) error {
	source, err := d.input.Rewind(d.columns())
	if err != nil {
		return invalid.Mark(err)
	}
	defer d.tell(source)
	writer, format, err := source.NewWriter(out)
	if err != nil {
		return invalid.Mark(err)
	}
	if format != d.format {
		d.Note(fmt.Sprintf("%s is read but not written, so the rows come out as %s", d.format, format))
	}
	for ctx.Err() == nil {
		entries, err := d.nextEntries(source)
		if errors.Is(err, io.EOF) {
			return writer.Close()
		} else if err != nil {
			return invalid.Mark(err)
		}
		revised, err := revise(entries)
		if err != nil {
			return err
		}
		if len(revised) == 0 {
			continue
		}
		if _, err := writer.Write(revised); err != nil {
			return fmt.Errorf("writing the output: %w", err)
		}
	}
	return context.Cause(ctx)
}

func (d *Dataset) nextEntries(source *table.Source) ([]*entry, error) {
	chunk, err := source.Next(chunkRows)
	if err != nil {
		return nil, err
	}
	if d.rows, err = chunk.Decode(d.rows); err != nil {
		return nil, err
	}
	entries := make([]*entry, len(d.rows))
	for i := range d.rows {
		if entries[i], err = d.read(&d.rows[i]); err != nil {
			return nil, err
		}
		entries[i].chunk, entries[i].index = chunk, i
	}
	return entries, nil
}

// revise makes the revision that turns a row into a variant of it, or leaves it as it is for nil.
func (d *Dataset) revise(e *entry, v *variant.Variant) {
	d.revision = table.Revision{}
	if v == nil {
		return
	}
	isChat := slices.ContainsFunc(d.layout.Lists, func(list suite.ListColumns) bool { return list.List == record.Messages })
	if !isChat || v.Lists == nil || len(v.Lists.Messages) == 0 {
		d.reviseInputs(e.Row, e.source, v)
	}
	if v.Lists != nil {
		d.reviseLists(e, v.Lists)
	}
}

// appendOnce appends the revised row, unless it has been written in that form.
func (d *Dataset) appendOnce(out []byte, e *entry) ([]byte, error) {
	key := fmt.Sprintf("%q", d.revision.Changes)
	if slices.Contains(d.written, key) {
		return out, nil
	}
	d.revision.Repeat, d.written = len(d.written) > 0, append(d.written, key)
	out, err := e.chunk.Append(out, e.index, &d.revision)
	if err != nil {
		return nil, invalid.Mark(err)
	}
	return out, nil
}

// Perturb writes each row's distinct variants under all the tests, which are those that a run makes.
func (d *Dataset) Perturb(ctx context.Context, out io.Writer, tests []*suite.Test) error {
	cells := map[*suite.Test]int{}
	for _, t := range tests {
		if name, reads := variant.CellColumn(t); reads {
			if err := d.input.Source.Require(name); err != nil {
				return invalid.Mark(fmt.Errorf("%s: %w", t.Place, err))
			}
			cells[t], d.further = len(d.further), append(d.further, table.Column{Name: name})
		}
	}
	makers, err := d.makers(ctx, tests)
	if err != nil {
		return invalid.Mark(err)
	}
	rules := d.suite.NewEvaluator()
	return d.write(ctx, out, func(entries []*entry) (revised []byte, err error) {
		d.scratch.Reset()
		variants := map[*entry][]variant.Variant{}
		for i, maker := range makers {
			picked, sources, err := pick(ctx, rules, tests[i], entries)
			if err != nil {
				return nil, invalid.Mark(err)
			}
			if cell, reads := cells[tests[i]]; reads {
				for j, e := range picked {
					sources[j].Cell = d.cells(e.Row)[cell]
				}
			}
			for j, v := range maker.Make(ctx, sources, &d.scratch) {
				e := picked[j/maker.Count()]
				variants[e] = append(variants[e], v)
			}
		}
		for _, e := range entries {
			if revised, err = d.appendPerturbed(revised, e, variants[e]); err != nil {
				return nil, err
			}
		}
		return revised, nil
	})
}

func (d *Dataset) appendPerturbed(out []byte, e *entry, variants []variant.Variant) (_ []byte, err error) {
	d.written = d.written[:0]
	for i := range variants {
		if err := variants[i].Err; err != nil {
			return nil, fmt.Errorf("%s: %w", e.Place(), err)
		}
		if d.revise(e, &variants[i]); len(d.revision.Changes) == 0 {
			continue
		}
		if out, err = d.appendOnce(out, e); err != nil {
			return nil, err
		}
	}
	if e.source == nil {
		d.passedOver.Add(1)
	}
	if len(d.written) > 0 || d.Changed {
		return out, nil
	}
	d.revise(e, nil)
	return d.appendOnce(out, e)
}

// pick returns the rows that have text and meet a test's where.
func pick(ctx context.Context, rules *suite.Evaluator, t *suite.Test, entries []*entry) (picked []*entry, sources []variant.Source, err error) {
	for _, e := range entries {
		if e.source == nil {
			continue
		}
		seen := suite.Case{Expected: e.item.Expected, Row: e.item.Row, Side: suite.Side{Inputs: e.item.Inputs, Lists: e.item.Lists, Answer: &sdk.Answer{}}}
		meets, finding := rules.Where(ctx, t, &seen)
		if finding.Verdict != suite.Pass {
			return nil, nil, fmt.Errorf("%s: %s: %s", e.Place(), t.Name, rules.Explain(ctx, t, &seen, finding).Message)
		}
		if meets {
			picked, sources = append(picked, e), append(sources, *e.source)
		}
	}
	return picked, sources, nil
}

func (d *Dataset) makers(ctx context.Context, tests []*suite.Test) (makers []*variant.Maker, err error) {
	names := sync.OnceValues(func() (map[string][]string, error) {
		found := variant.NameSet{}
		err := d.input.Each(ctx, d.columns(), 0, func(row *table.Row) error {
			e, err := d.read(row)
			if err == nil && e.source != nil {
				found.Add(*e.source)
			}
			return err
		})
		return found.Sorted(), err
	})
	structure := variant.Structure{Columns: arrange.Columns(d.layout)}
	structure.Others = sync.OnceValues(func() (*lists.Sample, error) {
		return variant.SamplePassages(ctx, d.input, structure.Columns[record.Passages])
	})
	for _, t := range tests {
		maker, err := variant.NewWithLists(t, d.suite.Seed, d.inputs, names, structure)
		if err != nil {
			return nil, err
		}
		makers = append(makers, maker)
	}
	return makers, nil
}
