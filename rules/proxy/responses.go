package proxy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// unjudgedKeys of a response are its output, which is judged item by item, and what it repeats of
// the request. A rule would otherwise block a reply for the instruction not to break that rule.
var unjudgedKeys = []string{
	"output", "instructions", "tools", "tool_choice", "text", "prompt", "metadata", "reasoning", "conversation",
	"user", "safety_identifier", "prompt_cache_key", "prompt_cache_retention", "truncation",
}

// partKind is a kind of text in an item of the output.
type partKind struct {
	// name is its type, list the item's key for it, and key its own for the text.
	name, list, key string
	// textEvent starts the names of its delta and done events, and partEvent those of added and done.
	textEvent, partEvent string
}

var (
	outputText = &partKind{"output_text", "content", "text", "response.output_text", "response.content_part"}
	partKinds  = []*partKind{
		outputText,
		{"refusal", "content", "refusal", "response.refusal", "response.content_part"},
		{"reasoning_text", "content", "text", "response.reasoning_text", "response.content_part"},
		{"summary_text", "summary", "text", "response.reasoning_summary_text", "response.reasoning_summary_part"},
	}
	partLists = []string{"summary", "content"}
)

func kindOfPart(part *node) *partKind {
	name := part.Get("type").Text()
	i := slices.IndexFunc(partKinds, func(kind *partKind) bool { return kind.name == name })
	if i < 0 {
		tree.Refuse("an item has a part of an unknown kind")
	}
	return partKinds[i]
}

// hasParts reports whether an item's texts come in parts, which can flow.
func hasParts(item *node) bool {
	kind := item.Get("type").Text()
	return kind == "message" || kind == "reasoning"
}

func judgeResponse(x *exchange, body *node) *node {
	output, r := body.Get("output"), x.newReply()
	if !output.IsList() {
		tree.Refuse("it has no output")
	}
	if r.scrub(body, unjudgedKeys...); r.blocked {
		r.abandon()
		return filteredResponse(x)
	}
	var texts []*node
	for _, item := range output.Items() {
		if !hasParts(item) {
			r.checkItem(item)
			continue
		}
		r.scrub(item, "content")
		for _, part := range item.Get("content").Items() {
			r.refusal = r.refusal || kindOfPart(part).name == "refusal"
			if kindOfPart(part) == outputText {
				texts = append(texts, part.Get("text"))
				r.scrub(part, "text")
			} else {
				r.scrub(part)
			}
		}
	}
	if r.judgeOutput(texts, finishReasonOf(body)); r.blocked {
		return markFiltered(body, nil)
	}
	return body
}

// checkItem checks a whole item that is neither a message nor reasoning.
func (r *reply) checkItem(item *node) {
	kind := item.Get("type").Text()
	if kind == "image_generation_call" {
		refuseMedia()
	}
	if tool, isCall := strings.CutSuffix(kind, "_call"); isCall || kind == "mcp_approval_request" {
		r.noteCall(cmp.Or(item.Get("call_id"), item.Get("id")), cmp.Or(item.Get("name").Text(), tool), item)
	}
	r.scrub(item)
}

func finishReasonOf(response *node) string {
	return cmp.Or(response.Get("incomplete_details").Get("reason").Text(), response.Get("status").Text())
}

// markFiltered drops the keys that it does not know, since some servers repeat the text in one.
func markFiltered(response *node, output []*node) *node {
	known := slices.Concat(unjudgedKeys, []string{"id", "object", "created_at", "model", "parallel_tool_calls", "temperature", "top_p", "usage"})
	return response.Only(known...).Set("output", output).Set("error", nil).
		Set("status", "incomplete").Set("incomplete_details", tree.Object("reason", contentFilter))
}

func newResponse(x *exchange) *node {
	return tree.Object("id", newID("resp_"), "object", "response", "created_at", int(time.Now().Unix()), "model", x.model,
		"status", "in_progress", "output", tree.List(), "tools", tree.List(), "tool_choice", "auto", "parallel_tool_calls", tree.Raw("true"))
}

func filteredResponse(x *exchange) *node { return markFiltered(newResponse(x), nil) }
