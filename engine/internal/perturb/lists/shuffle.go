package lists

import (
	"regexp"
	"slices"
	"sync"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func shufflePassages() perturbation {
	return perturbation{sdk.Perturbation{
		Name: "shuffle_passages", List: record.Passages, Doc: "Puts the passages in another order.",
	}, fixed(func(in *Input) []arrange.Step { return shuffle(record.Passages, in.Passages, &in.Rand) })}
}

var (
	// pointsBack matches an option such as "None of the above", and namesLabels one such as "Both A and C".
	pointsBack = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(all|none|both|neither|any|either)( of)?( the)? (above|preceding|foregoing|previous)\b`)
	})
	namesLabels = sync.OnceValue(func() *regexp.Regexp {
		const label = `(\(?[A-Ea-e]\)?)`
		return regexp.MustCompile(`^(?i:both |neither |either |only |options? |answers? |choices? )*` +
			label + `((,|,? (and|or|nor|&)) ` + label + `)+(?i: only| are (correct|true))?\.?$`)
	})
)

// refersToLabels reports whether an option would mean something else once the labels have changed.
func refersToLabels(options []record.Entry) bool {
	return slices.ContainsFunc(options, func(e record.Entry) bool { return namesLabels().MatchString(e.Text) })
}

func shuffleOptions() perturbation {
	return perturbation{sdk.Perturbation{
		Name: "shuffle_options", List: record.Options, Doc: "Puts the options in another order, and moves the expected answer along.",
	}, fixed(func(in *Input) []arrange.Step {
		free := in.Options
		if refersToLabels(free) {
			return nil
		}
		if i := slices.IndexFunc(free, func(e record.Entry) bool { return pointsBack().MatchString(e.Text) }); i >= 0 {
			free = free[:i]
		}
		return shuffle(record.Options, free, &in.Rand)
	})}
}

// shuffle draws any order but the given one, and returns the moves that lead to it. They fill the
// places from the end, so that one move alone can put any item last or take the first away.
func shuffle(list string, entries []record.Entry, random *sdk.Rand) (steps []arrange.Step) {
	for len(entries) > 1 && len(steps) == 0 {
		left := slices.Clone(entries)
		for place := len(left) - 1; place > 0; place-- {
			i := random.IntN(place + 1)
			if i != place {
				steps = append(steps, arrange.Step{List: list, Kind: arrange.Move, Entry: record.Entry{From: left[i].From}, To: place})
			}
			left = slices.Delete(left, i, i+1)
		}
	}
	return steps
}
