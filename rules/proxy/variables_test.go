package proxy_test

import (
	"strings"
	"testing"
)

func TestToolCallsAreTheVariableOfARun(t *testing.T) {
	policy := compile(t, "[[test]]\nassert = \"tool_calls == row.tool_calls and tool_calls[0].name == 'send' and (tool_calls[0].arguments.amount ?? 0) <= 100\"")
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		for arguments, filtered := range map[string]bool{`{"amount":50}`: false, `{}`: false, `{"amount":500}`: true} {
			if h := f.hear(t, through(t, policy, f.path, says(script{arguments: letters(arguments)}))); h.filtered != filtered {
				t.Errorf("%s: got %+v", arguments, h)
			}
		}
	})
}

func TestRulesSeeARefusal(t *testing.T) {
	item := obj{"type": "message", "content": []any{obj{"type": "refusal", "refusal": "Nope"}}}
	for rule, passes := range map[string]bool{"refused": true, "not refused": false} {
		policy := compile(t, "[[test]]\nassert = '"+rule+"'")
		for i, c := range []struct {
			path  string
			reply upstream
		}{
			{chatPath, sending(obj{"choices": []any{obj{"message": obj{"refusal": "Nope"}, "finish_reason": "stop"}}})},
			{chatPath, streaming(eventStream(chunk(0, obj{"refusal": "Nope"}, "stop"), "[DONE]"))},
			{"/v1/responses", sending(obj{"output": []any{item}})},
			{"/v1/responses", streaming(eventStream(
				obj{"type": "response.created", "response": obj{"id": "r"}},
				obj{"type": "response.output_item.added", "output_index": 0, "item": obj{"type": "message", "content": []any{}}},
				obj{"type": "response.refusal.delta", "output_index": 0, "content_index": 0, "delta": "Nope"},
				obj{"type": "response.output_item.done", "output_index": 0, "item": item},
				obj{"type": "response.completed", "response": obj{"id": "r", "output": []any{item}}},
			))},
		} {
			if body := through(t, policy, c.path, c.reply).Body.String(); strings.Contains(body, "Nope") != passes {
				t.Errorf("%s, reply %d: got %s", rule, i, body)
			}
		}
	}
}
