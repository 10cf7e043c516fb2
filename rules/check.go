package rules

import (
	"cmp"
	"context"
	"slices"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/suite"
)

// checker is what one goroutine needs to apply tests.
type checker struct {
	*suite.Evaluator
	machine expression.Machine
	scratch Violations
}

// Check applies the tests to a record, whose keys are the columns of a row: output, and any others
// that the policy names. Thresholds play no part, since they judge totals.
func (p *Policy) Check(ctx context.Context, record map[string]any) Violations {
	c := p.checkers.Get().(*checker)
	defer p.checkers.Put(c)
	return p.violations(ctx, c, p.suite.CaseOf(record))
}

func (p *Policy) violations(ctx context.Context, c *checker, one *suite.Case) Violations {
	if p.onSideText {
		one.Answer.Output, one.Answer.Err = one.Output(), nil
	}
	c.scratch = c.scratch[:0]
	for _, r := range p.rules {
		picked, finding := c.Where(ctx, r.Test, one)
		if picked && p.onSideText && c.isClean(ctx, r, one) {
			continue
		}
		if picked {
			finding = c.Assert(ctx, r.Test, one)
		}
		if finding.Verdict != suite.Pass {
			c.scratch = append(c.scratch, c.violation(ctx, r, one, finding, picked))
		}
	}
	if len(c.scratch) == 0 {
		return nil
	}
	return slices.Clone(c.scratch)
}

func (c *checker) isClean(ctx context.Context, r *rule, one *suite.Case) bool {
	found, complete := c.machine.Banned(ctx, r.Bans, one)
	return complete && len(found) == 0
}

func (c *checker) violation(ctx context.Context, r *rule, one *suite.Case, finding suite.Finding, picked bool) Violation {
	x := c.Explain(ctx, r.Test, one, finding)
	v := Violation{Test: r.Name, Verdict: Fail, Severity: SeverityError, Action: Action(r.Action), Message: x.Message, redacted: r.Redact}
	if finding.Verdict == suite.Error {
		v.Verdict = Error
	}
	if r.Warning {
		v.Severity = SeverityWarning
	}
	if !picked || v.Verdict == Error {
		return v
	}
	found, complete := c.machine.Banned(ctx, r.Bans, one)
	if x.HasSpan {
		first := expression.Found{Column: cmp.Or(x.Column, "output"), Text: x.Text, Spans: [][2]int{{x.Start, x.End}}}
		v.Span = &appendSpans(nil, first)[0]
		if len(found) == 0 {
			first.Spans, complete = x.Spans(), false
			found = append(found, first)
		}
	}
	if len(found) > 0 {
		v.matches = &matches{found: found, complete: complete}
	}
	return v
}
