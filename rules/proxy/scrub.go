package proxy

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

const maxLabelBytes = 256

// isLabel reports whether a member is one of the server's ids or enumerated values. A rule is not
// about those: one against long numbers or the word "assistant" would block every reply.
func isLabel(m tree.Member) bool {
	switch m.Key {
	case "id", "call_id", "item_id", "tool_use_id", "file_id", "container_id", "previous_response_id", "approval_request_id",
		"type", "object", "model", "role", "status", "phase", "format", "reason", "finish_reason", "native_finish_reason", "stop_reason",
		"service_tier", "system_fingerprint", "inference_geo", "expires_at":
		return m.Value.IsText() && isWord(m.Value.Escaped())
	}
	return false
}

func isWord(text string) bool {
	return len(text) <= maxLabelBytes && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' })
}

// isSealed reports whether a member is ciphertext or a signature, which the client must send back as it is.
func isSealed(object *node, m tree.Member) bool {
	switch m.Key {
	case "signature", "thought_signature", "encrypted_content", "encrypted_index", "encrypted_stdout":
	case "data":
		if kind := object.Get("type").Escaped(); kind != "redacted_thinking" && kind != "reasoning.encrypted" {
			return false
		}
	default:
		return false
	}
	return m.Value.IsText() && !strings.ContainsAny(m.Value.Escaped(), " .@")
}

// scrub checks every string in a value as a side text, and masks it in place. So a field that is new
// to an API is checked too. The keys in except, of the value itself, are left to the caller.
func (r *reply) scrub(value *node, except ...string) {
	switch {
	case value.IsText():
		r.checkText(value)
	case value.IsList():
		for _, item := range value.Items() {
			r.scrub(item)
		}
	case value.IsObject():
		for _, m := range value.Members() {
			if !isLabel(m) && !isSealed(value, m) && !slices.Contains(except, m.Key) {
				r.scrubMember(m)
			}
		}
	}
}

func (r *reply) scrubMember(m tree.Member) {
	if !isIdentifier(m.Key) {
		r.nowAndAtEnd(func() { r.blocked = r.checkSide(m.Key) != m.Key || r.blocked })
	}
	structured := m.Value.IsObject() || m.Value.IsList()
	switch key := strings.ToLower(m.Key); {
	case m.Value.IsNull():
	case key == "logprobs" && m.Value.IsList(): // its tokens and bytes spell the text again
		m.Value.Become(tree.List())
	case key == "logprobs":
		m.Value.Become(tree.Raw("null"))
	case key == "arguments" && m.Value.IsText():
		r.checkArguments(m.Value)
	case structured && slices.Contains(argumentKeys, key):
		text := m.Value.String()
		r.nowAndAtEnd(func() {
			if passed := r.checkJSON(text); !r.blocked {
				m.Value.Become(tree.Raw(passed))
			}
		})
	default:
		r.scrub(m.Value)
	}
}

// argumentKeys hold what a model gives a tool. There it chooses the keys and the numbers too.
var argumentKeys = []string{"arguments", "input", "action", "actions", "operation", "code", "queries"}

// isIdentifier reports whether a key is written as the APIs write theirs: with one digit at most, as in
// ephemeral_5m_input_tokens.
func isIdentifier(key string) bool {
	isOther := func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }
	if i := strings.IndexAny(key, "0123456789"); i > 0 && key[i-1] == '_' {
		return !strings.ContainsFunc(key[:i], isOther) && !strings.ContainsFunc(key[i+1:], isOther)
	}
	return !strings.ContainsFunc(key, isOther)
}

func setText(n *node, old, text string) {
	if text != old {
		n.Become(tree.Of(text))
	}
}

// noteCall adds a call to the tool_calls column. It comes before scrub, since rules see a text before masking.
func (r *reply) noteCall(id *node, name string, call *node) {
	var arguments string
	if i := slices.IndexFunc(argumentKeys, func(key string) bool { return !call.Get(key).IsNull() }); i >= 0 {
		if value := call.Get(argumentKeys[i]); value.IsText() {
			arguments = value.Text()
		} else {
			arguments = value.String()
		}
	}
	r.calls = append(r.calls, toolCall{id.Text(), name, arguments})
}
