package reply

import (
	"errors"
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/finish"
	"github.com/jostle/jostle/sdk"
)

// Extras are what a chat model sends beside its text.
type Extras struct{ ToolCalls, Refusal, Usage, FinishReason any }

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
	return Extras{or(x.ToolCalls, other.ToolCalls), or(x.Refusal, other.Refusal), or(x.Usage, other.Usage), or(x.FinishReason, other.FinishReason)}
}

// Fault returns why an output that ended as they say must not be judged, or nil.
func (x Extras) Fault(output any) error {
	return finish.Fault(&sdk.Answer{Output: output, Meta: map[string]any{"finish_reason": x.FinishReason}})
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

// AddTo puts them in an answer's meta. A fault, or a refusal with nothing beside it, becomes the answer's error.
func (x Extras) AddTo(a *sdk.Answer) {
	added, refusal := map[string]any{"tool_calls": x.calls(), "usage": x.Usage, "finish_reason": x.FinishReason}, x.refusal()
	if refusal != "" {
		added["refusal"] = refusal
	}
	maps.DeleteFunc(added, func(_ string, value any) bool { return value == nil })
	if len(added) == 0 {
		return
	}
	maps.Copy(added, a.Meta)
	a.Meta = added
	if fault := x.Fault(a.Output); fault != nil {
		a.Err = fault
	} else if empty := a.Output == nil || a.Output == ""; empty && refusal != "" {
		// The text is whole, since a mask would not know what is left of a secret or an address that was cut.
		a.Err = &sdk.Failure{Kind: sdk.Refused, Declined: true, Err: errors.New("the model refused: " + Clip(refusal, MaxBytes))}
	}
}
