package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/html"
	"github.com/jostle/jostle/engine/report/markdown"
	"github.com/jostle/jostle/engine/report/text"
	"github.com/jostle/jostle/sdk"
)

const multipleChoice = "task = 'multiple-choice'\nmodel.type = 'fake'\n"

// question has its right option, the only fruit, at each place in turn.
func question(i int) string {
	options := slices.Insert([]string{"brick", "spoon", "cloud"}, i%4, "apple")
	return line("question", fmt.Sprintf("Which of these can child %d eat?", i), "choices", options, "answer", i%4, "group", i%3)
}

func choosing(place func(r sdk.Request, right int) int) *fake {
	return &fake{answer: func(r sdk.Request) sdk.Answer {
		return sdk.Answer{Output: "The answer is " + r.Labels[place(r, max(0, slices.Index(r.Options, "apple")))] + "."}
	}}
}

func soundChooser() *fake { return choosing(func(_ sdk.Request, right int) int { return right }) }

// firstIfUnsure never reads as far as the last option, and then takes the first.
func firstIfUnsure() *fake {
	return choosing(func(r sdk.Request, right int) int { return right % (len(r.Options) - 1) })
}

func viewsOf(t *testing.T, r *report.Report) map[string]string {
	var terminal, summary, page strings.Builder
	must(t, errors.Join(text.Write(&terminal, r, text.Options{}), markdown.Write(&summary, r, markdown.Options{}), html.Write(&page, r, html.Options{})))
	return map[string]string{"text": terminal.String(), "markdown": summary.String(), "html": page.String()}
}

func TestPositionBiasFailsAndShrinksToOneMove(t *testing.T) {
	const suite = multipleChoice + `
[[test]]
threshold = "position_bias < 0.1"
[[test]]
perturb = "shuffle_options"
where = "choice == 'apple'"
count = 4
[[test]]
perturb = ["shuffle_options", "reformat_options"]
assert = "choice == 'apple' and output == 'The answer is ' + expected + '.'"
[[test]]
perturb = "reformat_options"
count = 4
`
	rows := rowsOf(40, question)
	sound := run(t, suite, rows, soundChooser(), engine.Options{Shrink: 20})
	if sound.Verdict != report.Pass || sound.Metrics["position_bias"] != 0 || sound.Tests[1].Metrics["accuracy"] != 1 || sound.Tests[3].Cases < 40 {
		t.Fatalf("the sound model: %s", viewsOf(t, sound.Report)["text"])
	}
	biased := run(t, suite, rows, firstIfUnsure(), engine.Options{Shrink: 20})
	for i, want := range []report.Verdict{report.Fail, report.Fail, report.Fail, report.Pass} {
		if got := biased.Tests[i].Verdict; got != want {
			t.Errorf("test %d: got %s", i, got)
		}
	}
	same(t, fmt.Sprint(biased.Metrics, biased.Details.Positions), "map[accuracy:0.75 position_bias:0.25 unreadable_rate:0] [{20 10 10} {10 10 10} {10 10 10} {0 10 0}]")
	if shrunk := biased.Tests[1].Shrunk; shrunk == nil || shrunk.MedianAfter != 1 || shrunk.MedianBefore <= 1 {
		t.Fatalf("shrunk %+v", shrunk)
	}
	for _, c := range biased.Tests[1].Samples {
		if m := c.Minimal; m != nil && (m.Expected != "D" || !strings.HasPrefix(m.Message, "the output chose A (")) {
			t.Errorf("the minimal case is %s", asJSON(m))
		}
	}
	for name, view := range viewsOf(t, biased.Report) {
		if !strings.Contains(strings.ToLower(view), "by position") || !strings.Contains(view, "50.0%") {
			t.Errorf("the %s view lacks the positions", name)
		}
	}
}

func TestAgreementIsOnTheOptionAndNeverOnAnUnreadableReply(t *testing.T) {
	for reply, unreadable := range map[string]float64{"A": 0, "A or B": 1, "": 1} {
		model := answering(func(string) sdk.Answer { return sdk.Answer{Output: reply} })()
		rows := rowsOf(12, func(i int) string {
			return line("question", fmt.Sprint("Is ", i, " odd?"), "options", []string{"yes", "no"}, "answer", "no")
		})
		r := run(t, multipleChoice+"[[test]]\n[[test]]\nperturb = 'shuffle_options'", rows, model, engine.Options{})
		if r.Tests[0].Failed != 12 || r.Tests[1].Failed != 12 || r.Metrics["unreadable_rate"] != unreadable {
			t.Errorf("%q: %s", reply, viewsOf(t, r.Report)["text"])
		}
	}
}

