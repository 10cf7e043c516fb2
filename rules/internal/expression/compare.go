package expression

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// holds reports whether an order, as cmp.Compare gives it, satisfies a comparison.
func holds(operator string) func(order int) bool {
	switch operator {
	case "<":
		return func(order int) bool { return order < 0 }
	case "<=":
		return func(order int) bool { return order <= 0 }
	case ">":
		return func(order int) bool { return order > 0 }
	case ">=":
		return func(order int) bool { return order >= 0 }
	case "==":
		return func(order int) bool { return order == 0 }
	}
	return func(order int) bool { return order != 0 }
}

func (r *rewriter) compare(n *ast.BinaryNode) operand {
	equality, satisfied := n.Operator == "==" || n.Operator == "!=", holds(n.Operator)
	if equality && (isNil(n.Left) || isNil(n.Right)) {
		r.guard(n.Left)
		r.guard(n.Right)
		return r.observed(func(_ *Machine, a, b any) (bool, error) {
			return (a == nil && b == nil) == (n.Operator == "=="), nil
		}, nil, r.rewrite(n.Left), r.rewrite(n.Right))
	}
	left, right := r.as(n.Left, sdk.Any), r.as(n.Right, sdk.Any)
	r.checkComparable(left, right, equality)
	r.checkComparable(right, left, equality)
	c := comparer{tolerance: r.scope.Tolerance, asText: left.quoted() || right.quoted()}
	o := r.observed(func(_ *Machine, a, b any) (bool, error) {
		order, ok := c.order(a, b, equality)
		if !ok {
			return false, incomparable(left, right, a, b, equality)
		}
		return satisfied(order), nil
	}, nil, left, right)
	o.shortcut, o.matching = comparison(left, right, equality, satisfied), compared(left, right, equality, satisfied)
	return o
}

// quoted reports whether the operand is text that the expression spells out.
func (o operand) quoted() bool { return o.constant && o.kind == sdk.String }

func (o operand) isNumber() bool {
	return o.kind == sdk.Int || o.kind == sdk.Number || o.kind == numeric
}

func (r *rewriter) checkComparable(o, other operand, equality bool) {
	limit, isNumber := value.Number(other.value)
	switch {
	case !other.constant:
	case o.isNumber() && !isNumber:
		r.mistake("%s is a number, and %s is not", o.source, other.source)
	case o.variable != nil && o.variable.Share && (!equality || !o.variable.MayPassOne) && limit > 1 && limit <= 100:
		r.mistake("%s is a fraction, not a percentage; did you mean %.10g?", o.source, limit/100)
	}
}

type comparer struct {
	tolerance float64
	// asText says that one side is quoted text, so the other may be read as text whatever it is.
	asText bool
}

// order compares two values. For equality, it only says whether the order is zero.
func (c comparer) order(a, b any, equality bool) (order int, ok bool) {
	switch x := a.(type) {
	case time.Time:
		y, ok := b.(time.Time)
		return x.Compare(y), ok
	case time.Duration:
		y, ok := b.(time.Duration)
		return cmp.Compare(x, y), ok
	}
	if equality {
		if equal, ok := value.Equal(a, b, c.tolerance); ok {
			return offsetIf(equal, 0), true
		}
	} else if order, ok := value.CompareNumbers(a, b, c.tolerance); ok {
		return order, true
	}
	x, leftOK := value.Text(a)
	y, rightOK := value.Text(b)
	return strings.Compare(x, y), leftOK && rightOK && (c.asText || isWords(a) && isWords(b))
}

// isWords reports whether a value is text that is no number.
func isWords(v any) bool {
	_, isText := v.(string)
	_, isNumber := value.Number(v)
	return isText && !isNumber
}

// incomparable blames the side that is not constant, or else the side that is no number.
func incomparable(left, right operand, a, b any, equality bool) error {
	if _, isNumber := value.Number(a); left.constant || isNumber && !right.constant {
		left, a, b = right, b, a
	}
	want := value.TypeName(b)
	if _, isNumber := value.Number(b); !equality && (isNumber || !isWords(b)) {
		want = "a number"
	}
	return &value.Mismatch{Source: left.source, Value: a, Want: want}
}

func (r *rewriter) in(n *ast.BinaryNode) operand {
	kind := sdk.Any
	if list, ok := n.Right.(*ast.ArrayNode); ok && slices.ContainsFunc(list.Nodes, isNil) {
		r.guard(n.Left)
		kind = Maybe
	}
	left, right := r.as(n.Left, kind), r.as(n.Right, sdk.Any)
	return r.observed(func(_ *Machine, a, b any) (bool, error) {
		switch container := listInCell(b, List).(type) {
		case map[string]any:
			if key, ok := value.Text(a); ok {
				_, found := container[key]
				return found, nil
			}
			return false, &value.Mismatch{Source: left.source, Value: a, Want: "text"}
		case []any:
			found, unlike := r.scope.among(a, container, left.quoted(), right.constant)
			if unlike != nil {
				return false, incomparable(left, operand{source: "an item of " + right.source, constant: right.constant}, a, unlike, true)
			}
			return found, nil
		}
		return false, &value.Mismatch{Source: right.source, Value: b, Want: "a list or an object; for text, use contains"}
	}, nil, left, right)
}

// among looks for v in a list. If v can be compared with none of the items, it returns one of them.
func (s *Scope) among(v any, list []any, quoted, constantList bool) (found bool, unlike any) {
	if v == nil {
		return true, nil
	}
	compared := false
	for _, item := range list {
		_, isText := item.(string)
		order, ok := comparer{s.Tolerance, quoted || constantList && isText}.order(v, item, true)
		if ok && order == 0 {
			return true, nil
		}
		if compared = compared || ok; item != nil {
			unlike = item
		}
	}
	if compared {
		return false, nil
	}
	return false, unlike
}
