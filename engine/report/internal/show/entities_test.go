package show

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestExpectedEntitiesReadAsFoundOnesDo(t *testing.T) {
	omar := map[string]any{"label": "PER", "text": "Omar", "start": 3, "end": 7}
	rating := map[string]any{"label": "good", "text": "fine"}
	for want, expected := range map[string][]any{
		"Omar (PER)":                       {omar},
		`[{"label":"good","text":"fine"}]`: {rating},
	} {
		c := &report.Case{Verdict: report.Fail, Input: "to Omar", Expected: expected, Entities: []report.Entity{{Label: "LOC", Start: 3, End: 7}}}
		if lines := Outputs(c, Whole); lines[0].Plain() != want || lines[1].Plain() != "Omar (LOC)" {
			t.Errorf("got %s | %s, want %s first", lines[0].Plain(), lines[1].Plain(), want)
		}
	}
}
