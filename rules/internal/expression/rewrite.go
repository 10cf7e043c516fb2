package expression

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// evaluation works out a part of an expression. After an error its value means nothing.
type evaluation func(m *Machine) (any, error)

// operand is a rewritten part of an expression.
type operand struct {
	eval   evaluation
	source string
	// kind is sdk.Any unless the value is sure to be of one kind, and so never null.
	kind     sdk.Kind
	constant bool
	value    any
	// variable is set for a bare variable, and lengthOf for len of one.
	variable, lengthOf *Variable
	shortcut           shortcut
	// reads names the variables in it.
	reads    []string
	matching matching
	// items is set for a list of the matches in a variable, and counted for len of one.
	items, counted *Ban
}

// rewriter turns a tree into operands. It never edits the tree, in which `a < b < c` shares b.
type rewriter struct {
	scope Scope
	// locals are the names in scope, and mostLocals is the most that there have been.
	locals     []string
	mostLocals int
	reads      []string
	guarded    map[string]bool
	mistakes   []error
}

func newRewriter(scope Scope) *rewriter {
	return &rewriter{scope: scope, guarded: map[string]bool{}}
}

func (r *rewriter) mistake(format string, args ...any) operand {
	err := fmt.Errorf(format, args...)
	if !slices.ContainsFunc(r.mistakes, func(e error) bool { return e.Error() == err.Error() }) {
		r.mistakes = append(r.mistakes, err)
	}
	return operand{kind: sdk.Any}
}

// guard is the code behind a rewritten operator.
type guard func(m *Machine, args []any) (any, error)

func (r *rewriter) call(kind sdk.Kind, run guard, args ...operand) operand {
	evals := make([]evaluation, len(args))
	for i, arg := range args {
		evals[i] = arg.eval
	}
	return operand{kind: kind, eval: func(m *Machine) (any, error) { return m.call(run, evals) }}
}

func constant(v any) operand {
	o := operand{eval: func(*Machine) (any, error) { return v, nil }, kind: sdk.Any, constant: true, value: v}
	switch v.(type) {
	case string:
		o.kind = sdk.String
	case int:
		o.kind = sdk.Int
	case float64:
		o.kind = sdk.Number
	case bool:
		o.kind = sdk.Bool
	case []any:
		o.kind = List
	}
	return o
}

func (r *rewriter) rewrite(node ast.Node) operand {
	earlier := len(r.reads)
	o := r.rewriteBare(node)
	o.reads = r.reads[earlier:]
	if len(r.mistakes) == 0 {
		o.source = node.String()
	}
	return o
}

func (r *rewriter) rewriteBare(node ast.Node) operand {
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(nil)
	case *ast.IntegerNode:
		return constant(n.Value)
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.BoolNode:
		return constant(n.Value)
	case *ast.StringNode:
		return constant(n.Value)
	case *ast.PointerNode:
		return r.pointer(n)
	case *ast.IdentifierNode, *ast.MemberNode, *ast.ChainNode:
		return r.path(node)
	case *ast.UnaryNode:
		return r.unary(n)
	case *ast.BinaryNode:
		return r.binary(n)
	case *ast.SliceNode:
		return r.slice(n)
	case *ast.CallNode:
		return r.namedCall(n)
	case *ast.BuiltinNode:
		return r.function(node, n.Name, n.Arguments)
	case *ast.ConditionalNode:
		return r.conditional(n)
	case *ast.VariableDeclaratorNode:
		return r.let(n)
	case *ast.ArrayNode:
		return r.list(n)
	case *ast.MapNode:
		return r.object(n)
	case *ast.SequenceNode:
		return r.mistake("only the last part after a ; would count; join conditions with `and`")
	}
	return r.mistake("%s cannot be used here", node)
}

func (r *rewriter) pointer(n *ast.PointerNode) operand {
	local, found := r.local("#" + n.Name)
	if !found {
		return r.mistake("#%s has no meaning here", n.Name)
	}
	return r.call(sdk.Any, func(_ *Machine, args []any) (any, error) { return value.Plain(args[0]), nil }, local)
}

func (r *rewriter) list(n *ast.ArrayNode) operand {
	items, values := make([]operand, len(n.Nodes)), make([]any, len(n.Nodes))
	for i, node := range n.Nodes {
		if fallback, ok := node.(*ast.BinaryNode); isNil(node) || ok && fallback.Operator == "??" {
			items[i] = r.rewrite(node)
		} else {
			items[i] = r.as(node, sdk.Any)
		}
		values[i] = items[i].value
	}
	if !slices.ContainsFunc(items, func(item operand) bool { return !item.constant }) {
		return constant(values)
	}
	return r.call(List, func(m *Machine, args []any) (any, error) { return slices.Clone(args), m.weigh(args) }, items...)
}

func (r *rewriter) object(n *ast.MapNode) operand {
	var parts []operand
	for _, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		parts = append(parts, r.as(pair.Key, sdk.String), r.rewrite(pair.Value))
	}
	return r.call(sdk.Table, func(m *Machine, args []any) (any, error) {
		object := make(map[string]any, len(args)/2)
		for pair := range slices.Chunk(args, 2) {
			object[pair[0].(string)] = pair[1]
		}
		return object, m.weigh(object)
	}, parts...)
}

func (r *rewriter) unary(n *ast.UnaryNode) operand {
	if n.Operator == "not" || n.Operator == "!" {
		return r.not(n.Node)
	}
	inner := r.as(n.Node, numeric)
	if n.Operator == "+" {
		return inner
	}
	negate := func(v any) any {
		if whole, ok := v.(int); ok {
			return -whole
		}
		f, _ := v.(float64)
		return -f
	}
	if inner.constant {
		return constant(negate(inner.value))
	}
	return r.call(numeric, func(_ *Machine, args []any) (any, error) { return negate(args[0]), nil }, inner)
}
