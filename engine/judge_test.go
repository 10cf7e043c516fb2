package engine_test

import (
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

func TestAJudgeAgreesFromOneHalfUp(t *testing.T) {
	for score, want := range map[string]report.Verdict{"0.499": report.Fail, "0.5": report.Pass, "0.501": report.Pass} {
		judge := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Output: score} }}
		r := run(t, "judge.type = 'fake'\n[[test]]", []string{line("output", "Paris, I believe", "expected", "The capital is Paris")}, judge, engine.Options{})
		if got := r.Tests[0].Verdict; got != want {
			t.Errorf("a score of %s gives %s, want %s", score, got, want)
		}
	}
}

func TestAJudgeSeesNoReasoning(t *testing.T) {
	judge := &fake{answer: func(request sdk.Request) sdk.Answer {
		if strings.Contains(request.Inputs[0], "fool") {
			return sdk.Answer{Output: "<think>1?</think>0"}
		}
		return sdk.Answer{Output: "<think>0?</think>1"}
	}}
	const suite = `judge.type = "fake"
		[[test]]
		[[test]]
		assert = "judge('It is polite.', output) >= 0.5"
		[[test]]
		operator = "not_contains"
		value = "<think>"`
	r := run(t, suite, []string{line("output", "<think>What a fool.</think>Gladly.", "expected", "With pleasure.")}, judge, engine.Options{})
	for i, want := range []report.Verdict{report.Pass, report.Pass, report.Fail} {
		if got := r.Tests[i]; got.Verdict != want {
			t.Errorf("%s: %s, want %s; %s", got.Name, got.Verdict, want, got.Reason)
		}
	}
}

func TestAJudgeDoesNotExcuseAnotherToolCall(t *testing.T) {
	model := &fake{answer: func(request sdk.Request) sdk.Answer {
		text := request.Inputs[0]
		if strings.Contains(text, "Rubric") {
			return sdk.Answer{Output: "1"}
		}
		call := map[string]any{"id": text, "name": map[bool]string{true: "cancel", false: "find"}[text == "PARCEL"], "arguments": "{}"}
		return sdk.Answer{Meta: map[string]any{"tool_calls": []any{call}}}
	}}
	r := run(t, "model.type = 'fake'\njudge.type = 'fake'\n[[test]]\nperturb = 'uppercase'", []string{line("input", "parcel"), line("input", "box")}, model, engine.Options{})
	if got := r.Tests[0]; got.Passed != 1 || got.Failed != 1 {
		t.Errorf("%+v", got.Counts)
	}
}

func TestWithoutAJudgePassesOnOverlapAreCounted(t *testing.T) {
	const expected = "The parcel is not in our depot in the north"
	var lines []string
	for _, output := range []string{"the parcel isn't in our depot in the north!", expected + " yet", "The box is not in our shed in the north", "The parcel is in our depot in the north"} {
		lines = append(lines, line("output", output, "expected", expected))
	}
	got := run(t, "[[test]]", lines, &fake{}, engine.Options{}).Tests[0]
	if got.Passed != 3 || got.Overlap == nil || got.Overlap.Cases != 2 || got.Overlap.LeastAlike.Row != 3 {
		t.Errorf("%+v, %+v", got.Counts, got.Overlap)
	}
}

func TestACorrelationOfMostlyBlankOutputsIsNoPass(t *testing.T) {
	var lines []string
	for i := range 100 {
		lines = append(lines, line("expected", i, "output", map[bool]any{true: i, false: ""}[i < 3]))
	}
	r := run(t, "task = 'similarity'\n[[test]]\nthreshold = 'pearson >= 0.9'", lines, &fake{}, engine.Options{})
	if r.Verdict != report.Error || !strings.Contains(strings.Join(r.Warnings, ""), "97 of 100 rows") {
		t.Errorf("%s, %q", r.Verdict, r.Warnings)
	}
}

// The first release read no input for a policy's judge, and its runs must still pair.
func TestAQuestionForTheJudgeLeavesTheDataTheSame(t *testing.T) {
	rows := []string{line("prompt", "Hi", "output", "Hello")}
	judge := &fake{answer: func(sdk.Request) sdk.Answer { return sdk.Answer{Output: "1"} }}
	with := run(t, "judge.type = 'fake'\n[[test]]\nassert = 'judge(\"polite\", output) > 0.5'", rows, judge, engine.Options{})
	without := run(t, "[[test]]\nassert = 'len(output) > 1'", rows, nil, engine.Options{})
	if with.Data.Fingerprint != without.Data.Fingerprint {
		t.Errorf("the fingerprint is %s with a judge, and %s without", with.Data.Fingerprint, without.Data.Fingerprint)
	}
}
