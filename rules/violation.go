package rules

import (
	"slices"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/expression"
)

// Verdict says how a record missed a test.
type Verdict string

// The verdicts of a violation.
const (
	Fail  Verdict = "fail"  // the record breaks the rule, or lacks a value that it needs
	Error Verdict = "error" // the check broke, as when a regex ran out of time
)

// Severity is a test's severity key.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Action is what a violation does in production.
type Action string

// The actions.
const (
	ActionBlock Action = "block" // the record does not go out
	ActionMask  Action = "mask"  // it goes out with a star for each code point that matched
	ActionLog   Action = "log"   // it goes out as it is
)

// Violation is a test that a record did not pass.
type Violation struct {
	Test     string   `json:"test"`
	Verdict  Verdict  `json:"verdict"`
	Severity Severity `json:"severity"`
	// Action is written in a Decision's JSON, and not in the violation's own.
	Action Action `json:"-"`
	// Message is masked as a report is, and for a test with redact holds no text of the record.
	Message string `json:"message"`
	// Span is nil unless the rule forbids something that was found. Spans has all the matches.
	Span *Span `json:"span,omitempty"`

	matches  *matches
	redacted bool
}

// Violations are in the order of the policy's tests.
type Violations []Violation

// Blocking reports whether the record must not go out as it is: whether any violation is more than a
// warning, or has an action that says so. Decide applies masks.
func (v Violations) Blocking() bool { return slices.ContainsFunc(v, Violation.blocking) }

func (v Violation) blocking() bool {
	if v.Action == "" || v.Action == ActionLog && v.Verdict == Error {
		return v.Severity == SeverityError
	}
	return v.Action != ActionLog
}

// Span is the part of a column that a rule matched.
type Span struct {
	Column string
	// Start and End count bytes, to slice the column's text with. In JSON they count code points.
	Start, End int

	runeStart, runeEnd int
	source             string
}

// Text returns what matched, not masked.
func (s Span) Text() string {
	if s.source == "" {
		return ""
	}
	return s.source[s.Start:s.End]
}

// Source returns the column's text, in which Start and End count, not masked.
func (s Span) Source() string { return s.source }

// MarshalJSON writes column, start and end.
func (s Span) MarshalJSON() ([]byte, error) { return appendSpan(nil, s), nil }

// matches is what a violated rule found.
type matches struct {
	found []expression.Found
	// complete says that this is all that the rule forbids.
	complete bool
}

func appendSpans(spans []Span, m expression.Found) []Span {
	at, runes := 0, 0
	for _, span := range m.Spans {
		runes += utf8.RuneCountInString(m.Text[at:span[0]])
		at = span[0]
		spans = append(spans, Span{m.Column, at, span[1], runes, runes + utf8.RuneCountInString(m.Text[at:span[1]]), m.Text})
	}
	return spans
}

// Spans returns all that the rule forbids and found, column by column and in order. They may overlap.
// A test with redact has none.
func (v Violation) Spans() []Span {
	if v.matches == nil || v.redacted {
		return nil
	}
	var spans []Span
	for _, found := range v.matches.found {
		spans = appendSpans(spans, found)
	}
	return spans
}

// Redacted reports whether the test has redact, so that no text of the record is to be shown with it.
func (v Violation) Redacted() bool { return v.redacted }

// maskable reports whether hiding the matches takes away what broke the rule.
func (v Violation) maskable() bool {
	hasText := func(m expression.Found) bool {
		return slices.ContainsFunc(m.Spans, func(span [2]int) bool { return span[0] < span[1] })
	}
	return v.matches != nil && v.matches.complete && slices.ContainsFunc(v.matches.found, hasText)
}
