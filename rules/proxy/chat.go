package proxy

import (
	"time"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

const contentFilter = "content_filter"

var (
	// completionKeys are all that is kept around the choices of a chunk, or of a blocked reply.
	completionKeys = []string{"id", "object", "created", "model", "service_tier", "system_fingerprint", "usage", "moderation"}
	// choiceKeys leave out the token ids that some servers add, which spell the text.
	choiceKeys = []string{"index", "message", "finish_reason", "native_finish_reason", "stop_reason", "logprobs", "content_filter_results"}
)

func judgeChat(x *exchange, body *node) *node {
	choices := body.Get("choices").Items()
	if len(choices) == 0 {
		tree.Refuse("it has no choices")
	}
	x.outcomes.holds = true
	defer x.releaseOutcomes()
	aside := x.newReply()
	aside.scrub(body, "choices")
	var replies []map[string]any
	for i, choice := range choices {
		if aside.blocked {
			break
		}
		choices[i] = choice.Only(choiceKeys...)
		if r := x.newReply(); judgeChoice(r, choices[i]) {
			replies = append(replies, r.record)
		} else {
			choices[i] = filteredChoice(choice.Get("index").Index())
			body = body.Only(completionKeys...)
		}
	}
	if len(replies) > 0 {
		aside.settle(replies...)
	}
	if aside.blocked {
		x.outcomes.held = nil // No choice goes out, whatever its own verdict.
	}
	if aside.reportAside(); aside.blocked {
		return filteredChat(x)
	}
	return body.Set("choices", choices)
}

func judgeChoice(r *reply, choice *node) (allowed bool) {
	message := choice.Get("message")
	if message.IsNull() {
		tree.Refuse("a choice has no message")
	}
	r.scrub(choice, "message")
	r.checkChatMessage(message)
	r.judgeOutput([]*node{message.Get("content")}, choice.Get("finish_reason").Text())
	return !r.blocked
}

// checkChatMessage checks all of a message but its content.
func (r *reply) checkChatMessage(message *node) {
	if !message.Get("audio").IsNull() || len(message.Get("images").Items()) > 0 {
		refuseMedia()
	}
	r.refusal = r.refusal || message.Get("refusal").Text() != ""
	for _, call := range message.Get("tool_calls").Items() {
		tool := call.Get("function")
		if custom := call.Get("custom"); tool.IsNull() {
			tool = custom
		} else if !custom.IsNull() {
			tree.Refuse("a tool call is of two kinds")
		}
		r.noteCall(call.Get("id"), tool.Get("name").Text(), tool)
	}
	if function := message.Get("function_call"); !function.IsNull() {
		r.noteCall(nil, function.Get("name").Text(), function)
	}
	r.scrub(message, "content")
}

func filteredChoice(index int) *node {
	message := tree.Object("role", "assistant", "content", "", "refusal", nil)
	return tree.Object("index", index, "message", message, "logprobs", nil, "finish_reason", contentFilter)
}

func newCompletion(x *exchange, object string) *node {
	return tree.Object("id", newID("chatcmpl-"), "object", object, "created", int(time.Now().Unix()), "model", x.model)
}

func filteredChat(x *exchange) *node {
	choices := make([]*node, x.choices)
	for i := range choices {
		choices[i] = filteredChoice(i)
	}
	usage := tree.Object("prompt_tokens", 0, "completion_tokens", 0, "total_tokens", 0)
	return newCompletion(x, "chat.completion").Set("choices", choices).Set("usage", usage)
}
