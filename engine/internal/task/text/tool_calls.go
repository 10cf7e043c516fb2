package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
)

// toolCall is a call without its id, which differs from one request to the next.
type toolCall struct {
	name string
	// arguments is a value of parseJSON, or else the text that the model wrote.
	arguments any
}

func (c toolCall) equal(other toolCall) bool {
	return c.name == other.name && equalJSON(c.arguments, other.arguments)
}

// sentCalls reads meta.tool_calls. An entry of an unknown shape must be equal in all but its id.
func sentCalls(sent any) (calls []toolCall) {
	if sent == nil {
		return nil
	}
	value, _ := parseJSON(record.Written(sent))
	for _, entry := range asList(value) {
		calls = append(calls, readCall(entry))
	}
	return calls
}

func asList(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// readCall takes the shapes of OpenAI, Anthropic, Gemini and LangChain. It may change the entry.
func readCall(entry any) toolCall {
	object, _ := entry.(map[string]any)
	for _, key := range [...]string{"function", "functionCall", "custom"} {
		if inner, ok := object[key].(map[string]any); ok {
			object = inner
		}
	}
	for _, key := range [...]string{"id", "call_id", "index"} {
		delete(object, key)
	}
	name, named := object["name"].(string)
	if !named {
		return toolCall{arguments: entry}
	}
	delete(object, "name")
	delete(object, "type")
	call := toolCall{name, object}
	for _, key := range [...]string{"parameters", "input", "args", "arguments"} {
		if arguments, given := object[key]; given {
			call.arguments = arguments
		}
	}
	if blank(call.arguments) {
		call.arguments = map[string]any{}
	} else if parsed, isJSON := parseJSON(record.Written(call.arguments)); isJSON {
		call.arguments = parsed
	}
	return call
}

// isCall tells a call from other JSON, in which an id counts.
func isCall(value any) bool {
	object, _ := value.(map[string]any)
	function, _ := object["function"].(map[string]any)
	switch object["type"] {
	case "tool_use", "tool_call", "function_call":
		return object["name"] != nil
	}
	bare := len(object) == 2 && object["name"] != nil && (object["arguments"] != nil || object["args"] != nil)
	return bare || function["name"] != nil && function["arguments"] != nil
}

// cutCalls takes the calls out of a text that is a call, a list of them or a chat message with some, or
// that has them in <tool_call> tags.
func cutCalls(text string) (rest string, calls []toolCall) {
	if strings.Contains(text, "<tool_call>") {
		return cutTaggedCalls(text)
	}
	if !strings.Contains(text, "name") {
		return text, nil
	}
	value, _ := parseJSON(text)
	if message, _ := value.(map[string]any); message["tool_calls"] != nil && (message["role"] != nil || len(message) == 1 || hasKey(message, "content")) {
		value = message["tool_calls"]
		rest, _ = record.FinalAnswer(record.Written(message["content"]))
	}
	for _, entry := range asList(value) {
		switch block, _ := entry.(map[string]any); {
		case isCall(entry):
			calls = append(calls, readCall(entry))
		case block["type"] == "text":
			rest += record.Written(block["text"])
		case block["type"] != "thinking":
			return text, nil
		}
	}
	if len(calls) == 0 {
		return text, nil
	}
	return rest, calls
}

func hasKey(object map[string]any, key string) bool {
	_, has := object[key]
	return has
}

func cutTaggedCalls(text string) (string, []toolCall) {
	var calls []toolCall
	var rest strings.Builder
	for {
		before, after, found := strings.Cut(text, "<tool_call>")
		if rest.WriteString(before); !found {
			return rest.String(), calls
		}
		var inside string
		inside, text, _ = strings.Cut(after, "</tool_call>")
		call := toolCall{arguments: strings.TrimSpace(inside)}
		if value, isJSON := parseJSON(inside); isJSON {
			call = readCall(value)
		}
		calls = append(calls, call)
	}
}

// differentCalls says how an output's calls differ from the other side's, or returns "". Their order does
// not count, since calls in one reply are made side by side.
func differentCalls(got, want []toolCall, other string) string {
	var extra []toolCall
	want = slices.Clone(want)
	for _, call := range got {
		if i := slices.IndexFunc(want, call.equal); i >= 0 {
			want = slices.Delete(want, i, i+1)
		} else {
			extra = append(extra, call)
		}
	}
	switch {
	case len(extra) == 0 && len(want) == 0:
		return ""
	case len(extra) == 0:
		return fmt.Sprintf("the output lacks a call of %s that %s has", record.Shown(want[0].name), other)
	case len(want) == 0:
		return fmt.Sprintf("the output has a call of %s that %s lacks", record.Shown(extra[0].name), other)
	case extra[0].name == want[0].name:
		return fmt.Sprintf("the output calls %s with %s, and %s with %s", record.Shown(extra[0].name), record.Shown(extra[0].arguments), other, record.Shown(want[0].arguments))
	}
	return fmt.Sprintf("the output calls %s, and %s calls %s", record.Shown(extra[0].name), other, record.Shown(want[0].name))
}
