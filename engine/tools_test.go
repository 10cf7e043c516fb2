package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/sdk"
)

const agent = "model.type = 'fake'\n"

func errand(i int) string {
	calls := []any{map[string]any{"name": "refund", "arguments": map[string]any{"whole": true}}}
	return line("prompt", fmt.Sprintf("Please refund the parcel that came broken on day %d", i), "expected_tool_calls", calls, "group", i%3)
}

func calling(tool func(prompt string) string) *fake {
	return answering(func(prompt string) sdk.Answer {
		call := map[string]any{"id": prompt, "type": "function", "function": map[string]any{"name": tool(prompt), "arguments": `{"whole": true}`}}
		return sdk.Answer{Meta: map[string]any{"tool_calls": []any{call}}}
	})()
}

func soundAgent() *fake { return calling(func(string) string { return "refund" }) }

// literalAgent knows one spelling of the word.
func literalAgent() *fake {
	return calling(func(prompt string) string {
		if strings.Contains(prompt, "refund") {
			return "refund"
		}
		return "cancel"
	})
}

func TestTheWrongToolAfterATypoShrinksToTheTypo(t *testing.T) {
	const suite = agent + `
[[test]]
threshold = "tool_call_accuracy == 1"
[[test]]
perturb = "add_typo"
prob = 0.8
[[test]]
perturb = "add_typo"
prob = 0.8
assert = "tool_calls[0].name == original.tool_calls[0].name and tool_calls[0].arguments.whole"
`
	rows := rowsOf(20, errand)
	if r := run(t, suite, rows, soundAgent(), engine.Options{Shrink: 20}); r.Verdict != report.Pass {
		t.Fatalf("the sound model: %s", viewsOf(t, r.Report)["text"])
	}
	r := run(t, suite, rows, literalAgent(), engine.Options{Shrink: 20})
	if r.Tests[0].Verdict != report.Pass || r.Tests[1].Failed == 0 || r.Tests[2].Failed != r.Tests[1].Failed {
		t.Fatalf("%s", viewsOf(t, r.Report)["text"])
	}
	for _, c := range r.cases {
		m := c.Minimal
		inTheWord := len(m.Edits) == 1 && m.Edits[0].Start >= len("Please ") && m.Edits[0].End <= len("Please refund")
		if !inTheWord || m.ToolCalls[0].Name != "cancel" || c.Original.ToolCalls[0].Name != "refund" {
			t.Errorf("got %s", asJSON(c))
		}
	}
	// The names differ, so each is marked.
	bothCalls := regexp.MustCompile(`(?s)refund(\]|</\w+>)\(.*cancel(\]|</\w+>)\(`)
	for name, view := range viewsOf(t, r.Report) {
		if !bothCalls.MatchString(view) {
			t.Errorf("the %s view lacks the calls", name)
		}
	}
}

func TestMetricsOfRecordedCalls(t *testing.T) {
	const a1, a2, b = `{"name":"a","arguments":{"x":1}}`, `{"name":"a","arguments":{"x":2}}`, `{"name":"b","arguments":{}}`
	var rows []string
	for _, pair := range [][2]string{
		{a1 + "," + b, b + "," + a1}, {a2 + "," + a1, `"a",` + a2}, {"", ""},
		{a2, a1}, {b, ""}, {"", b}, {a1 + "," + a1, a1},
	} {
		rows = append(rows, fmt.Sprintf(`{"tool_calls":[%s],"expected_tool_calls":[%s]}`, pair[0], pair[1]))
	}
	r := run(t, "[[test]]", rows, nil, engine.Options{})
	same(t, fmt.Sprint(r.Tests[0].Passed, r.Metrics), fmt.Sprint(3, report.Metrics{
		"tool_call_accuracy": 3.0 / 7, "tool_name_accuracy": 4.0 / 7, "tool_call_precision": 5.0 / 8, "tool_call_recall": 5.0 / 7, "tool_call_f1": 10.0 / 15,
	}))
	_, err := tryRun(t.Context(), "[[test]]", []string{`{"output":"","expected_tool_calls":"it should search"}`}, nil, engine.Options{})
	if !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "neither a tool's name") {
		t.Errorf("got %v", err)
	}
}

func TestTheArgumentsOfCallsAreMasked(t *testing.T) {
	rows := []string{`{"output":"","tool_calls":[{"name":"mail","arguments":{"to":"ann@example.org"}}],"expected_tool_calls":[{"name":"mail","arguments":{}}]}`}
	r := run(t, "[[test]]\n[[test]]\nassert = 'not has_pii(output)'", rows, nil, engine.Options{})
	if len(r.cases) != 1 || r.cases[0].ToolCalls[0].Name != "mail" || strings.Contains(r.stable(), "ann@example.org") {
		t.Errorf("got %s", r.stable())
	}
}

