package predict

import (
	"testing"

	"github.com/jostle/jostle/sdk"
)

func TestAMappedLabelKeepsTheReasoningBeforeIt(t *testing.T) {
	for output, want := range map[string]string{
		" **Good.** ":                "1",
		"<think>Good?</think>\nGood": "<think>Good?</think>\n1",
		"<think>good":                "<think>good",
	} {
		answer := sdk.Answer{Output: output}
		if relabel(&answer, map[string]string{"good": "1"}); answer.Output != want {
			t.Errorf("%q became %q", output, answer.Output)
		}
	}
}
