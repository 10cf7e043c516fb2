package show

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestAChangeShowsTheGatedFigureAndThePThatDecided(t *testing.T) {
	r := &report.Report{Tests: []report.Test{*gated("f1", 0.7996, ">=", "0.8", 0.8)}}
	fell := []report.MetricChange{{Name: "f1", Before: 0.9, After: 0.7996, Change: report.Worse, PValue: new(0.002)}}
	for want, change := range map[Change]report.TestChange{
		{"f1", "0.900", "0.7996", "9", "0", "0.004", ""}: {NewlyFailing: 9, PValue: new(0.004)},
		{"f1", "0.900", "0.7996", "1", "0", "0.002", ""}: {NewlyFailing: 1, PValue: new(1.0)},
		{"f1", "0.900", "0.7996", "0", "9", "0.002", ""}: {Fixed: 9, PValue: new(0.004)},
	} {
		change.Change, change.Metrics = report.Worse, fell
		if got := ChangeOf(r, &change); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
