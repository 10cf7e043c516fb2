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
	return nil
}

func (f *filter) columns() (columns []table.Column) {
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

// sourceOf reads a row's input into texts. It reports false for a row that has none.
func (f *filter) sourceOf(row *table.Row, texts []string) (_ variant.Source, ok bool, err error) {
	for i := range texts {
		if texts[i], ok = record.Text(row.Values[i]); !ok {
			return variant.Source{}, false, nil
		}
	}
	switch {
	case f.entities != "":
	case f.slots != "":
		return variant.Source{Texts: texts, Spans: slotSpans(row, texts[0])}, true, nil
	default:
		return variant.Source{Texts: texts}, true, nil
	}
	item := record.Item{Inputs: texts, Expected: row.Values[len(texts)]}
	item.Tokens, _ = row.Values[0].([]any)
	if err := record.TaskNamed("ner").Expect(&item); err != nil {
		cause := strings.Replace(err.Error(), "the expected column", fmt.Sprintf("the column %q", f.entities), 1)
		return variant.Source{}, false, &table.Error{File: row.File, Line: row.Line, Message: cause}
	}
	return variant.Source{Texts: texts, Spans: item.Spans}, true, nil
}

// collectNames returns the labelled entities of the whole file, sorted, by label.
func (f *filter) collectNames(ctx context.Context, input *table.Input) (map[string][]string, error) {
	if f.entities == "" && f.slots == "" {
		return nil, errors.New("it needs labelled entities: give it a CoNLL file, or name their column with --entities")
	}
	found, texts := variant.NameSet{}, make([]string, len(f.inputs))
	err := input.Each(ctx, f.columns(), 0, func(row *table.Row) error {
		source, _, err := f.sourceOf(row, texts)
		found.Add(source)
		return err
	})
	return found.Sorted(), err
}
