package lists

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func reformatOptions() perturbation {
	return perturbation{sdk.Perturbation{
		Name: "reformat_options", List: record.Options, Doc: "Writes the options with other labels and separators, as in (b) or 2).",
	}, fixed(func(in *Input) (steps []arrange.Step) {
		vary := func(kind, now string, choices ...string) {
			if text := choices[in.IntN(len(choices))]; text != now {
				steps = append(steps, arrange.Step{List: record.Options, Kind: kind, Entry: record.Entry{Text: text}})
			}
		}
		for len(steps) == 0 {
			vary(arrange.Labels, in.Labels, labelsFor(in.Lists)...)
			vary(arrange.Pattern, in.Pattern, "A. ", "A) ", "(A) ", "A: ", "[A] ")
			vary(arrange.Separator, in.Separator, "\n", "\n\n", "; ", " | ")
		}
		return steps
	})}
}

// labelsFor leaves out a kind of label that an option's text could be taken for: among the options 2, 3
// and 5, the reply "2" must not name two of them.
func labelsFor(lists *record.Lists) []string {
	if refersToLabels(lists.Options) {
		return []string{lists.Labels}
	}
	return slices.DeleteFunc([]string{"A", "a", "1", "I"}, func(kind string) bool {
		other := *lists
		other.Labels = kind
		for place := range lists.Options {
			label := other.Label(place)
			if slices.ContainsFunc(lists.Options, func(e record.Entry) bool { return e.Text == label }) {
				return kind != lists.Labels
			}
		}
		return false
	})
}
