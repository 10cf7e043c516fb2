package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/jostle/jostle/sdk"
)

// unless gives the value of the first operand if that settles it, and else goes on to the second.
func unless(first, second operand, settles func(any) bool) evaluation {
	return func(m *Machine) (any, error) {
		if v, err := first.eval(m); err != nil || settles(v) {
			return v, err
		}
		return second.eval(m)
	}
}

func (r *rewriter) logical(n *ast.BinaryNode) operand {
	left, right := r.as(n.Left, sdk.Bool), r.as(n.Right, sdk.Bool)
	isOr := n.Operator == "or" || n.Operator == "||"
	return operand{
		eval: unless(left, right, func(truth any) bool { return truth == isOr }), kind: sdk.Bool,
		shortcut: left.shortcut.join(right.shortcut, isOr), matching: left.matching.join(right.matching, isOr),
	}
}

func (r *rewriter) not(node ast.Node) operand {
	inner := r.as(node, sdk.Bool)
	return operand{kind: sdk.Bool, shortcut: inner.shortcut.not(), matching: inner.matching.not(), eval: func(m *Machine) (any, error) {
		truth, err := inner.eval(m)
		return truth == false, err
	}}
}

func (r *rewriter) fallback(n *ast.BinaryNode) operand {
	r.guard(n.Left)
	left, right := r.rewrite(n.Left), r.rewrite(n.Right)
	return operand{eval: unless(left, right, func(v any) bool { return !runtime.IsNil(v) }), kind: sdk.Any}
}

func (r *rewriter) conditional(n *ast.ConditionalNode) operand {
	condition, yes, no := r.as(n.Cond, sdk.Bool), r.rewrite(n.Exp1), r.rewrite(n.Exp2)
	kind := sdk.Any
	if yes.kind == no.kind {
		kind = yes.kind
	}
	return operand{kind: kind, eval: func(m *Machine) (any, error) {
		truth, err := condition.eval(m)
		switch {
		case err != nil:
			return nil, err
		case truth == true:
			return yes.eval(m)
		}
		return no.eval(m)
	}}
}

func (r *rewriter) let(n *ast.VariableDeclaratorNode) operand {
	if strings.HasPrefix(n.Name, "$") {
		return r.mistake("a name after let may not start with $")
	}
	bound := r.rewrite(n.Value)
	local := r.declare(n.Name)
	body := r.rewrite(n.Expr)
	r.locals = r.locals[:local]
	return operand{kind: body.kind, eval: func(m *Machine) (any, error) {
		v, err := bound.eval(m)
		if err != nil {
			return nil, err
		}
		m.locals[local] = v
		return body.eval(m)
	}}
}

// declare brings names into scope, and returns the place of the first in Machine.locals.
func (r *rewriter) declare(names ...string) int {
	r.locals = append(r.locals, names...)
	r.mostLocals = max(r.mostLocals, len(r.locals))
	return len(r.locals) - len(names)
}

// local reads the innermost local of a name.
func (r *rewriter) local(name string) (o operand, found bool) {
	for place, declared := range slices.Backward(r.locals) {
		if declared == name {
			return operand{kind: sdk.Any, eval: func(m *Machine) (any, error) { return m.locals[place], nil }}, true
		}
	}
	return o, false
}
