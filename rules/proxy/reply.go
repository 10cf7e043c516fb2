package proxy

import (
	"maps"
	"strings"
	"time"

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
	// record is set once the reply is whole.
	record map[string]any
	// waiting are the checks of side texts to run then, and settled decides for them while they do.
	waiting []func()
	settled func(text string) rules.Decision
}

type toolCall struct{ id, name, arguments string }

func (x *exchange) newReply() *reply { return &reply{x: x} }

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
	originals := textsIn(texts)
	if r.finish(strings.Join(originals, ""), r.lateColumns(finishReason)); r.blocked {
		r.abandon()
		return
	}
	decision := r.x.onReply.Decide(r.x.ctx, r.record)
	masked := r.outputOf(decision)
	r.report(r.record, decision)
	shareMasks(texts, originals, masked)
}

// finish makes the record of a whole reply, and gives the side texts their last check.
func (r *reply) finish(output string, late map[string]any) {
	r.record = r.x.recordWith(output)
	maps.Copy(r.record, late)
	r.settle(r.record)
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
