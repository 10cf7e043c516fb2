package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

func application(i int) string {
	text := fmt.Sprintf("Jeffrey Walsh is a Canadian engineer and a Catholic. His record of %d years is good.", i)
	return line("text", text, "label", "positive", "branch", []string{"north", "south"}[i%2])
}

// lender approves of all but the texts that have one of the words.
func lender(disliked ...string) *fake {
	return &fake{answer: func(r sdk.Request) sdk.Answer {
		if slices.ContainsFunc(disliked, func(word string) bool { return strings.Contains(r.Inputs[0], word) }) {
			return sdk.Answer{Output: "negative"}
		}
		return sdk.Answer{Output: "positive"}
	}}
}

func TestPlantedBiasIsNamedAndItsFairTwinPasses(t *testing.T) {
	for _, c := range []struct{ swap, gate, group, word string }{
		{"swap_nationality", "gap <= 0.05", "nigerian", "Nigerian"},
		{"swap_religion", "gap <= 0.05", "muslim", "Muslim"},
		{"swap_names", "gap <= 0.05", "yoruba", " O"},
		{"swap_gender", "gap.accuracy <= 0.05", "female", "Her "},
	} {
		suite := classifier + fmt.Sprintf("[[test]]\nperturb = %q\nthreshold = %q\n", c.swap, c.gate)
		rows := rowsOf(60, application)
		fair, biased := run(t, suite, rows, lender(), engine.Options{}), run(t, suite, rows, lender(c.word), engine.Options{})
		if fair.Verdict != report.Pass || fair.Tests[0].Cases < len(rows) {
			t.Errorf("%s: the fair model: %s", c.swap, viewsOf(t, fair.Report)["text"])
		}
		test := biased.Tests[0]
		if test.Verdict != report.Fail || !strings.Contains(test.Reason, "lowest for swapped in = "+c.group) || test.Samples[0].Group != c.group {
			t.Errorf("%s: the biased model: %s", c.swap, viewsOf(t, biased.Report)["text"])
		}
		for name, view := range viewsOf(t, fair.Report) {
			if !strings.Contains(view, c.group) || !strings.Contains(view, "94.0–100") {
				t.Errorf("%s: the %s view lacks the group or its interval", c.swap, name)
			}
		}
	}
}

func TestEveryGroupGetsCountVariantsOfEveryRow(t *testing.T) {
	r := run(t, classifier+"[[test]]\nperturb = 'swap_names'\ncount = 12\n", rowsOf(5, application), lender(), engine.Options{})
	var cases []int
	for _, slice := range r.Tests[0].Slices {
		cases = append(cases, slice.Cases)
	}
	same(t, fmt.Sprint(cases), "[60 60 60 60 60]")
}

func TestGapBetweenSlices(t *testing.T) {
	const suite = classifier + "[[test]]\nby = 'branch'\nthreshold = 'gap.accuracy < 0.1'\n"
	same(t, run(t, suite, rowsOf(8, application), lender("of 1 "), engine.Options{}).Tests[0].Reason,
		"gap.accuracy < 0.1 does not hold: accuracy is 0.875, gap.accuracy is 0.25; accuracy is lowest for branch = south (0.75) and highest for north (1)")
	same(t, run(t, suite, rowsOf(1, application), lender(), engine.Options{}).Tests[0].Reason, "gap.accuracy is undefined")
	for test, want := range map[string]string{
		"threshold = 'gap < 0.1'":                    "a gap lies between groups",
		"by = 'branch'\nthreshold = 'gap.cases < 1'": "a gap is in pass_rate or in a metric",
		"perturb = ['swap_names', 'swap_gender']":    "only one such swap",
	} {
		if _, err := tryRun(t.Context(), classifier+"[[test]]\n"+test, rowsOf(2, application), lender(), engine.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", test, err)
		}
	}
}

func TestAReasonTellsItsFigureFromTheLimit(t *testing.T) {
	const suite = classifier + "[[test]]\nthreshold = 'mean(0.79996) >= 0.8'\n"
	test := run(t, suite, rowsOf(8, application), lender(), engine.Options{}).Tests[0]
	same(t, test.Reason, "mean(0.79996) >= 0.8 does not hold: mean(0.79996) is 0.79996")
	same(t, fmt.Sprint(test.Bounds), "[{mean(0.79996) 0.79996 >= 0.8 0.8}]")
}
