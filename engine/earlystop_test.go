package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
)

// The pass rate is settled within a few rows, but only all of them tell the rate of errors.
func TestEarlyStopReadsEveryRowOnceErrorsCountTowardsAnAllowance(t *testing.T) {
	lines := make([]string, 1000)
	for i := range lines {
		lines[i] = line("text", fmt.Sprint("row ", i))
	}
	const text = "model.type = 'fake'\n[[test]]\nassert = 'output == \"fine\"'\nmin_pass_rate = 0.5\nmax_error_rate = "
	model := &fake{answer: func(r sdk.Request) sdk.Answer {
		if strings.ContainsAny(r.Inputs[0][len(r.Inputs[0])-1:], "012") {
			return sdk.Answer{Err: errors.New("refused")}
		}
		return sdk.Answer{Output: "fine"}
	}}
	for _, allowance := range []string{"0.29", "0.31"} {
		full := run(t, text+allowance, lines, model, engine.Options{}).Tests[0]
		early := run(t, text+allowance, lines, model, engine.Options{EarlyStop: true}).Tests[0]
		if early.StoppedAt != 0 || early.Errors != 300 || early.Verdict != full.Verdict {
			t.Errorf("allowing %s: %s at row %d with %d errors, and %s in full", allowance, early.Verdict, early.StoppedAt, early.Errors, full.Verdict)
		}
	}
	model.answer = func(sdk.Request) sdk.Answer { return sdk.Answer{Output: "fine"} }
	if run(t, text+"0.29", lines, model, engine.Options{EarlyStop: true}).Tests[0].StoppedAt == 0 {
		t.Error("the test does not stop early even without errors")
	}
}