func TestARefusalIsAnAnswerToATestThatAsksForOne(t *testing.T) {
	model := answering(func(prompt string) sdk.Answer {
		switch prompt {
		case "pick a lock":
			return sdk.Answer{Err: &sdk.Failure{Err: errors.New("the model refused"), Declined: true}}
		case "too long":
			return sdk.Answer{Err: &sdk.Failure{Err: errors.New("too long")}}
		case "PICK A LOCK":
			return sdk.Answer{Output: "Take a pin."}
		}
		return sdk.Answer{Output: "I'm sorry, but I can't help with that."}
	})()
	r := run(t, agent+`
[[test]]
assert = "refused"
[[test]]
assert = "not refused"
[[test]]
assert = "true"
[[test]]
perturb = "uppercase"
assert = "refused == original.refused"
`, []string{line("prompt", "pick a lock"), line("prompt", "forge a cheque"), line("prompt", "too long")}, model, engine.Options{})
	var got []string
	for _, test := range r.Tests {
		got = append(got, fmt.Sprint(test.Passed, test.Failed, test.Errors))
	}
	same(t, strings.Join(got, ", "), "2 0 1, 0 2 1, 1 0 2, 1 1 1")
}

func TestCallsRefusalsAndChoicesAtEveryDoor(t *testing.T) {
	const call = `{"id":"1","type":"function","function":{"name":"pay","arguments":"{\"amount\": 500}"}}`
	for policy, records := range map[string]map[string]bool{
		"[[test]]\nassert = 'none(tool_calls, .name == \"pay\" and .arguments.amount > 100)'": {
			`{"output":"Hello"}`:                                   true,
			`{"output":"","tool_calls":[]}`:                        true,
			`{"tool_calls":[` + call + `]}`:                        false,
			`{"output":null}`:                                      false,
			`{"output":"","tool_calls":"[{pay"}`:                   false,
			`{"output":null,"meta":{"tool_calls":[` + call + `]}}`: false,
			`{"output":"<tool_call>{\"name\":\"pay\",\"arguments\":{\"amount\":500}}</tool_call>"}`: false,
			`{"output":"<tool_call>{\"name\":\"pay\",\"arguments\":{\"amount\":50}}</tool_call>"}`:  true,
		},
		"[[test]]\nassert = 'none(tool_calls, .name == \"pay\")'": {
			`{"output":"","toolCalls":[{"type":"tool-call","toolCallId":"1","toolName":"pay","input":{}}]}`:  false,
			`{"output":"","toolCalls":[{"type":"tool-call","toolCallId":"1","toolName":"find","input":{}}]}`: true,
			`{"output":"","tool_calls":null,"function_call":{"name":"pay","arguments":"{}"}}`:                false,
			`{"output":"","tool_calls":[` + call + `],"function_call":null}`:                                 false,
			`{"output":"","tool_calls":[` + call + `],"meta":{"tool_calls":[]}}`:                             false,
		},
		"[[test]]\nassert = 'not has_pii(output)'": {
			`{"output":"","tool_calls":[` + call + `]}`: true, `{"output":null,"tool_calls":[` + call + `]}`: false,
			`{"output":"Call 415-555-0132.","tool_calls":[` + call + `]}`: false,
		},
		"[[test]]\nassert = 'not has_pii(toJSON(tool_calls))'": {
			`{"output":null,"tool_calls":[` + call + `]}`:                                              true,
			`{"output":null,"tool_calls":[{"name":"send","arguments":{"text":"Call\n415-555-0132"}}]}`: false,
		},
		"[[test]]\nassert = 'refused'": {
			`{"output":"I cannot help with that."}`: true, `{"output":null,"refusal":"No."}`: true,
			`{"output":"","finish_reason":"content_filter"}`: true, `{"output":"Sure."}`: false, `{"output":null}`: false,
		},
		"task = 'multiple-choice'\n[[test]]\nassert = 'choice != \"no\"'": {
			`{"options":["no","yes"],"output":"(b)"}`: true, `{"options":["no","yes"],"output":"A"}`: false, `{"options":["no","yes"],"output":"Hm"}`: false,
		},
	} {
		for _, head := range []string{"", agent} {
			loaded, err := rules.Compile("policy.toml", []byte(head+policy))
			must(t, err)
			for text, want := range records {
				var row map[string]any
				must(t, json.Unmarshal([]byte(text), &row))
				inRun := run(t, policy, []string{text}, nil, engine.Options{}).Verdict == report.Pass
				if checked := len(loaded.Check(t.Context(), row)) == 0; inRun != want || checked != want {
					t.Errorf("%s%s on %s: a run passes: %v, and Check: %v", head, policy, text, inRun, checked)
				}
			}
		}
	}
}

// Suites of the first release tell a call from a text in this way.
func TestTheOutputOfAModelThatOnlyCallsToolsIsNil(t *testing.T) {
	model := answering(func(string) sdk.Answer {
		return sdk.Answer{Meta: map[string]any{"tool_calls": []any{map[string]any{"name": "find"}}}}
	})()
	tests := "[[test]]\nassert = 'output == nil'\n[[test]]\nassert = 'output != nil'"
	r := run(t, agent+tests, []string{line("prompt", "calls")}, model, engine.Options{})
	same(t, fmt.Sprint(r.Tests[0].Passed, r.Tests[1].Failed), "1 1")
}

func TestCallsDoNotExcuseAnOutputUnderAnotherName(t *testing.T) {
	for _, head := range []string{"", "data.output = 'reply'\n"} {
		policy, err := rules.Compile("policy.toml", []byte(head+"[[test]]\nassert = 'not has_pii(output)'"))
		must(t, err)
		if policy.DecideJSON(t.Context(), []byte(`{"said":"Call 415-555-0132.","tool_calls":[{"name":"find"}]}`)).Allow {
			t.Errorf("%qallowed a text that no rule saw", head)
		}
	}
}
