// Package variant turns what perturbations propose into changed inputs: it picks sites, applies them,
// runs chains and draws distinct variants.
package variant

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// Source is a row's input: its texts, with the labelled spans of the first, or its recording.
type Source struct {
	Texts []string
	Spans []sdk.Entity
	Audio *sdk.Audio
	// Cell is the row's value in the test's CellColumn.
	Cell any
	// Lists, if set, have their texts in Texts too, after those of so many input columns.
	Lists  *record.Lists
	inputs int
	// Setting and item, if set, hold further texts, which a swap of groups must leave true.
	Setting *Setting
	item    *task.Item
}

// Variant is one draw for a source. Unless it is Changed, it equals the source.
type Variant struct {
	Source
	// Changes has, for each text, the edits on the source's.
	Changes []edit.Change
	// Steps rearrange the source's lists.
	Steps   []arrange.Step
	Changed bool
	// Twin is the number of an earlier variant that this one repeats, where no further distinct one
	// was found, and otherwise -1.
	Twin int
	Err  error
	// Group is the one that was swapped in, if any, and Swap has the words that this changed.
	Group string
	Swap  *task.Swap

	source    *Source
	draw      int
	protected [][]sdk.Entity
	swap      *swap
}

// Maker makes the variants of one test. It is safe for concurrent use, each goroutine with its own Scratch.
type Maker struct {
	test    *suite.Test
	steps   []step
	columns []int
	groups  []string
	// lists are those whose texts change, and allTurns says that of a chat those are not the last alone.
	lists    []string
	allTurns bool
}

type step struct {
	name    string
	perturb sdk.Perturber
	// propose stands in the place of perturb, for a step that rearranges a list.
	propose lists.Proposer
	audio   bool
	grouped bool
	// readsCell says that its input has the source's Cell.
	readsCell bool
	prob      float64
	key       uint64
}

// Names returns the labelled entities of the whole data, sorted, by label.
type Names func() (map[string][]string, error)

// New sets up a test's perturbations for sources whose texts are the named input columns. It calls
// names only for a perturbation that needs them.
func New(test *suite.Test, seed int64, inputs []string, names Names) (*Maker, error) {
	return NewWithLists(test, seed, inputs, names, Structure{})
}

