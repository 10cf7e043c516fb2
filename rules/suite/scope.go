package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// sideVariable is a name that a case and its original each have.
type sideVariable struct {
	name string
	get  func(*Side) any
}

func sideVariables() []sideVariable {
	return []sideVariable{
		{"input", (*Side).input},
		{"output", func(s *Side) any { return value.Plain(s.Answer.Output) }},
		{"score", func(s *Side) any { return value.Plain(s.Score) }},
		{"scores", func(s *Side) any { return orNil(value.Plain(s.Answer.Scores), s.Answer.Scores != nil) }},
		{"entities", (*Side).entities},
		{"latency_ms", func(s *Side) any {
			return orNil(float64(s.Answer.Latency)/float64(time.Millisecond), s.Answer.Latency != 0)
		}},
		{"finish_reason", func(s *Side) any { return value.Plain(s.Answer.Meta["finish_reason"]) }},
		{"input_tokens", metered(func(call *sdk.Call) int { return call.InputTokens })},
		{"output_tokens", metered(func(call *sdk.Call) int { return call.OutputTokens })},
		{"cost", (*Side).cost},
		{record.ToolCalls, (*Side).toolCalls},
		{"refused", (*Side).refused},
		{"choice", func(s *Side) any { return s.Choice }},
		{"meta", func(s *Side) any { return orNil(s.Answer.Meta, s.Answer.Meta != nil) }},
		{"transcript", func(s *Side) any { return s.Transcript }},
		{"intent", func(s *Side) any { return s.Intent }},
		{"slots", func(s *Side) any { return value.Plain(s.Answer.Slots) }},
	}
}

// listVariables are the lists of an input, in the shape that the data has.
func listVariables() (all []sideVariable) {
	for _, name := range []string{record.Messages, record.Passages, record.Options} {
		all = append(all, sideVariable{name, func(s *Side) any {
			if s.Lists == nil || *s.Lists.List(name) == nil {
				return nil
			}
			return record.Values(*s.Lists.List(name))
		}})
	}
	return all
}

// answerNames lists the variables that come from the model.
func answerNames() []string {
	var all []string
	for _, v := range sideVariables()[1:] {
		all = append(all, v.name)
	}
	return all
}

func (s *Side) input() any {
	switch len(s.Inputs) {
	case 0:
		return nil
	case 1:
		return s.Inputs[0]
	}
	return value.Plain(s.Inputs)
}

func metered(tokens func(*sdk.Call) int) func(*Side) any {
	return func(s *Side) any {
		if call := s.Answer.Call; call != nil && call.Metered {
			return tokens(call)
		}
		return nil
	}
}

func (s *Side) cost() any {
	if call := s.Answer.Call; call != nil && call.Cost != nil {
		return *call.Cost
	}
	return nil
}

func (s *Side) entities() any {
	if len(s.Inputs) == 0 {
		return value.Entities(s.Answer.Entities, "")
	}
	return value.Entities(s.Answer.Entities, s.Inputs[0])
}

// caseScope resolves the names of one expression on a case.
type caseScope struct {
	*compiler
	test *Test
	at   *source.Node
	// where says that the expression picks rows, and varies that the test's cases have an original.
	where, varies bool
}

func (s caseScope) scope() expression.Scope {
	return expression.Scope{Resolve: s.resolve, Functions: s.functions, Missing: s.missing}
}

// missing accepts what a fuller catalogue would have offered: the helper models, and the checks of a plugin
// that the host did not hand in.
func (s caseScope) missing(name string) bool {
	asksJudge := name == "judge" || name == "grounded"
	if asksJudge && s.test.Skip != "" {
		return true
	}
	owner, _, _ := strings.Cut(name, ".")
	handedIn := slices.ContainsFunc(s.catalogue.Checks, func(check sdk.Check) bool { return strings.HasPrefix(check.Name+".", owner+".") })
	declared := s.fromPlugin(name) && !handedIn || asksJudge && s.root.has("judge") || name == "similar" && s.hasEmbedder()
	if declared && s.catalogue.Partial {
		s.test.names.missing = name
	}
	return declared && s.catalogue.Partial
}

func (s caseScope) hasEmbedder() bool {
	models := s.root.table("models")
	return models != nil && models.Fields["embedder"] != nil
}

