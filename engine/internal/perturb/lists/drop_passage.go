package lists

import (
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// maxPassages is how many one step may add or drop.
const maxPassages = 100

func placeParams(verb string) []sdk.Param {
	return []sdk.Param{
		{Name: "passages", Kind: sdk.Int, Default: 1, Doc: "How many are " + verb + "."},
		{Name: "position", Kind: sdk.String, Default: "any", Choices: []string{"any", "first", "last"}, Doc: "Where they are " + verb + "."},
	}
}

// placing reads those parameters. place picks one of so many places.
func placing(params sdk.Params) (count int, place func(places int, random *sdk.Rand) int, err error) {
	if count = params.Int("passages"); count < 1 || count > maxPassages {
		return 0, nil, fmt.Errorf("passages must be from 1 to %d, not %d", maxPassages, count)
	}
	position := params.String("position")
	return count, func(places int, random *sdk.Rand) int {
		switch position {
		case "first":
			return 0
		case "last":
			return places - 1
		}
		return random.IntN(places)
	}, nil
}

func dropPassage() perturbation {
	return perturbation{sdk.Perturbation{
		Name: "drop_passage", List: record.Passages, Doc: "Leaves out a passage, which may be the one with the answer.",
		ChangesMeaning: true, Params: placeParams("dropped"),
	}, func(params sdk.Params, _ Others) (Proposer, error) {
		count, place, err := placing(params)
		return func(in *Input) (steps []arrange.Step) {
			for left := slices.Clone(in.Passages); len(left) > 0 && len(steps) < count; {
				i := place(len(left), &in.Rand)
				steps = append(steps, arrange.Step{List: record.Passages, Kind: arrange.Drop, Entry: record.Entry{From: left[i].From}})
				left = slices.Delete(left, i, i+1)
			}
			return steps
		}, err
	}}
}
