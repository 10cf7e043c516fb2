package expression

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/rules/internal/operator"
	"github.com/jostle/jostle/rules/internal/pattern"
	"github.com/jostle/jostle/rules/internal/seek"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

func (r *rewriter) binary(n *ast.BinaryNode) operand {
	switch n.Operator {
	case "and", "&&", "or", "||":
		return r.logical(n)
	case "??":
		return r.fallback(n)
	case "+", "-", "*", "/", "%", "**", "^":
		return r.arithmetic(n)
	case "..":
		return r.span(n)
	}
	_, withTruth := n.Right.(*ast.BoolNode)
	_, withNot := n.Right.(*ast.UnaryNode)
	if not, ok := n.Left.(*ast.UnaryNode); ok && (not.Operator == "not" || not.Operator == "!") && !withTruth && !withNot {
		return r.mistake("`not` applies only to %s here; put the whole comparison in parentheses after it", not.Node)
	}
	switch n.Operator {
	case "contains", "startsWith", "endsWith":
		return r.search(n)
	case "matches":
		return r.matches(n)
	case "in":
		return r.in(n)
	}
	return r.compare(n)
}

// observed is a call of two operands that messages can show.
func (r *rewriter) observed(run func(m *Machine, a, b any) (bool, error), search *site, left, right operand) operand {
	at := cmp.Or(search, &site{})
	at.operands = []operand{left, right}
	o := r.call(sdk.Bool, func(m *Machine, args []any) (any, error) {
		m.last = Observation{at, [2]any(args)}
		return run(m, args[0], args[1])
	}, left, right)
	o.matching = searching(at.finder, left, right)
	return o
}

func (r *rewriter) search(n *ast.BinaryNode) operand {
	index := strings.Index
	switch n.Operator {
	case "startsWith":
		index = func(text, part string) int { return offsetIf(strings.HasPrefix(text, part), 0) }
	case "endsWith":
		index = func(text, part string) int { return offsetIf(strings.HasSuffix(text, part), len(text)-len(part)) }
	}
	span := func(args []any) ([2]int, bool) {
		at := index(args[0].(string), args[1].(string))
		return [2]int{at, at + len(args[1].(string))}, at >= 0
	}
	at := &site{span: span, finder: func(part any) (match.Finder, error) { return partFinder(n.Operator, part.(string)) }}
	left, right := r.as(n.Left, sdk.String), r.as(n.Right, sdk.String)
	o := r.observed(func(_ *Machine, a, b any) (bool, error) { return index(a.(string), b.(string)) >= 0, nil }, at, left, right)
	if part, ok := right.value.(string); ok {
		holds := func(text string) bool { return index(text, part) >= 0 }
		if needle := seek.NewNeedle(part); n.Operator == "contains" {
			holds = needle.In
		}
		o.shortcut = onText(left.variable, holds)
	}
	return o
}

func partFinder(name, part string) (match.Finder, error) {
	operand := part
	switch {
	case name == "startsWith" || part == "":
		name, operand = "matches", `\A`+quoteRegex(part)
	case name == "endsWith":
		name, operand = "matches", quoteRegex(part)+`\z`
	}
	rule, err := operator.New(name, operand)
	if err != nil {
		return nil, err
	}
	return rule.Finder(), nil
}

// quoteRegex returns a regex that matches just the text.
func quoteRegex(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		fmt.Fprintf(&quoted, `\x{%x}`, r)
	}
	return quoted.String()
}

func offsetIf(found bool, offset int) int {
	if found {
		return offset
	}
	return -1
}

