package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/record"
)

// All the variants of a row are in memory at once, so their size together is limited. The edits of a
// text take several times its own room.
const (
	maxVariantTextBytes = 128 << 20
	maxVariantFileBytes = 4 << 30
)

// maxRowMistakes is how many wrong rows the check before a run lists.
const maxRowMistakes = 20

// row is a row of the data with the item that it makes.
type row struct {
	*table.Row
	item task.Item
}

// read makes an item of a row's values, in the memory that r already has. An error means that the data is wrong.
func (p *Plan) read(r *row, values *table.Row) error {
	item := &r.item
	r.Row, *item = values, task.Item{Item: record.Item{Inputs: item.Inputs, Extra: item.Extra}}
	err := p.Layout.Read(values.Values, &item.Item)
	if err == nil {
		err = p.Scorer.Expect(item)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", values.Place(), err)
	}
	if item.Recorded && item.Answer.Err == nil {
		item.Answer.Err = p.Scorer.Read(item)
	}
	if len(p.forModels) > 0 {
		item.Columns = make(map[string]any, len(p.forModels))
		for name, column := range p.forModels {
			item.Columns[name] = values.Values[column]
		}
	}
	return nil
}

// load makes a row ready for the model, unless its variants would be too large.
func (p *Plan) load(r *row) (err error) {
	var size, limit int64 = 0, maxVariantTextBytes
	for _, text := range r.item.Texts() {
		size += int64(len(text))
	}
	if p.files != nil && p.DryRun {
		r.item.StandIn()
		return nil
	}
	if p.files != nil {
		limit = maxVariantFileBytes
		if size, err = p.files.Load(&r.item); err != nil {
			return fmt.Errorf("%s: %w", r.Place(), err)
		}
	}
	if size *= int64(p.variants); size > limit {
		return fmt.Errorf("%s: the %d variants of this row would take %d MiB, and the limit is %d MiB; lower count, or run fewer tests at once with --only",
			r.Place(), p.variants, size>>20, limit>>20)
	}
	return nil
}

// content hashes what makes a row the same row in another run, whichever further columns the tests
// read. A policy that names nothing but its output has only that to go by.
func (p *Plan) content(r *row, hash uint64) uint64 {
	l := p.Layout
	hasInputs := len(l.Inputs) > 0 && !l.InputsForJudge
	if hasInputs {
		for _, text := range r.item.Inputs {
			hash = digest.Text(hash, text)
		}
	}
	hash = arrange.Hash(hash, r.item.Lists)
	switch {
	case l.Flags != nil:
		return digest.Value(hash, r.item.Expected)
	case l.Expected != absent:
		return digest.Value(hash, r.Values[l.Expected])
	case hasInputs:
		return hash
	case l.ID != absent:
		return digest.Value(hash, r.Values[l.ID])
	case l.Output != absent:
		return digest.Value(hash, r.Values[l.Output])
	}
	return digest.Value(hash, nil)
}

// collectNames reads all the data, whatever the limit or shard, so that a row's result depends on neither.
func (p *Plan) collectNames(ctx context.Context, input *table.Input) (map[string][]string, error) {
	var r row
	found := variant.NameSet{}
	err := input.Each(ctx, p.columns, 0, func(values *table.Row) error {
		err := p.read(&r, values)
		found.Add(variant.SourceOf(&r.item))
		return err
	})
	return found.Sorted(), err
}

// checkRows finds every wrong row and file before the first call.
func (p *Plan) checkRows(ctx context.Context, input *table.Input) error {
	var r row
	var mistakes []error
	err := input.Each(ctx, p.columns, p.Limit, func(values *table.Row) error {
		wrong := p.read(&r, values)
		if wrong == nil && p.files != nil && p.inShard(r.Number) {
			if wrong = cmp.Or(r.item.Answer.Err, p.files.Check(&r.item)); wrong != nil {
				wrong = fmt.Errorf("%s: %w", r.Place(), wrong)
			}
		}
		if wrong != nil && len(mistakes) == maxRowMistakes {
			return errors.New("further rows are wrong too")
		}
		if wrong != nil {
			mistakes = append(mistakes, wrong)
		}
		return nil
	})
	return errors.Join(append(mistakes, err)...)
}
