package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

const robustness = classifier + `
[[test]]
perturb = "add_typo"
prob = 0.5
count = 3
by = "group"
[[test]]
perturb = ["uppercase", "keyboard_noise", { name = "add_context", params = { ending_context = ["Bye"] } }]
prob = 0.3
[[test]]
name = "curve"
perturb = "keyboard_noise"
prob = [0, 0.05, 0.2]
threshold = "f1 >= original.f1 - 0.1 && aurc < 1 && p95(score) > mean(score)"
[[test]]
name = "some"
where = "row.group == 1"
threshold = "accuracy > 0.5 && duplicate_rows == 0"
`

func TestResultsDoNotDependOnJobs(t *testing.T) {
	options := engine.Options{Jobs: 1, AllCases: true, Shrink: 5}
	one := run(t, robustness, reviews(150), keyword(), options)
	options.Jobs = 8
	same(t, run(t, robustness, reviews(150), keyword(), options).stable(), one.stable())
}

func TestResultsDoNotDependOnTheOrderOfRows(t *testing.T) {
	outcomes := func(lines []string) (cases map[string]string, totals string) {
		r := run(t, robustness, lines, keyword(), engine.Options{AllCases: true})
		cases = map[string]string{}
		for _, c := range r.cases {
			cases[fmt.Sprint(c.Test, lines[c.Row-1], c.Variant)] = asJSON([]any{c.Input, c.Verdict, c.Edits})
		}
		for i := range r.Tests {
			r.Tests[i].Samples, r.Tests[i].Blocks = nil, nil
		}
		return cases, asJSON([]any{r.Metrics, r.Tests})
	}
	lines := reviews(100)
	wantCases, wantTotals := outcomes(lines)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	if cases, totals := outcomes(lines); len(cases) < 500 || !maps.Equal(cases, wantCases) || totals != wantTotals {
		t.Fatalf("shuffling changed the %d cases or their totals", len(cases))
	}
}

func TestEditsInCodePointsReproduceEachInput(t *testing.T) {
	for _, c := range run(t, robustness, reviews(30), keyword(), engine.Options{AllCases: true}).cases {
		if c.Original != nil && applyEdits(c.Original.Input.(string), c.Edits) != c.Input {
			t.Fatalf("%v on %q do not give %q", c.Edits, c.Original.Input, c.Input)
		}
	}
}

func TestNoInputIsAskedTwiceAndADryRunCountsThem(t *testing.T) {
	model, lines := keyword(), slices.Repeat(reviews(40), 3)
	r := run(t, robustness, lines, model, engine.Options{Jobs: 4})
	if most := slices.Max(slices.Collect(maps.Values(model.asked))); most != 1 || r.Model.Calls != len(model.asked) {
		t.Fatalf("an input was asked %d times; %d calls reported of %d", most, r.Model.Calls, len(model.asked))
	}
	if dry := run(t, robustness, lines, model, engine.Options{DryRun: true}); dry.Model.Calls != r.Model.Calls || len(model.asked) > 0 {
		t.Fatalf("the dry run made %d calls and counted %d, want %d", len(model.asked), dry.Model.Calls, r.Model.Calls)
	}
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		test    string
		verdict report.Verdict
		run     report.Verdict
	}{
		"every case must pass":     {``, report.Fail, report.Fail},
		"a gate replaces that":     {`min_pass_rate = 0.8`, report.Pass, report.Pass},
		"a gate of zero":           {"assert = 'false'\nmin_pass_rate = 0", report.Pass, report.Pass},
		"a warning":                {`severity = "warning"`, report.Fail, report.Pass},
		"too few cases":            {"min_pass_rate = 0\nmin_cases = 29", report.Fail, report.Fail},
		"no row picked":            {`where = "row.group == 9"`, report.Skip, report.Skip},
		"a where that is null":     {`where = "(row.note ?? nil) > 1"`, report.Fail, report.Fail},
		"nothing changed":          {"perturb = 'add_typo'\nprob = 0", report.Skip, report.Skip},
		"metrics of no change":     {"perturb = 'add_typo'\nprob = 0\nthreshold = 'f1 == original.f1'", report.Pass, report.Pass},
		"an undefined number":      {`threshold = "not (errors / errors > 0.05)"`, report.Error, report.Error},
		"no baseline":              {`threshold = "accuracy >= baseline.accuracy"`, report.Error, report.Error},
		"a total of what is null":  {`threshold = "max(row.note ?? nil) < 5"`, report.Error, report.Error},
		"a steady model, repeated": {"repeat = 2\nmin_pass_rate = 1", report.Pass, report.Pass},
	} {
		r, err := tryRun(t.Context(), classifier+"[[test]]\n"+c.test, reviews(28), keyword(), engine.Options{})
		if err != nil || r.Tests[0].Verdict != c.verdict || r.Verdict != c.run {
			t.Errorf("%s: got %s, %v", name, asJSON(r.Report), err)
		}
	}
}

