// Package lists holds the perturbations that rearrange passages and options.
package lists

import (
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Input is what a proposal may depend on.
type Input struct {
	// Lists are as the chain's earlier steps have left them.
	*record.Lists
	// Own are the passages of the row as it stands, and Next is the first From that no item has had.
	Own  []record.Entry
	Next int
	sdk.Rand
}

// Proposer returns steps, of which the engine applies the share prob, in their order.
type Proposer func(*Input) []arrange.Step

// Others returns passages of the whole data, which takes a pass of its own.
type Others func() (*Sample, error)

type perturbation struct {
	sdk.Perturbation
	new func(sdk.Params, Others) (Proposer, error)
}

func all() []perturbation {
	return []perturbation{addDistractor(), dropPassage(), reformatOptions(), shuffleOptions(), shufflePassages()}
}

// All returns the perturbations, sorted by name.
func All() (described []sdk.Perturbation) {
	for _, p := range all() {
		p.New = func(sdk.Params) (sdk.Perturber, error) {
			return nil, fmt.Errorf("it rearranges %s, and changes no text", p.List)
		}
		described = append(described, p.Perturbation)
	}
	return described
}

// New sets up a perturbation that has a List.
func New(p sdk.Perturbation, params sdk.Params, others Others) (Proposer, error) {
	known := all()
	i := slices.IndexFunc(known, func(k perturbation) bool { return k.Name == p.Name && k.List == p.List })
	if i < 0 {
		return nil, fmt.Errorf("only built-in perturbations can rearrange %s; leave List empty", p.List)
	}
	return known[i].new(params, others)
}

func fixed(propose Proposer) func(sdk.Params, Others) (Proposer, error) {
	return func(sdk.Params, Others) (Proposer, error) { return propose, nil }
}
