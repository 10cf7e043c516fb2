package tally

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// gap is how far apart the slices of one column lie in one figure.
type gap struct {
	lowest, highest *report.Slice
	low, high       float64
}

func sliceFigure(s *report.Slice, name string) (float64, bool) {
	if name != "pass_rate" {
		value, has := s.Metrics[name]
		return value, has
	}
	if s.PassRate == nil {
		return 0, false
	}
	return *s.PassRate, true
}

// widestGap looks at each column in turn. There is none unless every column has two slices with the figure.
func widestGap(all []report.Slice, columns []string, name string) (widest gap, found bool) {
	for _, column := range columns {
		var own gap
		count := 0
		for i := range all {
			value, has := sliceFigure(&all[i], name)
			if !has || all[i].Column != column {
				continue
			}
			if count++; count == 1 || value < own.low {
				own.lowest, own.low = &all[i], value
			}
			if count == 1 || value > own.high {
				own.highest, own.high = &all[i], value
			}
		}
		if count < 2 {
			return gap{}, false
		}
		if !found || own.high-own.low > widest.high-widest.low {
			widest, found = own, true
		}
	}
	return widest, found
}

// gapName is what a threshold calls the gap in a figure.
func gapName(figure string) string { return strings.TrimSuffix("gap."+figure, ".pass_rate") }

// gaps returns those that the threshold uses, by their figures, and puts them among the result's totals.
func gaps(plan *Plan, result *report.Test) map[string]float64 {
	found := map[string]float64{}
	for _, name := range plan.Gate.Gaps {
		if g, ok := widestGap(result.Slices, plan.By, name); ok {
			if result.Totals == nil {
				result.Totals = report.Metrics{}
			}
			found[name], result.Totals[gapName(name)] = g.high-g.low, g.high-g.low
		}
	}
	return found
}

// gapEnds names the slices at the ends of each gap that the threshold uses, or else of that between swapped groups.
func gapEnds(plan *Plan, result *report.Test) (ends string) {
	names, columns := plan.Gate.Gaps, plan.By
	if len(names) == 0 && slices.Contains(columns, report.SwappedIn) {
		names, columns = []string{"pass_rate"}, []string{report.SwappedIn}
	}
	for _, name := range names {
		if g, ok := widestGap(result.Slices, columns, name); ok && g.low < g.high {
			ends += fmt.Sprintf("; %s is lowest for %s = %s (%s) and highest for %s (%s)",
				name, g.lowest.Column, g.lowest.Value, figure(g.low, result), g.highest.Value, figure(g.high, result))
		}
	}
	return ends
}
