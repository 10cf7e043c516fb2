package function

import (
	"fmt"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/rules/internal/operator"
	"github.com/jostle/jostle/rules/internal/pattern"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

func searchFunctions() []*expression.Function {
	return []*expression.Function{
		rule("icontains", "Whether the text holds the value in any case.", `icontains(output, expected)`, sdk.String),
		rule("contains_any", "Whether the text holds at least one of the values.", `contains_any(output, ["yes", "no"])`, sdk.Strings),
		rule("contains_all", "Whether the text holds every one of the values.", `contains_all(output, row.keywords)`, sdk.Strings),
		findAll(),
	}
}

// rule offers an operator to expressions, where its value may come from the row.
func rule(name, doc, example string, kind sdk.Kind) *expression.Function {
	f := define(name, doc, example, sdk.Bool, kinds(sdk.String, kind), nil)
	f.Bind = func(constants []any) (*expression.Function, error) {
		prepare := func(operand any) (*operator.Rule, error) { return operator.New(name, value.Plain(operand)) }
		var finder match.Finder
		if constants[1] != nil {
			fixed, err := prepare(constants[1])
			if err != nil {
				return nil, err
			}
			prepare = func(any) (*operator.Rule, error) { return fixed, nil }
			finder = fixed.Finder()
		}
		bound := calling(func(args []any) (any, error) {
			if list, ok := args[1].([]string); ok && len(list) == 0 {
				return name == "contains_all", nil
			}
			r, err := prepare(args[1])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return r.Holds(args[0].(string))
		})
		bound.Finder = finder
		if constants[1] == nil && name != "contains_all" {
			bound.FinderOf = func(sought any) (match.Finder, error) {
				if list, ok := sought.([]string); ok && len(list) == 0 {
					return nil, nil
				}
				r, err := prepare(sought)
				if err != nil {
					return nil, err
				}
				return r.Finder(), nil
			}
		}
		bound.Span = func(args []any) ([2]int, bool) {
			r, err := prepare(args[1])
			if err != nil {
				return [2]int{}, false
			}
			if holds, _ := r.Holds(args[0].(string)); !holds {
				return [2]int{}, false
			}
			return r.Span(args[0].(string))
		}
		return bound, nil
	}
	return f
}

func findAll() *expression.Function {
	f := define("find_all", "All the matches of a regex in a text.",
		"all(find_all(output, `\\d+`), input contains #)", expression.List, kinds(sdk.String, sdk.String), nil)
	f.Bind = func(constants []any) (*expression.Function, error) {
		source, ok := constants[1].(string)
		if !ok {
			return nil, errNotConstant
		}
		p, err := pattern.Compile(source)
		if err != nil {
			return nil, err
		}
		bound := calling(func(args []any) (any, error) {
			text := args[0].(string)
			spans, err := p.Find(text, -1)
			return textsAt(text, spans), err
		})
		bound.Items = p
		return bound, nil
	}
	return f
}

func textsAt(text string, spans [][2]int) []any {
	texts := make([]any, len(spans))
	for i, span := range spans {
		texts[i] = text[span[0]:span[1]]
	}
	return texts
}
