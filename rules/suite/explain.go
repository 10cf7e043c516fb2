package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
)

// Explanation says why a case did not pass. Its message is masked, and under redact has no text of the row.
type Explanation struct {
	Message string
	// Column names the text that was judged, and is "" for the output. Text is that text, not masked.
	Column, Text string
	// Start and End are the bytes of Text that matched, if HasSpan.
	Start, End int
	HasSpan    bool

	search *expression.Observation
}

// Spans returns the span, with any further ones that the same search of an expression finds.
func (x Explanation) Spans() [][2]int {
	if x.search != nil {
		if spans := x.search.Matches(); len(spans) > 0 {
			return spans
		}
	}
	if x.HasSpan {
		return [][2]int{{x.Start, x.End}}
	}
	return nil
}

// untrue is an assert that came out false.
type untrue struct{ last expression.Observation }

func (*untrue) Error() string { return "the assertion is false" }

// disagreement is a compare whose two sides differ.
type disagreement struct {
	against   string
	got, want any
}

func (*disagreement) Error() string { return "the values differ" }

type whereError struct{ error }

func (e whereError) Unwrap() error { return e.error }

// otherSideError is a compare that could not be worked out on the original or on expected.
type otherSideError struct {
	against string
	error
}

func (e otherSideError) Unwrap() error { return e.error }

// Explain describes a finding of Where or Assert on the same case.
func (e *Evaluator) Explain(ctx context.Context, t *Test, c *Case, f Finding) Explanation {
	if f.Verdict == Pass {
		return Explanation{}
	}
	if f.cause == nil && t.assert != nil {
		f = e.assert(ctx, t, c)
	}
	var x Explanation
	ordinary := true
	switch cause := f.cause.(type) { //nolint:errorlint // These are never wrapped.
	case nil:
		x = e.explainRule(t, c)
	case *untrue:
		x = e.explainUntrue(t, c, &cause.last)
	case *disagreement:
		show := e.showFor(t, c)
		x.Message = fmt.Sprintf("%s is %s, but %s for %s", t.compare.Source, show(cause.got), show(cause.want), cause.against)
		if t.Redact {
			x.Message = fmt.Sprintf("%s differs from that of %s", t.compare.Source, cause.against)
		}
	default:
		x.Message, ordinary = describe(cause, t.Redact, e.showFor(t, c)), false
	}
	if _, inWhere := f.cause.(whereError); f.Verdict == Fail && !x.HasSpan && !inWhere { //nolint:errorlint // As above.
		e.spanListed(ctx, t, c, &x)
	}
	switch {
	case t.message != "" && ordinary:
		x.Message = t.message
	case t.message != "" && f.Verdict == Fail:
		x.Message = t.message + " (" + x.Message + ")"
	}
	if t.Redact {
		x = Explanation{Message: x.Message, Column: x.Column}
	}
	x.Message = e.suite.Mask(x.Message)
	return x
}

// EachMatch visits each text in which a failed rule found what it forbids, with the byte spans in order.
// The column is as in an Explanation, and the text is not masked. A test with redact has none.
func (e *Evaluator) EachMatch(ctx context.Context, t *Test, c *Case, f Finding, visit func(column, text string, spans [][2]int)) {
	if _, inWhere := errors.AsType[whereError](f.cause); f.Verdict != Fail || inWhere || t.Redact {
		return
	}
	all, _ := e.machine.Banned(ctx, expression.AnatomyOf(t).Bans, c)
	for _, found := range all {
		if found.Column == "output" {
			found.Column = ""
		}
		visit(found.Column, found.Text, found.Spans)
	}
}

// showFor returns how to write values of a case. The mask cannot know a part of a secret, so where
// the case holds one, only its own whole texts and small numbers are written.
func (e *Evaluator) showFor(t *Test, c *Case) value.Show {
	if t.Redact {
		return value.TypeName
	}
	if !e.suite.Masks() {
		return value.Quote
	}
	masked := value.Masked(e.mask)
	own := append([]any{c.Expected, c.Answer.Output, c.input(), c.Transcript}, c.Row...)
	if c.Original != nil {
		own = append(own, c.Original.Answer.Output, c.Original.input(), c.Original.Transcript)
	}
	if !slices.ContainsFunc(own, e.holdsSecret) {
		return masked
	}
	if e.suite.variesSecret(c) {
		own = append([]any{c.Expected, c.Original.Answer.Output, c.Original.input(), c.Original.Transcript}, c.Row...)
	}
	return func(v any) string {
		const small = 1000
		switch x := v.(type) {
		case bool:
			return masked(v)
		case int, float64:
			if number, _ := value.Number(x); math.Abs(number) < small {
				return masked(v)
			}
		case string:
			if slices.Contains(own, v) {
				return masked(v)
			}
		case []any, map[string]any:
			return value.TypeName(v) + " (masked)"
		}
		return "(masked)"
	}
}

