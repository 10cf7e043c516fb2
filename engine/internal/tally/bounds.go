package tally

import (
	"math"
	"strconv"

	"github.com/jostle/jostle/engine/internal/metric"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// bounds has the figures of a threshold. Those of a min_pass_rate are in the result already.
func bounds(plan *Plan, totals suite.Totals) (all []report.Bound) {
	if plan.Header.MinPassRate != nil {
		return nil
	}
	for _, b := range suite.Bounds(plan.Gate, totals) {
		all = append(all, report.Bound{Name: b.Name, Value: b.Value, Operator: b.Operator, Against: b.Against, Limit: b.Limit})
	}
	return all
}

// figure writes a number with four digits, or with as many more as tell it from the limits of a test's gate.
func figure(value float64, result *report.Test) string {
	decimals := 0
	if size := math.Abs(value); size > 0 && size < 1000 {
		decimals = 3 - int(math.Floor(math.Log10(size)))
	}
	if result.MinPassRate != nil {
		decimals = metric.Decimals(value, *result.MinPassRate, decimals)
	}
	for _, b := range result.Bounds {
		decimals = metric.Decimals(value, b.Limit, decimals)
	}
	return strconv.FormatFloat(metric.Round(value, decimals), 'f', -1, 64)
}
