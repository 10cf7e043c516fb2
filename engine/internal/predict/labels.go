package predict

import (
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// relabel gives an answer the data's names for the model's labels. The answer's maps and slices are
// shared with the memory, so it replaces them.
func relabel(a *sdk.Answer, labels map[string]string) {
	if len(labels) == 0 || a.Err != nil {
		return
	}
	switch a.Output.(type) {
	case string, int, float64, bool:
		// Any reasoning and fence stay round the label, for rules about them.
		whole := record.Written(a.Output)
		answer, reached := record.FinalAnswer(whole)
		if label, ok := lookUp(labels, answer); ok && reached {
			at := strings.LastIndex(whole, answer)
			a.Output = whole[:at] + label + whole[at+len(answer):]
		}
	}
	if a.Scores != nil {
		scores := make(map[string]float64, len(a.Scores))
		// In a fixed order, since several labels may add up to one.
		for _, name := range slices.Sorted(maps.Keys(a.Scores)) {
			label, _ := lookUp(labels, name)
			scores[label] += a.Scores[name]
		}
		a.Scores = scores
	}
	a.Entities, a.Alternatives = slices.Clone(a.Entities), slices.Clone(a.Alternatives)
	for i := range a.Entities {
		a.Entities[i].Label, _ = lookUp(labels, a.Entities[i].Label)
	}
	for i := range a.Alternatives {
		relabel(&a.Alternatives[i], labels)
	}
}

// lookUp takes any spelling of a label. It returns the name itself where the map lacks it.
func lookUp(labels map[string]string, name string) (string, bool) {
	if label, ok := labels[name]; ok {
		return label, true
	}
	bare, _, _ := record.Label(name)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if same, _, _ := record.Label(key); same == bare {
			return labels[key], true
		}
	}
	return name, false
}
