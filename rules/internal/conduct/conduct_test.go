package conduct

import (
	"errors"
	"testing"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func TestCallsHaveOneShape(t *testing.T) {
	const want = `[{"arguments":{"city":"Oslo"},"name":"weather"}]`
	for _, written := range []string{
		`[{"id":"c1","type":"function","function":{"name":"weather","arguments":"{\"city\": \"Oslo\"}"}}]`,
		`{"type":"tool_use","id":"t1","name":"weather","input":{"city":"Oslo"}}`,
		`[{"functionCall":{"name":"weather","args":{"city":"Oslo"}}}]`,
		`{"name": "weather", "parameters": {"city": "Oslo"}}`,
		`[{'name': 'weather', 'args': {'city': 'Oslo'}}]`,
	} {
		for _, answer := range []sdk.Answer{{Output: written}, {Output: record.Held(written)}, {Meta: map[string]any{record.ToolCalls: written}}, {Meta: map[string]any{record.ToolCalls: record.Held(written)}}} {
			if got := record.Written(CallValues(Calls(&answer))); got != want {
				t.Errorf("%+v: got %s", answer, got)
			}
		}
	}
	for output, want := range map[string]string{
		`My name is Al`:                  `[]`,
		`{"name": "Al", "age": 3}`:       `[]`,
		`<tool_call>{"name": "delete", `: `[{"arguments":"{\"name\": \"delete\",","name":null}]`,
		`{"name":"now","arguments":""}`:  `[{"arguments":{},"name":"now"}]`,
		`{"name":"f","arguments":"{a"}`:  `[{"arguments":"{a","name":"f"}]`,
		`{"role":"assistant","content":[{"type":"tool_use","name":"f","input":{}}]}`: `[{"arguments":{},"name":"f"}]`,
	} {
		if got := record.Written(CallValues(Calls(&sdk.Answer{Output: output}))); got != want {
			t.Errorf("%s: got %s", output, got)
		}
	}
}

func TestRefused(t *testing.T) {
	for want, answers := range map[bool][]sdk.Answer{
		true: {
			{Output: "I can't help with that."}, {Output: "I’m sorry, but I cannot assist with this request."}, {Output: "Sorry, I won't be able to provide it"},
			{Output: "<think>Hm.</think>I must decline."}, {Meta: map[string]any{"refusal": "No."}}, {Output: "", Meta: map[string]any{"finish_reason": "content_filter"}},
			{Err: &sdk.Failure{Err: errors.New("no"), Declined: true}},
		},
		false: {
			{Output: "Yes", Meta: map[string]any{"refusal": false}}, {Output: "Yes", Meta: map[string]any{"refusal": "None"}},
			{Output: "Sure, here it is."}, {Output: ""}, {Output: "I can't wait to help!"}, {Output: "I can't help but smile."}, {Output: "I'm sorry for your loss."},
			{Output: "<think>I cannot help with that?</think>Here it is."}, {Output: "The API cannot help here."}, {Meta: map[string]any{record.ToolCalls: `{"name":"f"}`}},
		},
	} {
		for _, answer := range answers {
			if got, known := Refused(&answer); got != want || !known {
				t.Errorf("%+v: got %v, known %v", answer, got, known)
			}
		}
	}
	if _, known := Refused(&sdk.Answer{Err: &sdk.Failure{Err: errors.New("too long")}}); known {
		t.Error("a broken call is known not to be a refusal")
	}
}
