package suite

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// tolerance keeps rounding from deciding a gate, as in 0.1 + 0.2 <= 0.3.
const tolerance = 1e-9

// Gate reports whether the totals keep the test's threshold. It is an error if a number is undefined.
func (t *Test) Gate(totals Totals) (bool, error) {
	if t.Threshold == "pass_rate >= 1" && totals.Failed > 0 {
		return false, nil // The tolerance would forgive one failure in a billion.
	}
	var machine expression.Machine
	result, err := machine.Run(context.Background(), t.gate, &totals)
	if mismatch, ok := errors.AsType[*value.Mismatch](err); ok && mismatch.Value == nil {
		return false, fmt.Errorf("%s is undefined", mismatch.Source)
	}
	return result == true, err
}

// Gate compiles a threshold on its own, for totals that were counted elsewhere. Of the test, only
// Threshold, Aggregates, Gate and Uses are of use.
func Gate(threshold string, task Task) (*Test, error) {
	t := &Test{Threshold: threshold, names: &names{}}
	return t, totalsScope(t, task).compile()
}

// totalsScope is the scope of a threshold outside its suite.
func totalsScope(t *Test, task Task) gateScope {
	c := &compiler{suite: &Suite{Task: task.Name}, metrics: task.Metrics, knownTask: true}
	c.root.at = &source.Node{}
	c.offerFunctions()
	return gateScope{caseScope: caseScope{compiler: c, test: t, varies: true}, totalsOnly: true}
}

func (c *compiler) gate(t *Test, f fields) {
	at := f.at
	if written, given := f.values["threshold"].(string); given {
		t.Threshold, at = strings.TrimSpace(written), f.nodes["threshold"]
	} else if rate, given := f.values["min_pass_rate"].(float64); given || t.Repeat == 0 {
		if !given {
			rate = 1
		}
		t.MinPassRate, t.Threshold = &rate, "pass_rate >= "+strconv.FormatFloat(rate, 'f', -1, 64)
	} else {
		t.Threshold = "true"
	}
	scope := gateScope{caseScope: caseScope{compiler: c, test: t, at: at, varies: f.varies()}, sliced: f.has("by") || c.root.has("by")}
	c.expressionAt = at
	err := scope.compile()
	c.expressionMistakes(at, "threshold", err)
	hasRule := f.has("operator") || f.has("compare") || f.has("assert") && strings.TrimSpace(f.text("assert")) != "true"
	if err == nil && hasRule && t.Threshold != "true" && !slices.ContainsFunc([]string{"passed", "failed", "pass_rate", "fail_rate"}, t.Uses) {
		c.warn(at, "this threshold ignores the test's own rule, so failed cases cannot fail it; add `and failed == 0`, or make two tests")
	}
}

func totalNames() []string {
	return []string{"cases", "passed", "failed", "errors", "unchanged", "pass_rate", "fail_rate", "rows", "duplicate_rows", "null_rows"}
}

func (t *Totals) total(name string) float64 {
	cases := float64(t.Passed + t.Failed)
	return [...]float64{
		cases, float64(t.Passed), float64(t.Failed), float64(t.Errors), float64(t.Unchanged),
		float64(t.Passed) / cases, float64(t.Failed) / cases, float64(t.Rows), float64(t.DuplicateRows), float64(t.NullRows),
	}[slices.Index(totalNames(), name)]
}

// isShare includes the error rates that can pass 1, since a gate above that is a percentage by mistake.
func isShare(name string) bool {
	last := name[strings.LastIndexByte(name, '_')+1:]
	return strings.HasPrefix(name, "rouge") ||
		slices.Contains(strings.Fields("rate accuracy precision recall f1 match wer cer ece overconfidence aurc pearson spearman"), last)
}

// onTotals makes a variable that is null where its number is undefined, so that a threshold can test for that.
func onTotals(name string, get func(*Totals) float64) expression.Variable {
	mayPassOne := slices.Contains([]string{"wer", "oracle_wer", "cer", "slot_error_rate"}, name)
	return expression.Variable{Kind: sdk.Any, Share: isShare(name), MayPassOne: mayPassOne, Get: func(env any) (any, error) {
		f := get(env.(*Totals))
		return orNil(f, value.Defined(f)), nil
	}}
}