// variesSecret reports whether the case's own texts may hold a secret that a perturbation has changed
// past what the mask knows.
func (s *Suite) variesSecret(c *Case) bool {
	return s.Masks() && c.Original != nil && !slices.Equal(c.Inputs, c.Original.Inputs) &&
		slices.ContainsFunc(c.Original.Inputs, func(text string) bool { return s.Mask(text) != text })
}

func (e *Evaluator) mask(text string) string {
	if text == "" {
		return ""
	}
	if text != e.lastMasked[0] {
		e.lastMasked = [2]string{text, e.suite.Mask(text)}
	}
	return e.lastMasked[1]
}

func (e *Evaluator) holdsSecret(v any) bool {
	switch v := value.Plain(v).(type) {
	case []any:
		return slices.ContainsFunc(v, e.holdsSecret)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), e.holdsSecret)
	default:
		text, _ := value.Text(v)
		return e.mask(text) != text
	}
}

func describe(cause error, redact bool, show value.Show) string {
	prefix, message := "", cause.Error()
	if _, ok := errors.AsType[whereError](cause); ok {
		prefix = "where: "
	} else if other, ok := errors.AsType[otherSideError](cause); ok {
		prefix = "for " + other.against + ", "
	}
	if described, ok := errors.AsType[value.Described](cause); ok {
		if !redact {
			message = described.Describe(show)
		}
	} else if foreign, ok := errors.AsType[*expression.ForeignError](cause); ok && redact {
		message = foreign.Name + " broke"
	}
	return prefix + message
}

func (e *Evaluator) explainRule(t *Test, c *Case) Explanation {
	if t.rule == nil {
		return Explanation{Message: "the case failed"}
	}
	text, _ := value.Text(value.Plain(t.subject(c)))
	x := Explanation{Message: e.breaches[t], Text: text}
	if x.Message == "" {
		x.Message = e.subjectName(t) + " " + t.rule.Breach(text, value.Masked(e.suite.Mask))
		if !t.rule.BreachVaries() {
			e.breaches[t] = x.Message
		}
	}
	if t.ruleColumn >= 0 {
		x.Column = e.subjectName(t)
	}
	if t.rule.Negated() {
		var span [2]int
		span, x.HasSpan = t.rule.Span(text)
		x.Start, x.End = span[0], span[1]
	}
	return x
}

// spanListed points at the first match that a rule on a list of them, such as urls, forbids.
func (e *Evaluator) spanListed(ctx context.Context, t *Test, c *Case, x *Explanation) {
	bans := expression.AnatomyOf(t).Bans.List
	for i := range bans {
		ban := &bans[i]
		column, isColumn := strings.CutPrefix(ban.Subject.Name, "row.")
		if !ban.Listed || !isColumn && column != "output" && column != "input" {
			continue
		}
		if text, spans, _ := e.machine.Matches(ctx, ban, c); len(spans) > 0 {
			if x.Text, x.Start, x.End, x.HasSpan = text, spans[0][0], spans[0][1], true; column != "output" {
				x.Column = column
			}
			return
		}
	}
}

func (e *Evaluator) explainUntrue(t *Test, c *Case, last *expression.Observation) Explanation {
	x := Explanation{Message: e.breaches[t]}
	if x.Message == "" {
		x.Message = strings.Join(strings.Fields(t.assert.Source), " ") + " is false"
		e.breaches[t] = x.Message
	}
	showsValues := !t.Redact && t.message == ""
	if source, text, span, found := last.Match(); found {
		column, isColumn := strings.CutPrefix(source, "row.")
		if source == "output" || source == "input" || isColumn && !strings.ContainsAny(column, "([ ") {
			x.Text, x.Start, x.End, x.HasSpan, x.search = text, span[0], span[1], true, last
			if source != "output" {
				x.Column = column
			}
		}
		if showsValues {
			// The span alone could be part of a secret, which the mask would then not know.
			x.Message += ": " + source + " is " + e.showFor(t, c)(text)
		}
	} else if showsValues {
		if values := last.Describe(e.showFor(t, c)); values != "" {
			x.Message += ": " + values
		}
	}
	return x
}