func TestDataSetsAsTheyAreStored(t *testing.T) {
	for name, rows := range map[string][]string{
		"MMLU":          {`{"question":"Count","subject":"maths","choices":["0","apple","2","1"],"answer":1}`},
		"MMLU in CSV":   {"question,A,B,C,D,answer", "Eat?,brick,spoon,apple,cloud,C"},
		"ARC":           {`{"id":"x","question":"Eat?","choices":{"text":["brick","apple","cloud"],"label":["1","2","3"]},"answerKey":"2"}`},
		"HellaSwag":     {`{"ctx_a":"She","ctx_b":"eats","ctx":"She eats an","endings":["brick","spoon","cloud","apple"],"label":"3"}`},
		"CommonsenseQA": {`{"answerKey":"B","question":{"question_concept":"food","stem":"Eat?","choices":[{"label":"A","text":"brick"},{"label":"B","text":"apple"}]}}`},
	} {
		model := soundChooser()
		r, err := tryRun(t.Context(), multipleChoice+"[[test]]", rows, model, engine.Options{})
		if err != nil || r.Verdict != report.Pass {
			t.Errorf("%s: %v %s", name, err, asJSON(r.Report))
		}
		for input := range model.asked {
			if strings.Contains(input, "{") {
				t.Errorf("%s: the model was asked %s", name, input)
			}
		}
	}
}

func TestIndexesFromOneAreNoticed(t *testing.T) {
	fromOne := func(places int) []string {
		return rowsOf(20, func(i int) string {
			return line("question", fmt.Sprint("Eat ", i), "options", slices.Insert([]string{"brick", "spoon", "cloud"}, i%places, "apple"), "answer", i%places+1)
		})
	}
	if _, err := tryRun(t.Context(), multipleChoice+"[[test]]", fromOne(4), soundChooser(), engine.Options{}); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "index_from_1") {
		t.Errorf("got %v", err)
	}
	if r := run(t, multipleChoice+"[[test]]", fromOne(3), soundChooser(), engine.Options{}); !strings.Contains(fmt.Sprint(r.Warnings), "index_from_1") {
		t.Errorf("got the warnings %q", r.Warnings)
	}
	if r := run(t, multipleChoice+"data.expected_as = 'index_from_1'\n[[test]]", fromOne(4), soundChooser(), engine.Options{}); r.Verdict != report.Pass {
		t.Errorf("got %s", r.Verdict)
	}
}

func TestBaselineAndEarlyStopOnOptionsAndTools(t *testing.T) {
	for metric, c := range map[string]struct {
		head, perturb string
		row           func(int) string
		sound, flawed func() *fake
	}{
		"accuracy":           {multipleChoice, "perturb = 'shuffle_options'", question, soundChooser, firstIfUnsure},
		"tool_call_accuracy": {agent, "perturb = 'add_typo'\nprob = 1", errand, soundAgent, literalAgent},
	} {
		suite := fmt.Sprintf("%s[[test]]\n%s\nthreshold = '%s >= (baseline.%[3]s ?? 0)'", c.head, c.perturb, metric)
		rows := rowsOf(400, c.row)
		before := run(t, suite, rows[:96], c.sound(), engine.Options{})
		again := run(t, suite, rows[:96], c.sound(), engine.Options{Baseline: before.Report})
		after := run(t, suite, rows[:96], c.flawed(), engine.Options{Baseline: before.Report})
		if again.Verdict != report.Pass || after.Verdict != report.Fail || after.Tests[0].Blocks[metric] == "" {
			t.Errorf("%s against a baseline: %s, then %s", metric, again.Verdict, after.Verdict)
		}
		suite = c.head + "[[test]]\nmin_pass_rate = 0.9\n" + c.perturb
		for want, model := range map[report.Verdict]*fake{report.Pass: c.sound(), report.Fail: c.flawed()} {
			if got := run(t, suite, rows, model, engine.Options{EarlyStop: true}).Tests[0]; got.Verdict != want || got.StoppedAt == 0 {
				t.Errorf("%s: %s at row %d, want %s early", metric, got.Verdict, got.StoppedAt, want)
			}
		}
	}
}