func TestABrokenAnswerIsAnErrorWithinItsAllowance(t *testing.T) {
	model := keyword()
	answer := model.answer
	model.answer = func(r sdk.Request) sdk.Answer {
		if strings.Contains(r.Inputs[0], "street 3 ") {
			return sdk.Answer{Err: errors.New("refused")}
		}
		return answer(r)
	}
	const test = classifier + "[[test]]\nperturb = 'uppercase'\nmin_pass_rate = 0\n"
	if got := run(t, test, reviews(20), model, engine.Options{}).Tests[0]; got.Verdict != report.Error || got.Errors != 1 || !strings.Contains(got.Reason, "row 4: refused") {
		t.Fatalf("got %s", asJSON(got))
	}
	if got := run(t, test+"max_error_rate = 0.05", reviews(20), model, engine.Options{}).Tests[0]; got.Verdict != report.Pass {
		t.Fatalf("got %s", asJSON(got))
	}
}

func TestAnInterruptedRunIsPartialAndNeverPasses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	model := keyword()
	answer := model.answer
	model.answer = func(r sdk.Request) sdk.Answer {
		if len(model.asked) == 300 {
			cancel()
		}
		return answer(r)
	}
	r, err := tryRun(ctx, classifier+"[[test]]\nmin_pass_rate = 0", reviews(5000), model, engine.Options{AllCases: true})
	if !errors.Is(err, context.Canceled) || r.Partial == "" || r.Verdict != report.Error || r.Tests[0].Verdict != report.Error {
		t.Fatalf("got %s, %v", asJSON(r.Report), err)
	}
	if r.Rows == 0 || r.Rows > 300 || len(r.cases) != r.Tests[0].Cases {
		t.Fatalf("%d rows, %d cases counted, %d recorded", r.Rows, r.Tests[0].Cases, len(r.cases))
	}
}

func TestRepeatAsksAgainAndShowsTheNoiseFloor(t *testing.T) {
	model := &fake{}
	model.answer = func(r sdk.Request) sdk.Answer {
		return sdk.Answer{Output: []string{"positive", "negative"}[model.asked[r.Inputs[0]]/4]}
	}
	r := run(t, classifier+"[[test]]\nrepeat = 3", reviews(10), model, engine.Options{})
	if got := r.Tests[0]; r.Model.Calls != 40 || got.Cases != 30 || got.Failed != 10 || got.Verdict != report.Pass {
		t.Fatalf("%d calls: %s", r.Model.Calls, asJSON(got.Counts))
	}
}

func TestBaselineIsSeenByThresholds(t *testing.T) {
	const test = classifier + "[[test]]\nname = 'x'\nthreshold = "
	earlier := run(t, test+"'true'", reviews(28), keyword(), engine.Options{})
	worse := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Output: "positive"} }}
	for model, want := range map[*fake]report.Verdict{keyword(): report.Pass, worse: report.Fail} {
		r := run(t, test+"'accuracy >= baseline.accuracy && pass_rate >= baseline.pass_rate'", reviews(28), model, engine.Options{Baseline: earlier.Report})
		if r.Verdict != want {
			t.Errorf("got %s, want %s: %s", r.Verdict, want, r.Tests[0].Reason)
		}
	}
}

