package reply

import (
	"cmp"

	"github.com/jostle/jostle/engine/internal/chat"
)

// The finish reasons that the engine acts on, in the words of OpenAI's chat completions.
const (
	CutOff    = "length"
	brokenOff = "error"
	filtered  = "content_filter"
)

// OfChatAPI reads a reply in the shape of OpenAI's chat completions or responses, or of Anthropic's
// messages. Of any other it finds only the usage.
func OfChatAPI(response any) (text any, x Extras) {
	object, _ := response.(map[string]any)
	choices, _ := object["choices"].([]any)
	switch {
	case len(choices) > 0:
		choice, _ := choices[0].(map[string]any)
		text, x = ofChoice(choice)
	case object["type"] == "message" && object["role"] == "assistant":
		text, x = ofMessage(object)
	case object["object"] == "response":
		text, x = ofResponse(object)
	}
	if usage, ok := first(object, "usage", "usageMetadata").(map[string]any); ok {
		x.Usage = usage
	}
	if x.FinishReason == filtered {
		x.Refusal = cmp.Or(x.refusal(), "the server's content filter withheld the reply")
	}
	return text, x
}

func ofChoice(choice map[string]any) (text any, x Extras) {
	message, _ := choice["message"].(map[string]any)
	x = Extras{ToolCalls: message["tool_calls"], Refusal: message["refusal"], FinishReason: choice["finish_reason"]}
	if call := message["function_call"]; call != nil && x.calls() == nil {
		x.ToolCalls = []any{map[string]any{"type": "function", "function": call}}
	}
	if _, failed := choice["error"].(map[string]any); failed {
		x.FinishReason = brokenOff
	}
	return chat.Text(message["content"]), x
}

func ofMessage(message map[string]any) (text any, x Extras) {
	reason := message["stop_reason"]
	if reason == "max_tokens" || reason == "model_context_window_exceeded" {
		reason = CutOff
	}
	return chat.Text(message["content"]), Extras{ToolCalls: blocksOf(message["content"], "tool_use"), Refusal: reason == "refusal", FinishReason: reason}
}

// ofResponse joins the texts of all the messages, as clients do.
func ofResponse(response map[string]any) (text any, x Extras) {
	x = Extras{ToolCalls: blocksOf(response["output"], "function_call"), FinishReason: endOfResponse(response)}
	for _, message := range blocksOf(response["output"], "message") {
		content := message.(map[string]any)["content"]
		if said, isText := chat.Text(content).(string); isText {
			before, _ := text.(string)
			text = before + said
		}
		for _, block := range blocksOf(content, "refusal") {
			x.Refusal = block.(map[string]any)["refusal"]
		}
	}
	return text, x
}

func endOfResponse(response map[string]any) any {
	details, _ := response["incomplete_details"].(map[string]any)
	switch status := response["status"]; {
	case details["reason"] == filtered:
		return filtered
	case status == "incomplete":
		return CutOff
	case status == "failed", status == "cancelled":
		return brokenOff
	default:
		return status
	}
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