func (r *rewriter) matches(n *ast.BinaryNode) operand {
	left, right := r.as(n.Left, sdk.String), r.as(n.Right, sdk.String)
	type compiled struct {
		source  string
		pattern *pattern.Pattern
	}
	var last atomic.Pointer[compiled]
	compile := func(source string) (*pattern.Pattern, error) {
		if known := last.Load(); known != nil && known.source == source {
			return known.pattern, nil
		}
		p, err := pattern.Compile(source)
		if err == nil {
			last.Store(&compiled{source, p})
		}
		return p, err
	}
	if source, ok := right.value.(string); ok {
		if _, err := compile(source); err != nil {
			return r.mistake("%w", err)
		}
	}
	at := &site{
		span: func(args []any) (span [2]int, found bool) {
			if p, err := compile(args[1].(string)); err == nil {
				if spans, _ := p.Find(args[0].(string), 1); len(spans) > 0 {
					return spans[0], true
				}
			}
			return span, false
		},
		finder: func(source any) (match.Finder, error) {
			p, err := compile(source.(string))
			if err != nil {
				return nil, err
			}
			return p, nil
		},
	}
	return r.observed(func(m *Machine, a, b any) (bool, error) {
		p, err := compile(b.(string))
		if err != nil {
			return false, &value.Mismatch{Source: right.source, Value: b, Want: "a valid regex"}
		}
		if m.spent.steps > 0 {
			if err := m.checkClock(); err != nil {
				return false, err
			}
		}
		return p.Match(a.(string))
	}, at, left, right)
}

func (r *rewriter) span(n *ast.BinaryNode) operand {
	return r.call(List, func(m *Machine, args []any) (any, error) {
		from, to := args[0].(int), args[1].(int)
		size := max(float64(to)-float64(from)+1, 0)
		if err := m.spend(itemBytes * int(min(size, MaxMemory/itemBytes+1))); err != nil {
			return nil, err
		}
		list := make([]any, int(size))
		for i := range list {
			list[i] = from + i
		}
		return list, nil
	}, r.as(n.Left, sdk.Int), r.as(n.Right, sdk.Int))
}

func (r *rewriter) arithmetic(n *ast.BinaryNode) operand {
	left, right := r.as(n.Left, sdk.Any), r.as(n.Right, sdk.Any)
	if n.Operator == "+" && (left.kind == sdk.String || right.kind == sdk.String) {
		return r.call(sdk.String, func(m *Machine, args []any) (any, error) {
			return m.join(args[0].(string), args[1].(string))
		}, r.coerce(left, sdk.String), r.coerce(right, sdk.String))
	}
	source, kind := "", numeric
	if len(r.mistakes) == 0 {
		source = n.String()
	}
	if n.Operator == "+" || n.Operator == "-" {
		if left.kind == sdk.Any && right.kind == sdk.Any {
			kind = sdk.Any
		}
	}
	if kind == numeric {
		left, right = r.coerce(left, numeric), r.coerce(right, numeric)
	}
	return r.call(kind, func(m *Machine, args []any) (any, error) {
		x, leftOK := value.Number(args[0])
		y, rightOK := value.Number(args[1])
		if leftOK && rightOK {
			result := calculate(n.Operator, x, y)
			if !value.Defined(result) {
				return nil, &value.Mismatch{Source: source, Value: result}
			}
			return value.FromFloat(result), nil
		}
		if result, ok := shiftTime(n.Operator, args[0], args[1]); ok {
			return result, nil
		}
		a, leftText := args[0].(string)
		if b, rightText := args[1].(string); leftText && rightText && n.Operator == "+" {
			return m.join(a, b)
		}
		if leftOK {
			return nil, &value.Mismatch{Source: right.source, Value: args[1], Want: "a number"}
		}
		return nil, &value.Mismatch{Source: left.source, Value: args[0], Want: "a number"}
	}, left, right)
}

func (m *Machine) join(a, b string) (any, error) {
	if err := m.spend(len(a) + len(b)); err != nil {
		return nil, err
	}
	return a + b, nil
}

func calculate(operator string, x, y float64) float64 {
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "%":
		return math.Mod(x, y)
	}
	return math.Pow(x, y)
}

// shiftTime adds and subtracts what date and duration return.
func shiftTime(operator string, a, b any) (any, bool) {
	start, ok := a.(time.Time)
	if !ok {
		return nil, false
	}
	switch b := b.(type) {
	case time.Duration:
		if operator == "-" {
			b = -b
		}
		return start.Add(b), true
	case time.Time:
		return start.Sub(b), operator == "-"
	}
	return nil, false
}