// NewWithLists is New for sources that may have lists.
func NewWithLists(test *suite.Test, seed int64, inputs []string, names Names, structure Structure) (*Maker, error) {
	m := &Maker{test: test}
	if err := m.chooseTexts(inputs, structure); err != nil {
		return nil, fmt.Errorf("%s: %w", test.Place, err)
	}
	for index, s := range test.Steps {
		made := step{name: s.Perturbation.Name, audio: s.Perturbation.Audio, prob: Prob(test, s), key: stepKey(seed, index, s)}
		params, err := withNames(s, names)
		if made.readsCell = s.Perturbation.ColumnParam != ""; made.readsCell && err == nil {
			err = m.checkCellStep(index)
		}
		switch {
		case err != nil:
		case s.Perturbation.List != "":
			made.propose, err = structure.proposer(s.Perturbation, params)
		default:
			if made.perturb, err = s.Perturbation.New(params); err == nil {
				err = m.takeGroups(&made, s.Perturbation, params)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", test.Place, s.Perturbation.Name, err)
		}
		m.steps = append(m.steps, made)
	}
	return m, nil
}

// Prob returns the share of sites that a step of a test changes.
func Prob(test *suite.Test, s suite.Step) float64 {
	switch {
	case test.Prob != nil:
		return *test.Prob
	case s.Perturbation.DefaultProb > 0:
		return s.Perturbation.DefaultProb
	}
	return 1
}

func withNames(s suite.Step, names Names) (sdk.Params, error) {
	params := sdk.Params{}
	maps.Copy(params, s.Params)
	for _, p := range s.Perturbation.Params {
		if lacksNames(s, p) {
			found, err := names()
			if err != nil {
				return nil, err
			}
			params[p.Name] = found
		}
	}
	return params, nil
}

func stepKey(seed int64, index int, s suite.Step) uint64 {
	given := givenParams(s)
	delete(given, s.Swept)
	return digest.Value(digest.Mix(digest.Text(uint64(seed), s.Perturbation.Name), uint64(index)), given)
}

// ParamsHash is equal for steps whose parameters mean the same.
func ParamsHash(s suite.Step) uint64 { return digest.Value(0, givenParams(s)) }

// givenParams leaves out parameters at their defaults, so that a parameter added later changes no result.
func givenParams(s suite.Step) map[string]any {
	given := map[string]any{}
	for _, p := range s.Perturbation.Params {
		usual, _ := abi.Conform(p.Kind, p.Default)
		if value := s.Params[p.Name]; value != nil && digest.Value(0, value) != digest.Value(0, usual) {
			given[p.Name] = value
		}
	}
	return given
}

// SwapsGroups reports whether a step does.
func (m *Maker) SwapsGroups() bool { return len(m.groups) > 0 }

// Count is the number of variants that Make returns for each source.
func (m *Maker) Count() int { return max(m.test.Count, 1) * max(len(m.groups), 1) }

// Make returns Count variants for each source in turn. Their slices are valid until scratch is reset.
func (m *Maker) Make(ctx context.Context, sources []Source, scratch *Scratch) []Variant {
	count := m.Count()
	variants := scratch.variants.take(len(sources) * count)
	pending := scratch.pending[:0]
	clear(variants)
	for i := range sources {
		for draw := range count {
			v := &variants[i*count+draw]
			v.source, v.draw = &sources[i], draw
			pending = append(pending, v)
		}
	}
	scratch.pending = pending
	m.draw(ctx, pending, scratch)
	if count > 1 {
		m.replaceTwins(ctx, variants, scratch)
	}
	return variants
}

// replaceTwins draws again for variants that repeat an earlier one. A draw that changed nothing
// stands, because to draw again would change more than prob says.
func (m *Maker) replaceTwins(ctx context.Context, variants []Variant, scratch *Scratch) {
	count := m.Count()
	type search struct {
		variants []Variant
		seen     map[uint64]int
		twins    []int
		next     int
	}
	var open []*search
	for own := range slices.Chunk(variants, count) {
		s := &search{variants: own, seen: make(map[uint64]int, count), next: count}
		for number := range own {
			if v := &own[number]; v.Changed {
				hash := digest.Text(v.Hash(), v.Group)
				if first, ok := s.seen[hash]; ok {
					v.Twin, s.twins = first, append(s.twins, number)
				} else {
					s.seen[hash] = number
				}
			}
		}
		open = append(open, s)
	}
	// Enough draws to find the last of count equally likely variants nearly always.
	lastDraw := 8*count + 16
	for ctx.Err() == nil {
		open = slices.DeleteFunc(open, func(s *search) bool { return len(s.twins) == 0 || s.next >= lastDraw })
		if len(open) == 0 {
			return
		}
		var drawn []*Variant
		for _, s := range open {
			for _, twin := range s.twins {
				drawn = append(drawn, &Variant{source: s.variants[0].source, draw: m.redraw(s.next, twin)})
				s.next++
			}
		}
		m.draw(ctx, drawn, scratch)
		for _, s := range open {
			own := drawn[:len(s.twins)]
			drawn = drawn[len(own):]
			for _, v := range own {
				hash := digest.Text(v.Hash(), v.Group)
				if _, repeated := s.seen[hash]; v.Err != nil || v.Changed && !repeated {
					if at := slices.IndexFunc(s.twins, func(twin int) bool { return s.variants[twin].Group == v.Group }); at >= 0 {
						s.seen[hash], s.variants[s.twins[at]] = s.twins[at], *v
						s.twins = slices.Delete(s.twins, at, at+1)
					}
				}
			}
		}
	}
}

// Hash is equal for equal inputs.
func (s *Source) Hash() (hash uint64) {
	if s.Audio != nil {
		return digest.Audio(0, s.Audio)
	}
	texts := s.Texts
	if s.Lists != nil {
		texts = texts[:s.inputs]
	}
	for _, text := range texts {
		hash = digest.Text(hash, text)
	}
	return arrange.Hash(hash, s.Lists)
}
