package engine_test

import (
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