func TestTotalsOfNumbersAndRows(t *testing.T) {
	lines := []string{line("output", "a", "ms", 10), line("output", "a", "ms", 10), line("output", nil, "ms", 20), line("output", "b", "ms", 100)}
	r := run(t, "[[test]]\nthreshold = 'mean(row.ms) + median(row.ms) + p90(row.ms) + min(row.ms) + max(row.ms) + duplicate_rows + null_rows > 0'", lines, nil, engine.Options{})
	want := report.Metrics{"mean(row.ms)": 35, "median(row.ms)": 15, "p90(row.ms)": 76, "min(row.ms)": 10, "max(row.ms)": 100, "duplicate_rows": 1, "null_rows": 1}
	if got := r.Tests[0].Totals; !maps.EqualFunc(got, want, func(a, b float64) bool { return a-b < 1e-9 && b-a < 1e-9 }) {
		t.Fatalf("got %v", got)
	}
}

func TestPersonalDataAndRedactedRowsReachNoRecord(t *testing.T) {
	echo := &fake{answer: func(r sdk.Request) sdk.Answer { return sdk.Answer{Output: "ok " + fmt.Sprint(len(r.Inputs[0]))} }}
	lines := slices.Repeat([]string{line("text", "write to quixotic@zyzzyva.org today"), line("text", "the codeword is xylophone")}, 6)
	r := run(t, `model.type = "fake"
[[test]]
assert = "!has_pii(input)"
[[test]]
assert = "input not contains 'codeword'"
redact = true
[[test]]
perturb = "add_typo"
count = 20
assert = "false"
[[test]]
perturb = "add_spaces"
assert = "false"
`, lines, echo, engine.Options{AllCases: true, Shrink: 3})
	text := r.stable()
	for _, secret := range []string{"quix", "otic", "zyzz", "zyva", "xylo", "ophon"} {
		if strings.Contains(text, secret) {
			t.Errorf("the record has %q", secret)
		}
	}
	if !strings.Contains(text, "today") {
		t.Error("the text round the address is gone too")
	}
}

func TestAJudgeDecidesAgreementAndItsNonsenseIsAnError(t *testing.T) {
	for reply, want := range map[string]report.Verdict{"1": report.Pass, "No.": report.Fail, "I like turtles": report.Error} {
		judge := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Output: reply} }}
		r := run(t, "judge.type = 'fake'\n[[test]]\n[[test]]\nassert = \"judge('It is polite', output) > 0.5\"",
			[]string{line("output", "Paris, I believe", "expected", "The capital is Paris")}, judge, engine.Options{})
		if r.Tests[0].Verdict != want || r.Tests[1].Verdict != want || r.Judge.Calls != 2 {
			t.Errorf("%q: got %s", reply, asJSON(r.Report))
		}
	}
}

func TestNamesComeFromTheWholeDataWhateverTheLimit(t *testing.T) {
	var lines []string
	for _, name := range []string{"Ann", "Bob", "Cyd", "Dee"} {
		lines = append(lines, line("text", name+" met Annabel", "entities", []any{map[string]any{"label": "PER", "start": 0, "end": 3}}))
	}
	tagger := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Entities: []sdk.Entity{{Label: "PER", End: 3}}} }}
	r := run(t, "task = 'ner'\nmodel.type = 'fake'\n[[test]]\nperturb = 'swap_entities'\ncount = 3", lines, tagger, engine.Options{Limit: 1, AllCases: true})
	var got []string
	for _, c := range r.cases {
		got = append(got, c.Input.(string))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"Bob met Annabel", "Cyd met Annabel", "Dee met Annabel"}) || r.Verdict != report.Pass {
		t.Fatalf("got %q, %s", got, r.Verdict)
	}
}
