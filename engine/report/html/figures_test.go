package html

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func written(t table) string {
	var rows []string
	for _, row := range t.Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.Text)
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, "; ")
}

func TestLabelsComeWeakestFirstWithWhatWasMissedAndSpurious(t *testing.T) {
	r := &report.Report{Details: &report.Details{
		Confusion: &report.Confusion{Labels: []string{"a", "b"}, Counts: [][]int{{6, 3}, {2, 0}}},
		Labels:    []report.LabelScore{{Label: "a", Support: 9, Precision: 0.75, Recall: 2.0 / 3, F1: 12.0 / 17}, {Label: "b", Support: 2}},
	}}
	if got, want := written(labelTable(r, &links{})), "b 2 2 3 0.000 0.000 0.000; a 9 3 2 0.750 0.667 0.706"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestToolsAreCountedOverTheFailedCases(t *testing.T) {
	cases := []*caseView{
		{verdict: report.Fail, facets: []facet{inTest("refund"), calling("search"), calling("refund")}},
		{verdict: report.Fail, facets: []facet{calling("search")}},
		{verdict: report.Pass, facets: []facet{calling("refund")}},
		{verdict: report.Fail, facets: []facet{inRows(), calling("refund")}},
	}
	if got, want := written(toolTable(cases)), "search 2; refund 1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASweepDrawsTheGatedMetricFirstWithItsGate(t *testing.T) {
	level := func(prob, recall float64) *report.Test {
		return &report.Test{
			Sweep: &report.Sweep{Value: prob}, Metrics: report.Metrics{"accuracy": 1, "f1": 1, "recall": recall},
			Threshold: "recall >= 0.5", Bounds: []report.Bound{{Name: "recall", Value: recall, Operator: ">=", Against: "0.5", Limit: 0.5}},
		}
	}
	c := noiseCurve([]*report.Test{level(0, 1), level(1, 0)}, &links{})
	if got, want := fmt.Sprint(c.Series[0].Name, " ", c.Series[0].Line, c.Guide), "recall 40.0,10.0 326.0,180.0 40.0,95.0 326.0,95.0 "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
