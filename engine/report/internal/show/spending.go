package show

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

func helperCalls(r *report.Report, separator string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(r.Helpers)) {
		if text := calls(r.Helpers[name], Name(name)+" call"); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, separator)
}

// spending sums the tokens and the cost of all the models.
func spending(r *report.Report) string {
	var sum report.Model
	whole := true
	for _, m := range append(slices.Collect(maps.Values(r.Helpers)), r.Model, r.Judge) {
		if sum.Add(m); m != nil && (m.Unmetered > 0 || m.Usage != nil && m.Cost == nil) {
			whole = false
		}
	}
	if sum.Usage == nil {
		return ""
	}
	tokens := Count(sum.Usage.InputTokens) + " tokens in, " + Count(sum.Usage.OutputTokens) + " out"
	switch {
	case sum.Cost == nil:
		return tokens
	case whole:
		return Join(tokens, "cost "+Money(*sum.Cost))
	}
	return Join(tokens, "cost at least "+Money(*sum.Cost))
}

// Money writes a cost with two decimals, or with two digits where it is small. A price names no currency.
func Money(cost float64) string {
	decimals := 2
	if cost > 0 {
		decimals = max(decimals, 1-int(math.Floor(math.Log10(cost))))
	}
	return fmt.Sprintf("%.*f", decimals, cost)
}
