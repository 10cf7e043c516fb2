package suite

import (
	"context"
	"errors"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
)

// Verdict is the outcome of one case.
type Verdict int

// The verdicts. Fail includes a value that is null or of the wrong type; Error means that the check broke.
const (
	Pass Verdict = iota
	Fail
	Error
)

func (v Verdict) String() string { return [...]string{"pass", "fail", "error"}[v] }

// Finding is a verdict with what Explain needs. The zero value is a pass.
type Finding struct {
	Verdict Verdict
	// cause is nil for a failure that is cheap to work out again.
	cause error
}

// Err returns what broke, for a finding whose verdict is Error.
func (f Finding) Err() error {
	if f.Verdict != Error {
		return nil
	}
	return f.cause
}

func findingOf(err error) Finding {
	if _, broken := errors.AsType[*value.Broken](err); broken {
		return Finding{Error, err}
	}
	return Finding{Fail, err}
}

func passIf(holds bool) Finding {
	if holds {
		return Finding{}
	}
	return Finding{Verdict: Fail}
}

// Evaluator judges cases. Each goroutine needs its own.
type Evaluator struct {
	suite   *Suite
	machine expression.Machine
	json    jsonReader
	// breaches has the words with which a test always fails, once it has.
	breaches map[*Test]string
	// lastMasked is a text and its masked form, since each failed test of a case asks for the same.
	lastMasked [2]string
}

// NewEvaluator returns an evaluator for the suite's tests.
func (s *Suite) NewEvaluator() *Evaluator { return &Evaluator{suite: s, breaches: map[*Test]string{}} }

// Where reports whether the test picks the row. A finding other than a pass is a where that could not tell.
func (e *Evaluator) Where(ctx context.Context, t *Test, c *Case) (bool, Finding) {
	if t.where == nil || c.doubt != nil {
		return true, Finding{}
	}
	if picked, sure := t.where.Shortcut(c); sure {
		return picked, Finding{}
	}
	picked, err := e.machine.Run(ctx, t.where, c)
	if err != nil {
		return false, findingOf(whereError{err})
	}
	return picked == true, Finding{}
}

// Assert judges a case of a test that Asserts.
func (e *Evaluator) Assert(ctx context.Context, t *Test, c *Case) Finding {
	if err := e.suite.misreadOutput(t, c); err != nil {
		return findingOf(err)
	}
	switch {
	case c.doubt != nil:
		return findingOf(c.doubt)
	case t.rule != nil:
		return e.rule(t, c)
	case t.compare != nil:
		return e.compare(ctx, t, c)
	case t.assert == nil:
		return findingOf(value.Brokenf("the test %q has no assertion of its own", t.Name))
	}
	if holds, sure := t.assert.Shortcut(c); sure {
		return passIf(holds)
	}
	return e.assert(ctx, t, c)
}

func (e *Evaluator) assert(ctx context.Context, t *Test, c *Case) Finding {
	holds, err := e.machine.Run(ctx, t.assert, c)
	switch {
	case err != nil:
		return findingOf(err)
	case holds == true:
		return Finding{}
	}
	return Finding{Fail, &untrue{e.machine.Last()}}
}

// subject returns the value that a test's operator reads.
func (t *Test) subject(c *Case) any {
	if t.ruleColumn < 0 {
		return c.Answer.Output
	}
	return c.column(t.ruleColumn)
}

func (e *Evaluator) subjectName(t *Test) string {
	if t.ruleColumn < 0 {
		return "output"
	}
	return e.suite.Columns[t.ruleColumn].Name
}

func (e *Evaluator) rule(t *Test, c *Case) Finding {
	subject := t.subject(c)
	text, ok := subject.(string)
	if !ok {
		subject = value.Plain(subject)
		if text, ok = value.Text(subject); !ok {
			return Finding{Fail, &value.Mismatch{Source: e.subjectName(t), Value: subject, Want: "text"}}
		}
	}
	holds, err := t.rule.Holds(text)
	if err != nil {
		return findingOf(err)
	}
	return passIf(holds)
}

func (e *Evaluator) compare(ctx context.Context, t *Test, c *Case) Finding {
	got, err := e.machine.Run(ctx, t.compare, c)
	if err != nil {
		return findingOf(err)
	}
	other, against := *c, "the original"
	if c.Original != nil {
		other.Side, other.Row = *c.Original, c.originalRow()
	} else {
		if c.Expected == nil {
			return Finding{Fail, &value.Mismatch{Source: "expected"}}
		}
		answer := *c.Answer
		answer.Output = c.Expected
		other.Answer, against = &answer, "expected"
	}
	want, err := e.machine.Run(ctx, t.compare, &other)
	if err != nil {
		return findingOf(otherSideError{against, err})
	}
	if equal, _ := value.Equal(got, want, 0); equal {
		return Finding{}
	}
	return Finding{Fail, &disagreement{against, got, want}}
}

// Number returns a case's part in one of the test's Aggregates. True counts as 1 and false as 0.
// The error for a value that is null or no number holds no text of the row.
func (e *Evaluator) Number(ctx context.Context, t *Test, aggregate int, c *Case) (float64, error) {
	if err := e.suite.misreadOutput(t, c); err != nil {
		return 0, err
	}
	result, err := e.machine.Run(ctx, t.numbers[aggregate], c)
	number, _ := result.(float64)
	return number, err
}
