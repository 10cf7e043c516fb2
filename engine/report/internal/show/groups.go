package show

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// maxGroups is the most slices that a line lists for a test that compares groups.
const maxGroups = 12

// ComparesGroups reports whether a test swaps in groups or gates a gap, so that its slices are its result.
func ComparesGroups(t *report.Test) bool {
	for name := range t.Totals {
		if name == "gap" || strings.HasPrefix(name, "gap.") {
			return true
		}
	}
	return slices.ContainsFunc(t.Slices, func(s report.Slice) bool { return s.Column == report.SwappedIn })
}
