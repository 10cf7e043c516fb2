package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
)

func TestTheSameFinalAnswerToEveryRowIsFlagged(t *testing.T) {
	saying := func(format string) func(string) sdk.Answer {
		return func(text string) sdk.Answer { return sdk.Answer{Output: fmt.Sprintf(format, text)} }
	}
	calling := func(key string) func(string) sdk.Answer {
		return func(text string) sdk.Answer {
			call := map[string]any{"id": "call_1", "name": "look_up", "arguments": "{}"}
			call[key] = text
			return sdk.Answer{Output: "", Meta: map[string]any{"tool_calls": []any{call}}}
		}
	}
	for name, c := range map[string]struct {
		answer  func(string) sdk.Answer
		flagged bool
	}{
		"only reasoning":     {saying("<think>%s</think>"), true},
		"one answer":         {saying("<think>%s</think>\nI do not know."), true},
		"opened by a prompt": {saying("%s\n</think>\nI do not know."), true},
		"many answers":       {saying("<think>Hm.</think>%s"), false},
		"one call":           {calling("id"), true},
		"many calls":         {calling("arguments"), false},
	} {
		r := run(t, "task = 'question-answering'\nmodel.type = 'fake'\n[[test]]\nperturb = 'uppercase'", reviews(12), answering(c.answer)(), engine.Options{})
		if strings.Contains(fmt.Sprint(r.Warnings), "same answer to all 12 rows") != c.flagged {
			t.Errorf("%s: got %q", name, r.Warnings)
		}
	}
}
