package proxy

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/internal/conduct"
	"github.com/jostle/jostle/rules/record"
)

const toolCallsColumn = "tool_calls"

// reply gathers the verdict on one choice. Its output meets every rule. Each of its side texts, such
// as reasoning, meets those that forbid a match.
type reply struct {
	x         *exchange
	calls     []toolCall
	elsewhere rules.Violations
	blocked   bool
	reported  bool
	// refusal says that the reply has a text in the place that its API keeps for one.
	refusal bool
}

type toolCall struct{ id, name, arguments string }

func (x *exchange) newReply() *reply { return &reply{x: x} }

// checkSide returns a side text as it may leave, unless that blocks the reply.
func (r *reply) checkSide(text string) string {
	if text == "" || r.blocked {
		return ""
	}
	decision := r.x.onSide.Decide(r.x.ctx, r.x.recordWith(text))
	r.noteSide(decision)
	return r.outputOf(decision)
}

func (r *reply) noteSide(decision rules.Decision) {
	r.blocked = r.blocked || !decision.Allow
	r.x.relate(decision.Violations)
	for _, violation := range decision.Violations {
		known := func(v rules.Violation) bool { return v.Test == violation.Test && v.Action == violation.Action }
		if !slices.ContainsFunc(r.elsewhere, known) {
			r.elsewhere = append(r.elsewhere, violation)
		}
	}
}

func (r *reply) outputOf(decision rules.Decision) string {
	text, isText := decision.Output.(string)
	r.blocked = r.blocked || !decision.Allow || !isText
	return text
}

// judgeOutput ends a whole reply, and masks its texts in place. They are judged as one, since
// clients join them.
func (r *reply) judgeOutput(texts []*node, finishReason string) {
	if r.blocked {
		r.abandon()
		return
	}
	originals := make([]string, len(texts))
	for i, text := range texts {
		originals[i] = text.Text()
	}
	record := r.x.recordWith(strings.Join(originals, ""))
	maps.Copy(record, r.lateColumns(finishReason))
	decision := r.x.onReply.Decide(r.x.ctx, record)
	rest := r.outputOf(decision)
	r.report(record, decision)
	for i, original := range originals {
		var masked string
		masked, rest = cutRunes(rest, utf8.RuneCountInString(original))
		setText(texts[i], original, masked)
	}
}

// cutRunes finds a part of a masked text again: masking keeps the count of code points.
func cutRunes(text string, count int) (before, after string) {
	for i := range text {
		if count == 0 {
			return text[:i], text[i:]
		}
		count--
	}
	return text, ""
}

// lateColumns has meta.tool_calls as the openai adapter gives it, for a suite that also runs in CI.
func (r *reply) lateColumns(finishReason string) map[string]any {
	asSent := []any{}
	for _, call := range r.calls {
		asSent = append(asSent, map[string]any{"id": call.id, "type": "function", "function": map[string]any{"name": call.name, "arguments": call.arguments}})
	}
	columns := map[string]any{
		toolCallsColumn: conduct.CallValues(record.ListedCalls(asSent)),
		"refusal":       r.refusal,
		"finish_reason": finishReason,
		"latency_ms":    float64(time.Since(r.x.called).Microseconds()) / 1000,
	}
	if len(asSent) > 0 {
		columns["meta"] = map[string]any{toolCallsColumn: asSent}
	}
	return columns
}

// abandon ends a reply whose output has no verdict, because something else blocked it.
func (r *reply) abandon() {
	r.blocked = true
	if len(r.elsewhere) > 0 {
		r.report(r.x.record, rules.Decision{})
	}
}

// reportAside is for the text around the choices, which is worth an outcome only if it breaks a rule.
func (r *reply) reportAside() {
	if len(r.elsewhere) > 0 {
		r.report(r.x.record, rules.Decision{Allow: !r.blocked})
	}
}

func (r *reply) report(record map[string]any, decision rules.Decision) {
	if !r.reported {
		r.reported = true
		r.x.relate(decision.Violations)
		r.x.observe(Outcome{Stage: "reply", Record: record, Decision: decision, Elsewhere: r.elsewhere})
	}
}
