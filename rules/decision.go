package rules

import (
	"context"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/jostle/jostle/rules/internal/order"
	"github.com/jostle/jostle/rules/suite"
)

// Decision says what is to become of a record.
type Decision struct {
	// Allow is false if any violation's action is block, or if the record could not be read.
	Allow bool
	// Output is the record's output after masking. It is nil if the record is blocked or has none.
	Output any
	// Input is the record's input after masking, or "" if no mask changed it.
	Input string
	// Violations have the action that was taken: block, for a check that broke or a mask that could
	// not be applied.
	Violations Violations
	// Error says why the record could not be read.
	Error string
}

// Decide applies the tests to a record as Check does, and then their actions.
func (p *Policy) Decide(ctx context.Context, record map[string]any) Decision {
	c := p.checkers.Get().(*checker)
	defer p.checkers.Put(c)
	return p.decide(ctx, c, p.suite.CaseOf(record))
}

// DecideJSON is Decide for a record that is one JSON object. It decodes only what the policy reads,
// and keeps no reference to the bytes.
func (p *Policy) DecideJSON(ctx context.Context, record []byte) Decision {
	c := p.checkers.Get().(*checker)
	defer p.checkers.Put(c)
	one, err := c.CaseOfJSON(unsafe.String(unsafe.SliceData(record), len(record)))
	if err != nil {
		return Decision{Error: err.Error()}
	}
	return p.decide(ctx, c, one)
}

func (p *Policy) decide(ctx context.Context, c *checker, one *suite.Case) Decision {
	return act(p.violations(ctx, c, one), one)
}

// act applies the actions of a case's violations.
func act(violations Violations, one *suite.Case) Decision {
	d := Decision{Allow: true, Violations: violations}
	var output, input masking
	for i := range d.Violations {
		v := &d.Violations[i]
		masked := v.Action == ActionMask && v.maskable() && output.add(v, "output") && input.add(v, "input")
		if v.Verdict == Error || v.Action == ActionMask && !masked {
			v.Action = ActionBlock
		}
		d.Allow = d.Allow && v.Action != ActionBlock
	}
	if !d.Allow {
		return d
	}
	if d.Output, d.Input = one.Output(), hide(input.text, 0, input.spans); len(output.spans) > 0 {
		d.Output = hide(output.text, 0, output.spans)
	}
	return d
}

// masking gathers what is to be hidden in one text.
type masking struct {
	text  string
	spans [][2]int
}

// add reports false if two tests know different texts by the column's name.
func (m *masking) add(v *Violation, column string) bool {
	for _, found := range v.matches.found {
		if found.Column != column {
			continue
		}
		if len(m.spans) > 0 && m.text != found.Text {
			return false
		}
		m.text, m.spans = found.Text, append(m.spans, found.Spans...)
	}
	return true
}

// Hidden returns a text of the record with a star for each code point that any violated test matched in
// it, whatever the test's action, and also under redact. It is for a log of decisions.
func (d Decision) Hidden(text string) string {
	var spans [][2]int
	for _, v := range d.Violations {
		if v.matches == nil {
			continue
		}
		for _, found := range v.matches.found {
			if found.Text == text {
				spans = append(spans, found.Spans...)
			}
		}
	}
	return hide(text, 0, spans)
}

// hide returns the text from an offset on, with a star for each code point in a span. It sorts the
// spans, which may overlap and reach beyond that part.
func hide(text string, from int, spans [][2]int) string {
	if len(spans) == 0 {
		return text[from:]
	}
	order.Spans(spans)
	var hidden strings.Builder
	hidden.Grow(len(text) - from)
	for _, span := range spans {
		if start, end := max(span[0], from), min(span[1], len(text)); start < end {
			hidden.WriteString(text[from:start])
			for range utf8.RuneCountInString(text[start:end]) {
				hidden.WriteByte('*')
			}
			from = end
		}
	}
	hidden.WriteString(text[from:])
	return hidden.String()
}
