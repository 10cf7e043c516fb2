package record

import (
	"strings"
)

// ToolCalls is the key of an answer's calls in its Meta, and the name of their column and variable.
const ToolCalls = "tool_calls"

// Call is a call of a tool, without its id, which differs from one request to the next.
type Call struct {
	// Name is empty where the call cannot be read.
	Name string
	// Arguments is a JSON value, or else the text that the model wrote.
	Arguments any
}

// ListedCalls reads a value that holds nothing but calls, also as the text of a cell.
func ListedCalls(listed any) (calls []Call) {
	// By way of its text, any Go value becomes a plain one that may be changed.
	text := strings.TrimSpace(Written(listed))
	if text == "" || text == "null" {
		return nil
	}
	for _, entry := range asList(Held(text)) {
		calls = append(calls, readCall(entry))
	}
	return calls
}

// readCall takes the shapes of OpenAI, Anthropic, Gemini, Bedrock, LangChain and the AI SDK. It may change the entry.
func readCall(entry any) Call {
	object, _ := entry.(map[string]any)
	for _, key := range [...]string{"function", "functionCall", "toolUse", "custom"} {
		if inner, ok := object[key].(map[string]any); ok {
			object = inner
		}
	}
	for _, key := range [...]string{"id", "call_id", "toolUseId", "toolCallId", "index"} {
		delete(object, key)
	}
	name, named := firstSet(object["name"], object["toolName"]).(string)
	if !named {
		return Call{Arguments: entry}
	}
	delete(object, "name")
	delete(object, "toolName")
	delete(object, "type")
	call := Call{name, object}
	for _, key := range [...]string{"parameters", "input", "args", "arguments"} {
		if arguments, given := object[key]; given {
			call.Arguments = Held(arguments)
		}
	}
	if blank(call.Arguments) {
		call.Arguments = map[string]any{}
	}
	return call
}

// IsCall tells a call from other JSON, in which an id counts.
func IsCall(value any) bool {
	object, _ := value.(map[string]any)
	switch object["type"] {
	case "tool_use", "tool_call", "function_call":
		return object["name"] != nil
	}
	function, _ := object["function"].(map[string]any)
	gemini, _ := object["functionCall"].(map[string]any)
	hasArguments := object["arguments"] != nil || object["args"] != nil || object["parameters"] != nil
	bare := len(object) == 2 && object["name"] != nil && hasArguments
	wrapped := function["name"] != nil && function["arguments"] != nil
	return bare || wrapped || gemini["name"] != nil
}

// CutCalls takes the calls out of a text that is a call, a list of them or a chat message with some, or
// that has them in <tool_call> tags.
func CutCalls(text string) (rest string, calls []Call) {
	if strings.Contains(text, "<tool_call>") {
		return cutTaggedCalls(text)
	}
	if !strings.Contains(text, "name") {
		return text, nil
	}
	value := Held(text)
	message, _ := value.(map[string]any)
	if isMessageWithCalls(message) {
		rest, _ = FinalAnswer(Written(message["content"]))
		if calls = ListedCalls(message[ToolCalls]); len(calls) > 0 {
			return rest, calls
		}
		return text, nil
	}
	if blocks, inBlocks := message["content"].([]any); inBlocks && message["role"] == "assistant" {
		value = blocks
	}
	for _, entry := range asList(value) {
		switch block, _ := entry.(map[string]any); {
		case IsCall(entry):
			calls = append(calls, readCall(entry))
		case block["type"] == "text":
			rest += Written(block["text"])
		case block["type"] != "thinking":
			return text, nil
		}
	}
	if len(calls) == 0 {
		return text, nil
	}
	return rest, calls
}

func isMessageWithCalls(message map[string]any) bool {
	_, hasContent := message["content"]
	return message[ToolCalls] != nil && (message["role"] != nil || len(message) == 1 || hasContent)
}

func cutTaggedCalls(text string) (string, []Call) {
	var calls []Call
	var rest strings.Builder
	for {
		before, after, found := strings.Cut(text, "<tool_call>")
		if rest.WriteString(before); !found {
			return rest.String(), calls
		}
		var inside string
		inside, text, _ = strings.Cut(after, "</tool_call>")
		calls = append(calls, readCall(Held(strings.TrimSpace(inside))))
	}
}
