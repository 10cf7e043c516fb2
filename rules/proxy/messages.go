package proxy

import (
	"strings"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// refusal is the stop reason of a message that Anthropic's own filters end.
const refusal = "refusal"

func judgeMessage(x *exchange, body *node) *node {
	content, r := body.Get("content"), x.newReply()
	if !content.IsList() {
		tree.Refuse("it has no content")
	}
	r.scrub(body, "content")
	filtered := filteredMessage(x)
	if !r.blocked {
		copyKeys(filtered, body, "id", "model", "usage")
	}
	var texts []*node
	for _, block := range content.Items() {
		if block.Get("type").Text() == "text" {
			texts = append(texts, block.Get("text"))
			r.scrub(block, "text")
		} else {
			r.checkBlock(block)
		}
	}
	if r.judgeOutput(texts, body.Get("stop_reason").Text()); r.blocked {
		return filtered
	}
	return body
}

// checkBlock checks a whole block that is not text.
func (r *reply) checkBlock(block *node) {
	kind := block.Get("type").Text()
	if kind == "image" {
		refuseMedia()
	}
	if isToolUse(kind) {
		r.noteCall(block.Get("id"), block.Get("name").Text(), block)
	}
	r.scrub(block)
}

func isToolUse(kind string) bool { return strings.HasSuffix(kind, "tool_use") }

func filteredMessage(x *exchange) *node {
	return tree.Object("id", newID("msg_"), "type", "message", "role", "assistant", "model", x.model, "content", tree.List(),
		"stop_reason", refusal, "stop_sequence", nil, "usage", tree.Object("input_tokens", 0, "output_tokens", 0))
}

func copyKeys(to, from *node, keys ...string) {
	for _, m := range from.Only(keys...).Members() {
		to.Set(m.Key, m.Value)
	}
}
