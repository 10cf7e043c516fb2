package expression

import (
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// dotted returns the parts of a.b["c"], or nil for any other node.
func dotted(node ast.Node) []string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return []string{n.Value}
	case *ast.ChainNode:
		return dotted(n.Node)
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok {
			if start := dotted(n.Node); start != nil {
				return append(start, name.Value)
			}
		}
	}
	return nil
}

func isNil(node ast.Node) bool {
	if name, ok := node.(*ast.IdentifierNode); ok {
		return name.Value == "null"
	}
	_, ok := node.(*ast.NilNode)
	return ok
}

// guard notes that the expression allows for a path being null. It holds from here on, as it does
// in `row.n == nil or row.n > 5`.
func (r *rewriter) guard(node ast.Node) {
	switch n := node.(type) {
	case *ast.BinaryNode:
		if n.Operator == "??" {
			r.guard(n.Right)
		}
	case *ast.ChainNode:
		r.guard(n.Node)
	default:
		if path := dotted(node); path != nil {
			r.guarded[strings.Join(path, ".")] = true
		} else if member, ok := node.(*ast.MemberNode); ok {
			r.guard(member.Node)
		}
	}
}

func (r *rewriter) isGuarded(path []string) bool {
	for n := range path {
		if r.guarded[strings.Join(path[:n+1], ".")] {
			return true
		}
	}
	return false
}

func (r *rewriter) path(node ast.Node) operand {
	if isNil(node) {
		return constant(nil)
	}
	path := dotted(node)
	if path == nil {
		if chain, ok := node.(*ast.ChainNode); ok {
			return r.rewrite(chain.Node)
		}
		member := node.(*ast.MemberNode)
		return r.member(r.rewrite(member.Node), r.as(member.Property, sdk.Any))
	}
	o, isLocal := r.local(path[0])
	used := 1
	if !isLocal {
		variable, n, err := r.scope.Resolve(path, r.isGuarded(path))
		if err != nil {
			return r.mistake("%w", err)
		}
		o, used = r.variable(variable), n
	}
	for ; used < len(path); used++ {
		o.source = strings.Join(path[:used], ".")
		o = r.member(o, constant(path[used]))
	}
	return o
}

func (r *rewriter) variable(v Variable) operand {
	o := r.call(v.Kind, func(m *Machine, _ []any) (any, error) { return v.Get(m.env) })
	o.variable, r.reads = &v, append(r.reads, v.Name)
	return o
}

// member gives null for whatever is absent, so that the guard that uses the value can name the whole path.
func (r *rewriter) member(of, key operand) operand {
	return r.call(sdk.Any, func(_ *Machine, args []any) (any, error) {
		switch container := args[0].(type) {
		case nil:
			return nil, nil
		case map[string]any:
			if name, ok := value.Text(args[1]); ok {
				return value.Plain(container[name]), nil
			}
		case []any:
			if at, ok := value.Int(args[1]); ok {
				if at < 0 {
					at += len(container)
				}
				if at < 0 || at >= len(container) {
					return nil, nil
				}
				return value.Plain(container[at]), nil
			}
		}
		want := "an object"
		if _, isIndex := args[1].(int); isIndex {
			want = "a list"
		}
		if _, isText := args[0].(string); isText {
			want += "; json(" + of.source + ") reads text as JSON"
		}
		return nil, &value.Mismatch{Source: of.source, Value: args[0], Want: want}
	}, of, key)
}

// slice counts code points, as len does, where expr's own would cut a character in two.
func (r *rewriter) slice(n *ast.SliceNode) operand {
	of, from, to := r.as(n.Node, sized), constant(0), constant(nil)
	if n.From != nil {
		from = r.as(n.From, sdk.Int)
	}
	if n.To != nil {
		to = r.as(n.To, sdk.Int)
	}
	return r.call(sdk.Any, func(m *Machine, args []any) (any, error) {
		switch whole := args[0].(type) {
		case string:
			part := string(cut([]rune(whole), args[1], args[2]))
			return part, m.weigh(part)
		case []any:
			return cut(whole, args[1], args[2]), nil
		}
		return nil, &value.Mismatch{Source: of.source, Value: args[0], Want: "text or a list"}
	}, of, from, to)
}

func cut[T any](items []T, from, to any) []T {
	bound := func(v any) int {
		at, given := v.(int)
		if !given {
			return len(items)
		}
		if at < 0 {
			at += len(items)
		}
		return min(max(at, 0), len(items))
	}
	return items[bound(from):max(bound(from), bound(to))]
}
