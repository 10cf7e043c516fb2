package engine_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
)

const multiLabel = "task = 'multi-label'\n"

func TestMultiLabelMetrics(t *testing.T) {
	lines := []string{
		line("labels", []string{"a", "b"}, "output", "B, a"),
		line("labels", []string{"a"}, "output", []string{"stray"}),
		line("labels", "", "output", []string{}),
		line("labels", []string{}, "output", nil),
		line("labels", nil, "output", "a"),
	}
	r := run(t, multiLabel+"data.classes = ['a', 'b', 'unused']\n[[test]]", lines, nil, engine.Options{})
	want := map[string]float64{"accuracy": 0.5, "micro_precision": 2.0 / 3, "micro_recall": 2.0 / 3, "micro_f1": 2.0 / 3, "macro_f1": (2.0/3 + 1) / 4}
	for name, value := range want {
		if math.Abs(r.Metrics[name]-value) > 1e-12 {
			t.Errorf("%s is %v, want %v", name, r.Metrics[name], value)
		}
	}
	var messages []string
	for _, c := range r.cases {
		messages = append(messages, c.Message)
	}
	same(t, strings.Join(messages, "\n"), `the output lacks "a" and wrongly has "stray"
the output is null, not a list of labels or a score for each
the row has no expected labels`)
}

func TestMultiLabelCannotPassByAnsweringFewRows(t *testing.T) {
	unread := line("labels", []string{}, "output", nil)
	r := run(t, multiLabel+"[[test]]\nthreshold = 'micro_f1 > 0.9'", []string{line("labels", "a", "output", "a"), unread, unread}, nil, engine.Options{})
	if r.Tests[0].Verdict != "error" {
		t.Errorf("got %s with %v", r.Tests[0].Verdict, r.Metrics)
	}
}

func TestMultiLabelTakesAColumnForEachClass(t *testing.T) {
	text := multiLabel + "data.classes = ['Toxic', 'comment']\ndata.keep = '*'\nmodel.type = 'fake'\n[[test]]"
	silent := answering(func(string) sdk.Answer { return sdk.Answer{Output: []any{}} })
	var fingerprints []string
	for flag, want := range map[string]string{"0": `["Toxic"]`, "TRUE": `["comment","Toxic"]`} {
		r := run(t, text, []string{"comment,toxic,comment_text,shop", flag + ",1,go away,north"}, silent(), engine.Options{})
		same(t, asJSON([]any{r.cases[0].Input, r.cases[0].Expected, r.cases[0].Columns}), `["go away",`+want+`,{"shop":"north"}]`)
		fingerprints = append(fingerprints, r.Data.Fingerprint)
	}
	if fingerprints[0] == fingerprints[1] {
		t.Errorf("the data's fingerprint overlooks a class")
	}
}

func TestMultiLabelMistakes(t *testing.T) {
	for _, c := range []struct{ suite, row, want string }{
		{"data.cutoff = 0.5", line("output", "a"), `cutoff is for task = "multi-label"`},
		{"task = 'classification'", line("labels", []string{"a", "b"}, "output", "a"), `set task = "multi-label"`},
		{multiLabel + "data.classes = ['a', 'A']", line("output", "a"), "comes twice"},
		{multiLabel + "data.classes = ['a', 'b']", line("labels", "a b", "output", "a"), `:1: the expected label "a b" is not among classes`},
		{multiLabel + "data.classes = ['a', 'b']", line("a", -1, "b", -1, "output", "a"), "must have a 0 or a 1"},
		{multiLabel, line("labels", []int{0, 1, 1}, "output", "a"), "classes = [...]"},
		{multiLabel, line("labels", []int{0, 1}, "output", []int{1, 0}), "if these are flags"},
		{multiLabel, line("labels", "a", "output", "LABEL_0"), "never match"},
	} {
		_, err := tryRun(t.Context(), c.suite+"\n[[test]]", []string{c.row, c.row}, nil, engine.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s gives %v, want %q", c.suite, c.row, err, c.want)
		}
	}
}

func TestMultiLabelIsTheSameAtEveryDoor(t *testing.T) {
	policy := multiLabel + `data.classes = ["spam", "toxic", "rude"]
data.cutoff = 0.3
[[test]]
name = "toxic"
assert = '"toxic" not in output'
[[test]]
name = "right"
compare = "output"
`
	lines := []string{
		line("labels", "spam", "scores", []float64{0.3, 0.2, 0}),
		line("labels", "rude", "output", "rude", "scores", `{"Toxic": 0.4}`),
		line("labels", []int{0, 1, 1}, "scores", []int{0, 1, 1}),
	}
	for i, want := range [][]string{nil, {"toxic fail", "right fail"}, {"toxic fail"}} {
		ran, checked := runFindings(t, policy, lines[i:i+1])[0], checkFindings(t, policy, lines[i:i+1], false)[0]
		if !slices.Equal(ran, want) || !slices.Equal(checked, want) {
			t.Errorf("%s: a run finds %q and a check %q, want %q", lines[i], ran, checked, want)
		}
	}
}

func TestMultiLabelUnderRedactNamesNoStrayLabel(t *testing.T) {
	s := scenario{suite: multiLabel + "data.classes = ['a', 'b', 'c']\n[[test]]\nredact = true", model: func() *fake { return nil }}
	lines := rowsOf(6, func(i int) string { return line("labels", "a", "output", fmt.Sprintf("a, b, secret%d", i%3)) })
	single, merged := run(t, s.suite, lines, nil, engine.Options{}), &result{}
	var err error
	merged.Report, err = engine.Merge(runShards(t, t.TempDir(), s, lines, 2, engine.Options{}), engine.Options{Recorder: merged})
	must(t, err)
	same(t, merged.stable(), single.stable())
	if lacks(t, single.stable(), "secret"); single.Metrics["macro_f1"] != 1.0/6 {
		t.Errorf("got %v", single.Metrics)
	}
}

// The label that can be lost is not the leading one, and only three words together lose it.
func TestSearchFollowsTheLabelNearestToTheCutoff(t *testing.T) {
	words := make([]string, 30)
	for i := range words {
		words[i] = fmt.Sprintf("word%c%c", 'a'+i/26, 'a'+i%26)
	}
	model := answering(func(text string) sdk.Answer {
		logit := 2.5
		for i, word := range words {
			switch {
			case strings.Contains(text, word):
			case i%10 == 4:
				logit--
			default:
				logit += 0.6
			}
		}
		return sdk.Answer{Scores: map[string]float64{"sure": 0.9999, "close": 1 / (1 + math.Exp(-logit))}}
	})
	r := run(t, multiLabel+"model.type = 'fake'\n[[test]]\nperturb = 'uppercase'\nsearch = 80", []string{line("text", strings.Join(words, " "))}, model(), engine.Options{})
	if len(r.cases) != 1 || len(r.cases[0].Edits) != 3 || r.cases[0].Message != `the output lost "close"` {
		t.Errorf("got %s", asJSON(r.cases))
	}
}
