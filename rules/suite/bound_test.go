package suite_test

import (
	"slices"
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func TestBoundsHaveBothSidesOfEachComparison(t *testing.T) {
	totals := suite.Totals{
		Passed: 3, Failed: 1, Aggregates: []float64{120, 7}, Gaps: map[string]float64{"f1": 0.125},
		Metrics: map[string]float64{"f1": 0.5}, Original: map[string]float64{"f1": 0.75}, Baseline: map[string]float64{"f1": 0.625},
	}
	bound := func(name string, value float64, operator, against string, limit float64) suite.Bound {
		return suite.Bound{Name: name, Value: value, Operator: operator, Against: against, Limit: limit}
	}
	for threshold, want := range map[string][]suite.Bound{
		"f1 >= original.f1 - 0.125":            {bound("f1", 0.5, ">=", "original.f1 - 0.125", 0.625)},
		"original.f1 - f1 <= 0.5":              {bound("original.f1 - f1", 0.25, "<=", "0.5", 0.5)},
		"f1 >= (baseline.f1 ?? 0) - 0.125":     {bound("f1", 0.5, ">=", "(baseline.f1 ?? 0) - 0.125", 0.5)},
		"0.25 < f1 <= 1":                       {bound("f1", 0.5, ">", "0.25", 0.25), bound("f1", 0.5, "<=", "1", 1)},
		"gap.f1 < 0.5 && failed == 0":          {bound("gap.f1", 0.125, "<", "0.5", 0.5), bound("failed", 1, "==", "0", 0)},
		"p95(row.a) < 200 and mean(row.b) > 9": {bound("p95(row.a)", 120, "<", "200", 200), bound("mean(row.b)", 7, ">", "9", 9)},
		"f1 > 0.9 or failed < 2":               nil,
		"f1 > 0.1 and not (failed < 2)":        nil,
		"f1 > 0.1 and accuracy > 0.1":          nil,
		"f1 != nil":                            nil,
		"true":                                 nil,
	} {
		gate, err := suite.Gate(threshold, suite.Task{Metrics: []string{"f1", "accuracy"}})
		if err != nil {
			t.Fatal(err)
		}
		if got := suite.Bounds(gate, totals); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", threshold, got, want)
		}
	}
}
