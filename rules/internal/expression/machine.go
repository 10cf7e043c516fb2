package expression

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/rules/internal/value"
)

// The cost of one run, of which the guards keep count.
const (
	// MaxSteps bounds the rounds of all loops together.
	MaxSteps = 5_000_000
	// MaxMemory bounds the bytes of all the values made, counting itemBytes for an item of a list.
	MaxMemory = 256 << 20
	// TimeLimit bounds the time in loops and calls, without that in the host's functions.
	TimeLimit = 5 * time.Second

	itemBytes = 32
	// clockEvery is the number of calls between two looks at the clock.
	clockEvery = 16
)

// Machine runs programs on one goroutine. Its zero value is ready.
type Machine struct {
	// stack has the arguments of the calls under way, and locals the values of let and of loops.
	stack, locals []any

	ctx   context.Context
	env   any
	spent spent
	last  Observation
	// item is the match that a ban's condition is run on.
	item string
}

type spent struct {
	calls, steps, memory int
	deadline             time.Time
}

// Last returns the last comparison or match of the last run, which is the one that settled it.
func (m *Machine) Last() Observation { return m.last }

func (m *Machine) tick() error {
	if m.spent.calls++; m.spent.calls%clockEvery != 0 {
		return nil
	}
	return m.checkClock()
}

func (m *Machine) checkClock() error {
	if err := m.ctx.Err(); err != nil {
		return &value.Broken{Err: err}
	}
	if now := time.Now(); m.spent.deadline.IsZero() {
		m.spent.deadline = now.Add(TimeLimit)
	} else if now.After(m.spent.deadline) {
		return value.Brokenf("the expression ran past its limit of %v", TimeLimit)
	}
	return nil
}

func (m *Machine) step() error {
	if m.spent.steps++; m.spent.steps > MaxSteps {
		return value.Brokenf("the expression looped more than %d times, which is the limit", MaxSteps)
	}
	return nil
}

func outOfMemory() error {
	return value.Brokenf("the expression made more than %d MiB of values, which is the limit", MaxMemory>>20)
}

func (m *Machine) spend(bytes int) error {
	if m.spent.memory += bytes; m.spent.memory > MaxMemory {
		return outOfMemory()
	}
	return nil
}

// weigh charges for a value as if none of its members were shared, since [x, x] repeated is cheap
// to make but not to compare or print.
func (m *Machine) weigh(v any) (err error) {
	switch v := v.(type) {
	case string:
		return m.spend(len(v))
	case []any:
		err = m.spend(itemBytes * len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			err = m.weigh(v[i])
		}
	case map[string]any:
		err = m.spend(itemBytes * len(v))
		for _, member := range v {
			if err == nil {
				err = m.weigh(member)
			}
		}
	}
	return err
}

// call runs a guard on the values of its arguments.
func (m *Machine) call(run guard, args []evaluation) (any, error) {
	base := len(m.stack)
	for _, arg := range args {
		v, err := arg(m)
		if err != nil {
			return nil, err
		}
		m.stack = append(m.stack, v)
	}
	result, err := run(m, slices.Clip(m.stack[base:]))
	if m.stack = m.stack[:base]; err != nil {
		return nil, err
	}
	return result, m.tick()
}

// refusal is an error that the whole expression is blamed for.
type refusal struct{ error }

func runError(p *Program, err error) error {
	if refused, ok := errors.AsType[refusal](err); ok {
		return &unusable{p.Source, refused.Error()}
	}
	return err
}

// unusable is the refusal of one of expr's own functions, whose message may quote the row.
type unusable struct{ source, reason string }

func (u *unusable) Error() string { return u.source + " cannot be worked out" }

func (u *unusable) Describe(show value.Show) string {
	return fmt.Sprintf("%s: %s", u.Error(), show(u.reason))
}

// Observation is a comparison or a call with the values that it had.
type Observation struct {
	site   *site
	values [2]any
}

// site is what an Observation knows at compile time.
type site struct {
	operands []operand
	span     func(values []any) ([2]int, bool)
	reason   func(values []any) string
	finder   finderOf
}

// Describe gives the values that were not constant, as in `len(output) is 712`.
func (o Observation) Describe(show value.Show) string {
	if o.site == nil {
		return ""
	}
	if o.site.reason != nil {
		if reason := o.site.reason(o.values[:]); reason != "" {
			return reason
		}
	}
	var parts []string
	for i, operand := range o.site.operands[:min(len(o.site.operands), len(o.values))] {
		if !operand.constant {
			parts = append(parts, operand.source+" is "+show(o.values[i]))
		}
	}
	return strings.Join(parts, " and ")
}

// Match returns the expression and text that were searched, and the bytes that matched.
func (o Observation) Match() (source, text string, span [2]int, found bool) {
	if o.site == nil || o.site.span == nil {
		return "", "", span, false
	}
	text, _ = o.values[0].(string)
	span, found = o.site.span(o.values[:min(len(o.site.operands), len(o.values))])
	return o.site.operands[0].source, text, span, found
}

// Matches returns the spans of all that the search finds, of which Match gives the first.
func (o Observation) Matches() [][2]int {
	if o.site == nil || o.site.finder == nil {
		return nil
	}
	finder, _ := o.site.finder(o.values[1])
	if finder == nil {
		return nil
	}
	text, _ := o.values[0].(string)
	spans, _ := finder.All(text)
	return spans
}
