package filter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// usualInputs lists the sets of input columns that the tasks know, pairs first.
func usualInputs() (sets [][]string) {
	for _, task := range []string{"classification", "generation", "ner", "summarization", "nlu"} {
		sets = append(sets, record.TaskNamed(task).Inputs...)
	}
	return sets
}

func (f *filter) findColumns(source *table.Source) error {
	f.format, f.inputs, f.entities = source.Format(), f.Table.Data.Input, f.Table.Data.Expected
	for i, name := range f.inputs {
		if slices.Contains(f.inputs[:i], name) || name == record.Whole {
			return fmt.Errorf("--input %s: name each column to change, once", name)
		}
		if err := source.Require(name); err != nil {
			return err
		}
	}
	if len(f.inputs) == 0 {
		if f.inputs = record.GuessInputs(usualInputs(), source.Columns(), source.Has); f.inputs == nil {
			return fmt.Errorf(`%w; say which to change with --input, or pass --format text to change whole lines`, source.Require("text"))
		}
	}
	if f.entities == "" {
		usual := []string{"entities", "spans", "ner_tags"}
		if f.inputs[0] == "tokens" || f.inputs[0] == "words" {
			usual = append(usual, "tags", "labels")
		}
		if i := slices.IndexFunc(usual, source.Has); i >= 0 {
			f.entities = usual[i]
		}
	} else if err := source.Require(f.entities); err != nil {
		return err
	}
	if name, reads := variant.CellColumn(f.Test); reads {
		if err := source.Require(name); err != nil {
			return err
		}
		f.further = []table.Column{{Name: name}}
		f.cell = len(f.columns()) - 1
	}
	f.slots = slotColumn(source, append([]string{f.entities}, f.inputs...))
	if f.format == table.CoNLL && (len(f.inputs) > 1 || !strings.EqualFold(f.inputs[0], "text")) {
		return errors.New("--input: a CoNLL file has only its text to change")
	}
	f.changesLines = f.format == table.PlainText && slices.Equal(f.inputs, source.Columns()) && f.entities == ""
	f.readsSpans = f.format == table.CoNLL && f.entities == "entities" && f.further == nil
	return nil
}

func (f *filter) columns() (columns []table.Column) {
	if f.readsSpans {
		return table.SpanColumns()
	}
	for _, name := range f.inputs {
		columns = append(columns, table.Column{Name: name})
	}
	if f.entities != "" {
		columns = append(columns, table.Column{Name: f.entities})
	}
	if columns = append(columns, f.further...); f.slots != "" {
		columns = append(columns, table.Column{Name: f.slots})
	}
	return columns
}

// readSource fills in a source from a row, with texts for its inputs. It reports false for a row that has none.
func (f *filter) readSource(source *variant.Source, row *table.Row, texts []string) (ok bool, err error) {
	for i := range texts {
		if texts[i], ok = row.Values[i].(string); ok {
			continue
		}
		if texts[i], ok = record.Text(row.Values[i]); !ok {
			return false, nil
		}
	}
	source.Texts, source.Spans = texts, nil
	switch {
	case f.entities != "":
		source.Spans, err = f.readEntities(row, texts)
	case f.slots != "":
		source.Spans = slotSpans(row, texts[0])
	}
	return err == nil, err
}

func (f *filter) readEntities(row *table.Row, texts []string) ([]sdk.Entity, error) {
	if spans, areRead := row.Values[len(texts)].([]sdk.Entity); areRead && f.readsSpans {
		return spans, nil
	}
	item := record.Item{Inputs: texts, Expected: row.Values[len(texts)]}
	item.Tokens, _ = row.Values[0].([]any)
	if err := record.TaskNamed("ner").Expect(&item); err != nil {
		cause := strings.Replace(err.Error(), "the expected column", fmt.Sprintf("the column %q", f.entities), 1)
		return nil, &table.Error{File: row.File, Line: row.Line, Message: cause}
	}
	return item.Spans, nil
}

// collectNames returns the labelled entities of the whole file, sorted, by label.
func (f *filter) collectNames(ctx context.Context, input *table.Input) (map[string][]string, error) {
	if f.entities == "" && f.slots == "" {
		return nil, errors.New("it needs labelled entities: give it a CoNLL file, or name their column with --entities")
	}
	found, texts := variant.NameSet{}, make([]string, len(f.inputs))
	err := input.EachBorrowed(ctx, f.columns(), func(row *table.Row) error {
		var source variant.Source
		_, err := f.readSource(&source, row, texts)
		found.Add(source)
		return err
	})
	return found.Sorted(), err
}