func onCase(name string, get func(*Case) any) expression.Variable {
	return expression.Variable{Name: name, Kind: sdk.Any, Get: func(env any) (any, error) { return get(env.(*Case)), nil }}
}

func (s caseScope) resolve(path []string, guarded bool) (expression.Variable, int, error) {
	if path[0] == "edits" {
		return s.edits()
	}
	if path[0] != "original" {
		return s.resolveOn(path, guarded, func(c *Case) *Side { return &c.Side }, func(c *Case) []any { return c.Row })
	}
	switch {
	case s.where:
		return expression.Variable{}, 0, errors.New("where sees the row as it stands, so it has no original")
	case !s.varies:
		return expression.Variable{}, 0, errors.New("there is an original only in a test with perturb or repeat")
	case len(path) == 1:
		return expression.Variable{}, 0, errors.New("original needs a name after it, as in original.output")
	}
	add(&s.test.names.seen, "original")
	v, used, err := s.resolveOn(path[1:], guarded, func(c *Case) *Side {
		if c.Original == nil {
			return &Side{Answer: &sdk.Answer{}}
		}
		return c.Original
	}, (*Case).originalRow)
	v.Name = "original." + v.Name
	return v, used + 1, err
}

func (s caseScope) resolveOn(path []string, guarded bool, side func(*Case) *Side, row func(*Case) []any) (expression.Variable, int, error) {
	name := path[0]
	switch {
	case name == "row" && len(path) == 1:
		return s.columnVariable(record.Whole, true, row), 1, nil
	case name == "row":
		return s.columnVariable(strings.Join(path[1:], "."), guarded, row), len(path), nil
	case s.recorded(name):
		return s.columnVariable(name, guarded, row), 1, nil
	}
	if model := s.suite.Model; name == "cost" && !guarded && !s.catalogue.Partial && model != nil && model.Price == nil {
		return expression.Variable{}, 0, errors.New("cost needs a price in [model], as in price = { input = 0.15, output = 0.6 } for a million tokens")
	}
	add(&s.test.names.seen, name)
	if s.where {
		add(&s.test.names.where, name)
	}
	if name == "expected" {
		return onCase(name, func(c *Case) any { return value.Plain(c.Expected) }), 1, nil
	}
	valid := []string{"expected", "row", "original"}
	for _, v := range append(sideVariables(), listVariables()...) {
		if valid = append(valid, v.name); v.name == name {
			return onCase(name, func(c *Case) any { return v.get(side(c)) }), 1, nil
		}
	}
	hint := fmt.Sprintf("; a column is row.%s, and text goes in quotes", name)
	switch lower := strings.ToLower(name); {
	case slices.Contains(totalNames(), name) || slices.Contains(s.metrics, name):
		hint = "; that is a total, which only a threshold sees"
	case lower == "true" || lower == "false":
		hint = "; write " + lower
	case lower == "none":
		hint = "; write nil"
	case near.Name(name, valid) != "":
		hint = near.Hint(name, valid) + " A column is row." + name
	}
	return expression.Variable{}, 0, fmt.Errorf("unknown name %q%s", name, hint)
}

// recorded reports whether a name stands for the column of that name, because there is neither a
// model nor a task to supply it.
func (s caseScope) recorded(name string) bool {
	switch {
	case s.suite.Live() || slices.Contains([]string{"output", record.ToolCalls, "refused"}, name):
		return false
	case name == "score" || name == "scores":
		return s.suite.Task == defaultTask
	}
	return slices.Contains(answerNames(), name) && !slices.Contains(record.TaskNamed(s.suite.Task).Gives, name)
}

func (s caseScope) columnVariable(name string, optional bool, row func(*Case) []any) expression.Variable {
	if s.where {
		add(&s.test.names.whereColumns, name)
	}
	i := s.column(s.test, name, s.at, optional)
	return onCase("row."+name, func(c *Case) any { return value.Plain(cell(row(c), i)) })
}

func (c *Case) originalRow() []any {
	if c.OriginalRow == nil {
		return c.Row
	}
	return c.OriginalRow
}

func (c *Case) column(i int) any { return value.Plain(cell(c.Row, i)) }
