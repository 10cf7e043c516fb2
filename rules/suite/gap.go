package suite

import (
	"errors"
	"slices"

	"github.com/jostle/jostle/rules/internal/expression"
)

// Grouped reports whether the test has results by the groups that a perturbation swaps in. A search has
// none: it keeps one case of a row, so the groups are not tried on the same rows.
func (t *Test) Grouped() bool {
	return t.Search == 0 && slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Perturbation.Groups != nil })
}

// gap resolves gap, which is that of pass_rate, and gap.METRIC.
func (s gateScope) gap(path []string) (v expression.Variable, used int, err error) {
	name := "pass_rate"
	if used = min(len(path), 2); used == 2 {
		name = path[1]
	}
	switch {
	case name != "pass_rate" && slices.Contains(totalNames(), name):
		return v, 0, errors.New("a gap is in pass_rate or in a metric, as in gap.accuracy")
	case name != "pass_rate" && s.knownTask && !slices.Contains(s.metrics, name):
		return v, 0, s.unknownName(name)
	case !s.totalsOnly && !s.sliced && !s.test.Grouped():
		return v, 0, errors.New("a gap lies between groups: give the test by, or a swap such as swap_names without search")
	}
	add(&s.test.names.used, name)
	if !slices.Contains(s.test.Gaps, name) {
		s.test.Gaps = append(s.test.Gaps, name)
	}
	return onTotals(name, func(t *Totals) float64 { return metric(t.Gaps, name) }), used, nil
}
