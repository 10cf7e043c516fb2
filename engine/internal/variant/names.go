package variant

import (
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// NeedsNames reports whether a test takes entities or passages from the data, which needs a pass of its own.
func NeedsNames(t *suite.Test) bool {
	return slices.ContainsFunc(t.Steps, func(s suite.Step) bool {
		return lists.NeedsOthers(s.Perturbation, s.Params) ||
			slices.ContainsFunc(s.Perturbation.Params, func(p sdk.Param) bool { return lacksNames(s, p) })
	})
}

func lacksNames(s suite.Step, p sdk.Param) bool {
	return p.Kind == sdk.Names && len(s.Params.Names(p.Name)) == 0
}

// NameSet gathers labelled entities, by label.
type NameSet map[string]map[string]bool

// Add takes in those of one source.
func (found NameSet) Add(s Source) {
	for _, span := range s.Spans {
		if found[span.Label] == nil {
			found[strings.Clone(span.Label)] = map[string]bool{}
		}
		if name := s.Texts[0][span.Start:span.End]; !found[span.Label][name] {
			found[span.Label][strings.Clone(name)] = true
		}
	}
}

// Sorted returns them as Names does.
func (found NameSet) Sorted() map[string][]string {
	names := map[string][]string{}
	for label, set := range found {
		names[label] = slices.Sorted(maps.Keys(set))
	}
	return names
}
