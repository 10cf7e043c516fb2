package reply

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/chat"
	"github.com/jostle/jostle/sdk"
)

// Extras are what a chat model sends beside its text.
type Extras struct{ ToolCalls, Refusal, Usage any }

// Answers reports whether they make an answer without an output.
func (x Extras) Answers() bool { return x.calls() != nil || x.refusal() != "" }

// Or fills what is missing from other.
func (x Extras) Or(other Extras) Extras {
	or := func(a, b any) any {
		if a == nil {
			return b
		}
		return a
	}
	return Extras{or(x.ToolCalls, other.ToolCalls), or(x.Refusal, other.Refusal), or(x.Usage, other.Usage)}
}

// otherBlocks are the types of content that lie among a reply's calls and are none.
var otherBlocks = []any{"text", "thinking", "redacted_thinking", "message", "reasoning"}

// calls is nil or a list that is not empty.
func (x Extras) calls() any {
	list, isList := x.ToolCalls.([]any)
	if !isList && x.ToolCalls != nil {
		list = []any{x.ToolCalls}
	}
	list = slices.DeleteFunc(slices.Clone(list), func(entry any) bool {
		block, _ := entry.(map[string]any)
		kind, _ := block["type"].(string)
		return slices.Contains(otherBlocks, any(kind))
	})
	if len(list) == 0 {
		return nil
	}
	return list
}

const noReason = "no reason was given"

func (x Extras) refusal() string {
	if x.Refusal == true {
		return noReason
	}
	text, _ := x.Refusal.(string)
	return text
}

func (x Extras) check() error {
	switch x.Refusal.(type) {
	case nil, bool, string:
	default:
		return errors.New("refusal must be a text, true or false, but is " + Show(x.Refusal))
	}
	calls, _ := x.calls().([]any)
	for _, call := range calls {
		if _, isObject := call.(map[string]any); !isObject {
			return errors.New(`tool_calls must be a list of calls, as in [{"name": "find", "arguments": {}}], but is ` + Show(x.ToolCalls))
		}
	}
	return nil
}

// AddTo puts them in an answer's meta. A refusal with nothing beside it becomes the answer's error.
func (x Extras) AddTo(a *sdk.Answer) {
	added, refusal := map[string]any{"tool_calls": x.calls(), "usage": x.Usage}, x.refusal()
	if refusal != "" {
		added["refusal"] = refusal
	}
	maps.DeleteFunc(added, func(_ string, value any) bool { return value == nil })
	if len(added) == 0 {
		return
	}
	maps.Copy(added, a.Meta)
	a.Meta = added
	if empty := a.Output == nil || a.Output == ""; empty && refusal != "" {
		// The text is whole, since a mask would not know what is left of a secret or an address that was cut.
		a.Err = &sdk.Failure{Kind: sdk.Refused, Declined: true, Err: errors.New("the model refused: " + Clip(refusal, MaxBytes))}
	}
}

// OfChatAPI reads a reply in the shape of OpenAI's chat completions or responses, or of Anthropic's
// messages. Of any other it finds only the usage.
func OfChatAPI(response any) (text any, x Extras) {
	object, _ := response.(map[string]any)
	if usage, ok := first(object, "usage", "usageMetadata").(map[string]any); ok {
		x.Usage = usage
	}
	choices, _ := object["choices"].([]any)
	switch {
	case len(choices) > 0:
		choice, _ := choices[0].(map[string]any)
		message, _ := choice["message"].(map[string]any)
		text, x.ToolCalls, x.Refusal = chat.Text(message["content"]), message["tool_calls"], message["refusal"]
		if call := message["function_call"]; call != nil && x.calls() == nil {
			x.ToolCalls = []any{map[string]any{"type": "function", "function": call}}
		}
		if choice["finish_reason"] == "content_filter" {
			x.Refusal = cmp.Or(x.refusal(), "the server's content filter withheld the reply")
		}
	case object["type"] == "message" && object["role"] == "assistant":
		text, x.ToolCalls = chat.Text(object["content"]), blocksOf(object["content"], "tool_use")
		x.Refusal = object["stop_reason"] == "refusal"
	case object["object"] == "response":
		x.ToolCalls = blocksOf(object["output"], "function_call")
		for _, message := range blocksOf(object["output"], "message") {
			content := message.(map[string]any)["content"]
			if said := chat.Text(content); said != nil {
				text = said
			}
			for _, block := range blocksOf(content, "refusal") {
				x.Refusal = block.(map[string]any)["refusal"]
			}
		}
	}
	return text, x
}

// blocksOf returns the objects of a list that have a type.
func blocksOf(content any, kind string) (blocks []any) {
	list, _ := content.([]any)
	for _, entry := range list {
		if block, _ := entry.(map[string]any); block["type"] == kind {
			blocks = append(blocks, block)
		}
	}
	return blocks
}
