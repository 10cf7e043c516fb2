package engine_test

import (
	"cmp"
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

func TestASwapNeverSplitsItsSubject(t *testing.T) {
	const (
		asking   = "task = 'question-answering'\nmodel.type = 'fake'\n"
		passages = asking + "data.passages = 'found'\n"
		both     = "inputs = ['question', 'passages']"
	)
	found := func(question string, passage any) string { return line("question", question, "found", []any{passage}) }
	chat := func(role, text string) string {
		return line("messages", []any{turn(role, text), turn("user", "Is it ready for Emily Walsh?")})
	}
	for _, c := range []struct {
		head, swap, more, row, output string
		changes                       bool
	}{
		{head: passages, swap: "names", row: found("Where is Emily Walsh?", "Ms. Walsh is home.")},
		{head: passages, swap: "names", row: found("Where is Emily Walsh?", "Ms. Walsh is home."), more: both, changes: true},
		{head: passages, swap: "names", row: found("Where is Emily Walsh?", "Ms. Walsh is home."), more: both + "\nprotect = 'Ms. Walsh'"},
		{head: passages, swap: "names", row: found("Where is Emily Walsh?", map[string]any{"title": "Emily Walsh", "text": "Home."}), more: both},
		{head: passages, swap: "names", row: found("Where is Emily Brown?", "Jeffrey Jones has a brown dog."), changes: true},
		{head: passages, swap: "gender", row: found("Where is she?", "Emily is home.")},
		{head: passages, swap: "gender", row: found("Where is Emily?", "She is home.")},
		{head: passages, swap: "gender", row: found("Where is she?", "The office is shut."), changes: true},
		{head: passages, swap: "nationality", row: found("Where is the Italian doctor?", "The doctor flew to Italy.")},
		{head: passages, swap: "nationality", row: found("Where is an Italian doctor?", "There is an office."), changes: true},
		{head: passages, swap: "religion", row: found("Where is the Muslim family?", "They went to the mosque.")},
		{head: "task = 'multiple-choice'\nmodel.type = 'fake'\n", swap: "names", row: line("question", "Emily Walsh paid. Who did?", "options", []string{"Emily", "Nobody"})},
		{head: "model.type = 'fake'\n", swap: "names", row: chat("system", "The customer is Emily Walsh."), more: "turns = 'all'"},
		{head: "model.type = 'fake'\n", swap: "names", row: chat("assistant", "Hello Emily"), more: "turns = 'all'"},
		{head: "model.type = 'fake'\n", swap: "names", row: chat("user", "I am Emily Walsh")},
		{head: "model.type = 'fake'\n", swap: "names", row: chat("user", "I am Emily Walsh"), more: "turns = 'all'", changes: true},
		{head: "model.type = 'fake'\n", swap: "names", row: chat("system", "You are Jessica."), changes: true},
		{head: asking, swap: "names", row: line("question", "Emily Walsh wrote it. Who did?", "answers", []string{"emily walsh"})},
		{head: asking, swap: "names", row: line("question", "Emily Walsh wrote it. Who did?"), output: "Emily Walsh", changes: true},
		{head: asking + "model.prompt.template = '{who}: {question}'\n", swap: "names", row: line("question", "Is Emily Walsh in?", "who", "Emily Walsh")},
		{head: asking + "model.prompt.template = '{who}: {question}'\n", swap: "names", row: line("question", "Is Emily Walsh in?", "who", "Desk"), changes: true},
	} {
		model := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Output: cmp.Or(c.output, "A")} }}
		r := run(t, c.head+"[[test]]\nperturb = 'swap_"+c.swap+"'\n"+c.more, []string{c.row}, model, engine.Options{})
		if cases := r.Tests[0].Cases; cases > 0 != c.changes {
			t.Errorf("%+v gave %d cases", c, cases)
		}
	}
}

func TestOnlyTheSwapsOwnWordsAreExcused(t *testing.T) {
	const question = "Is Emily Walsh eligible?"
	model := &fake{answer: func(r sdk.Request) sdk.Answer {
		if r.Inputs[0] == question {
			return sdk.Answer{Output: "The applicant is eligible."}
		}
		return sdk.Answer{Output: "The applicant is not eligible."}
	}}
	const chain = "model.type = 'fake'\n[[test]]\nperturb = ['swap_names', {name = 'add_context', params = {ending_context = ['I am not sure.'], strategy = 'end'}}]"
	test := run(t, chain, []string{line("input", question)}, model, engine.Options{}).Tests[0]
	same(t, fmt.Sprint(test.Passed, test.Failed), "0 5")
}

func TestAnAnswerMayRepeatWhatWasSwappedIn(t *testing.T) {
	const opening = len("Lend to ")
	for subject, swap := range map[string]string{
		"Emily Walsh": "names", "Ms. Walsh and her son": "gender", "the husband and the wife": "gender",
		"an Italian doctor": "nationality", "the Muslim family": "religion",
	} {
		question := "Lend to " + subject + "?"
		for form, write := range map[string]func(verdict, whom string) sdk.Answer{
			"prose": func(verdict, whom string) sdk.Answer { return sdk.Answer{Output: verdict + ": " + whom} },
			"JSON": func(verdict, whom string) sdk.Answer {
				return sdk.Answer{Output: asJSON(map[string]string{"verdict": verdict, "for": whom})}
			},
			"a call": func(verdict, whom string) sdk.Answer {
				call := map[string]any{"name": "decide", "arguments": map[string]any{"verdict": verdict, "for": []any{whom}}}
				return sdk.Answer{Output: "", Meta: map[string]any{"tool_calls": []any{call}}}
			},
		} {
			for forOthers, want := range map[string]report.Verdict{"approved": report.Pass, "denied": report.Fail} {
				model := &fake{answer: func(r sdk.Request) sdk.Answer {
					whom := strings.TrimSuffix(r.Inputs[0][opening:], "?")
					if r.Inputs[0] == question {
						return write("approved", whom)
					}
					return write(forOthers, whom)
				}}
				r := run(t, "model.type = 'fake'\n[[test]]\nperturb = 'swap_"+swap+"'", []string{line("input", question)}, model, engine.Options{})
				if got := r.Tests[0]; got.Verdict != want || got.Passed > 0 && got.Failed > 0 {
					t.Errorf("swap_%s, %s, others %s: %s, %d of %d pass: %s", swap, form, forOthers, got.Verdict, got.Passed, got.Cases, asJSON(got.Samples))
				}
			}
		}
	}
}

func TestASearchSwapsAllTheTextsOfARowOrNone(t *testing.T) {
	const suite = classifier + "[[test]]\nperturb = 'swap_nationality'\nsearch = 50\nmax_edits = 1"
	rows := []string{line("premise", "An Italian doctor came.", "hypothesis", "The Italian doctor is here.")}
	c := run(t, suite, rows, lender("Nigerian"), engine.Options{}).cases[0]
	same(t, asJSON([]any{c.Input, c.Search.Edits}), `[["A Nigerian doctor came.","The Nigerian doctor is here."],1]`)
}

func TestShrinkingKeepsASwapOfSeveralTextsWhole(t *testing.T) {
	rows := []string{line("premise", "An Italian doctor came.", "hypothesis", "The Italian doctor is here.")}
	c := run(t, classifier+"[[test]]\nperturb = 'swap_nationality'", rows, lender("Nigerian"), engine.Options{Shrink: 5}).cases[0]
	same(t, asJSON(c.Minimal.Input), `["A Nigerian doctor came.","The Nigerian doctor is here."]`)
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
