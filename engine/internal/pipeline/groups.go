package pipeline

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/report"
)

// addGroups counts a row's variants by the group that each swapped in, once their outcomes are known.
func (c *counter) addGroups(r *row, t *test, trials []trial, totals *tally.Slices) {
	byGroup := map[string]tally.Counts{}
	for i := range trials {
		tried := &trials[i]
		if tried.variant == nil || tried.variant.Group == "" {
			continue
		}
		name := tried.variant.Group
		counts := byGroup[name]
		at := slices.IndexFunc(c.outcomes, func(o outcome) bool { return o.test == t && o.number == i })
		switch {
		case at < 0 && tried.unchanged():
			counts.Unchanged++
		case at < 0:
		case c.outcomes[at].verdict == report.Pass:
			counts.Passed++
		case c.outcomes[at].verdict == report.Fail:
			counts.Failed++
		default:
			counts.Errors++
		}
		byGroup[name] = counts
		if group := totals.Group(name); group != nil {
			group.Metrics.Add(r.Number, &tried.item)
		}
	}
	for name, counts := range byGroup {
		if group := totals.Group(name); group != nil {
			group.AddRow(counts)
		}
	}
}