func metric(metrics map[string]float64, name string) float64 {
	if f, ok := metrics[name]; ok {
		return f
	}
	return math.NaN()
}

type gateScope struct {
	caseScope
	// totalsOnly leaves the expressions inside aggregates uncompiled.
	totalsOnly bool
	sliced     bool
}

func (s gateScope) compile() (err error) {
	s.test.gate, err = expression.Compile(s.test.Threshold, s.names(), sdk.Bool)
	return err
}

func (s gateScope) names() expression.Scope {
	return expression.Scope{Resolve: s.resolve, Aggregate: s.aggregate, Functions: s.functions, Missing: s.missing, Tolerance: tolerance}
}

func (s gateScope) resolve(path []string, guarded bool) (v expression.Variable, used int, err error) {
	name, under := path[0], ""
	if name == "gap" {
		return s.gap(path)
	}
	if name == "original" || name == "baseline" {
		if len(path) == 1 {
			return v, 0, fmt.Errorf("%s needs a metric after it, as in %[1]s.accuracy", name)
		}
		under, name = path[0], path[1]
		add(&s.test.names.used, under)
	}
	add(&s.test.names.used, name)
	isTotal := slices.Contains(totalNames(), name)
	switch {
	case under == "original" && !s.varies:
		return v, 0, errors.New("there is an original only in a test with perturb or repeat")
	case under == "original" && isTotal:
		return v, 0, fmt.Errorf("original has only metrics, and %s counts the test's own cases", name)
	case !isTotal && s.knownTask && !slices.Contains(s.metrics, name):
		return v, 0, s.unknownName(name)
	case under == "original":
		return onTotals(name, func(t *Totals) float64 { return metric(t.Original, name) }), 2, nil
	case under == "baseline":
		v = onTotals(name, func(t *Totals) float64 { return metric(t.Baseline, name) })
		get := v.Get
		v.Get = func(env any) (any, error) {
			if env.(*Totals).Baseline == nil && !guarded {
				return nil, fmt.Errorf("baseline.%s is undefined; give an earlier run of this test with --baseline", name)
			}
			return get(env)
		}
		return v, 2, nil
	case isTotal:
		return onTotals(name, func(t *Totals) float64 { return t.total(name) }), 1, nil
	}
	return onTotals(name, func(t *Totals) float64 { return metric(t.Metrics, name) }), 1, nil
}

func (s gateScope) unknownName(name string) error {
	if name == "row" || name == "input" || name == "expected" || slices.Contains(answerNames(), name) {
		return fmt.Errorf("%s belongs to one case; use assert, or total it as in mean(...) or p95(...)", name)
	}
	for _, task := range s.catalogue.Tasks {
		if slices.Contains(task.Metrics, name) {
			return fmt.Errorf("%s is no metric of the task %s; did you mean to set task = %q?", name, s.suite.Task, task.Name)
		}
	}
	return fmt.Errorf("unknown name %q%s", name, near.Hint(name, slices.Concat(s.metrics, totalNames(), []string{"original", "baseline", "gap"})))
}

func (s gateScope) aggregate(call expression.Aggregate) (expression.Variable, error) {
	t := s.test
	i := slices.IndexFunc(t.Aggregates, func(a Aggregate) bool { return a.Source == call.Source })
	if i < 0 {
		if !s.totalsOnly {
			program, err := call.Compile(s.scope())
			if err != nil {
				return expression.Variable{}, err
			}
			t.numbers = append(t.numbers, program)
		}
		i = len(t.Aggregates)
		t.Aggregates = append(t.Aggregates, Aggregate{Source: call.Source, Kind: call.Kind, Percent: call.Percent})
	}
	return onTotals("", func(totals *Totals) float64 {
		if i >= len(totals.Aggregates) {
			return math.NaN()
		}
		return totals.Aggregates[i]
	}), nil
}
