package variant

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Structure says which lists the sources have.
type Structure struct {
	// Columns has each list's column, or "" if it has several.
	Columns map[string]string
	Others  lists.Others
}

// SamplePassages reads all the data, whatever the limit or shard, so that a row's result depends on neither.
func SamplePassages(ctx context.Context, input *table.Input, column string) (*lists.Sample, error) {
	sample := &lists.Sample{}
	return sample, input.Each(ctx, []table.Column{{Name: column}}, 0, func(values *table.Row) error {
		// A row whose passages cannot be read has none to give, and gets its error when it is run.
		var read record.Lists
		_ = read.ReadPassages(values.Values[0])
		for _, passage := range read.Passages {
			sample.Add(passage)
		}
		return nil
	})
}

func (s Structure) has(list string) bool {
	_, has := s.Columns[list]
	return has
}

func (s Structure) proposer(p sdk.Perturbation, params sdk.Params) (lists.Proposer, error) {
	if !s.has(p.List) {
		return nil, fmt.Errorf("it rearranges %[1]s, so it needs a suite that names their column with %[1]s = \"...\" under [data]", p.List)
	}
	return lists.New(p, params, s.Others)
}

// chooseTexts settles what perturbations of text change: the input columns, unless the test names
// others. A list goes by its own name or by its column's.
func (m *Maker) chooseTexts(inputs []string, structure Structure) error {
	named := m.test.Inputs
	if len(named) == 0 {
		named = inputs
	}
	valid := slices.Clone(inputs)
	for _, list := range slices.Sorted(maps.Keys(structure.Columns)) {
		if !slices.Contains(valid, list) {
			valid = append(valid, list)
		}
		if slices.Contains(named, structure.Columns[list]) || slices.Contains(m.test.Inputs, list) {
			m.lists = append(m.lists, list)
		}
	}
	for _, name := range named {
		if !slices.Contains(valid, name) && !slices.Contains(slices.Collect(maps.Values(structure.Columns)), name) {
			return fmt.Errorf("inputs names %q, which is not one of the input columns %q", name, valid)
		}
	}
	for column, name := range inputs {
		if slices.Contains(named, name) {
			m.columns = append(m.columns, column)
		}
	}
	if m.test.Given["turns"] != nil && !slices.Contains(m.lists, record.Messages) {
		return errors.New(`turns is for a test that perturbs a chat; name its column with messages = "..." under [data]`)
	}
	m.allTurns = m.test.Given["turns"] == "all"
	return nil
}

// textsOf returns the indexes of the texts of a source that perturbations of text change.
func (m *Maker) textsOf(s *Source) (chosen []int) {
	if s.Lists == nil {
		return m.columns
	}
	for i, slot := range arrange.Slots(s.inputs, s.Lists) {
		isEarlierTurn := slot.List == record.Messages && i > 0
		if slices.Contains(m.columns, i) || slices.Contains(m.lists, slot.List) && (m.allTurns || !isEarlierTurn) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}

// rearrange makes a step of the chain that changes a list. It returns the targets that are still there.
func (m *Maker) rearrange(s *step, variants []*Variant, targets []target) []target {
	for _, v := range variants {
		if v.Err != nil || v.Lists == nil {
			continue
		}
		own := v.source.Lists
		seed := digest.Mix(digest.Mix(s.key, v.source.Hash()), uint64(v.draw))
		in := lists.Input{Lists: v.Lists, Own: own.Passages, Next: len(own.Passages), Rand: sdk.NewRand(seed)}
		for _, earlier := range v.Steps {
			if earlier.Kind == arrange.Insert {
				in.Next = max(in.Next, earlier.From+1)
			}
		}
		v.Steps = append(v.Steps, m.pickSteps(s.propose(&in), s.prob, sdk.NewRand(digest.Mix(seed, 1)))...)
		v.Lists = arrange.Apply(own, v.inputs, v.source.Texts, v.Steps)
	}
	return slices.DeleteFunc(targets, target.isDropped)
}

func (t target) isDropped() bool {
	if t.Lists == nil {
		return false
	}
	// The texts end with those of the passages, and then those of the options.
	own := t.source.Lists
	passage := t.column - (len(t.Texts) - len(own.Options) - len(own.Passages))
	return 0 <= passage && passage < len(own.Passages) && arrange.Place(t.Lists.Passages, passage) < 0
}

// pickSteps takes the first steps: they are drawn at random already, and so a sweep's levels nest.
func (m *Maker) pickSteps(steps []arrange.Step, prob float64, random sdk.Rand) []arrange.Step {
	count := min(int(prob*float64(len(steps))+random.Float64()), len(steps))
	if m.test.MaxEdits > 0 {
		count = min(count, m.test.MaxEdits)
	}
	return steps[:count]
}
