package expression

import (
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// signature gives the kinds that one of expr's own functions is called with.
type signature struct {
	names    string
	result   sdk.Kind
	args     []sdk.Kind
	optional int
	// variadic repeats the last argument.
	variadic bool
}

func signatures() []signature {
	const text, whole, anything = sdk.String, sdk.Int, sdk.Any
	of := func(kinds ...sdk.Kind) []sdk.Kind { return kinds }
	return []signature{
		{names: "len", result: whole, args: of(sized)},
		{names: "type", result: text, args: of(Maybe)},
		{names: "abs ceil floor round log2", result: numeric, args: of(numeric)},
		{names: "int", result: whole, args: of(numeric)},
		{names: "float", result: numeric, args: of(numeric)},
		{names: "max min mean median", result: numeric, args: of(numbers), variadic: true},
		{names: "string upper lower toBase64 fromBase64", result: text, args: of(text)},
		{names: "trim trimPrefix trimSuffix", result: text, args: of(text, text), optional: 1},
		{names: "split splitAfter", result: List, args: of(text, text, whole), optional: 1},
		{names: "replace", result: text, args: of(text, text, text, whole), optional: 1},
		{names: "repeat", result: text, args: of(text, whole)},
		{names: "join", result: text, args: of(sdk.Strings, text), optional: 1},
		{names: "indexOf lastIndexOf", result: whole, args: of(text, text)},
		{names: "hasPrefix hasSuffix", result: sdk.Bool, args: of(text, text)},
		{names: "toJSON", result: text, args: of(anything)},
		{names: "duration", result: anything, args: of(text)},
		{names: "date", result: anything, args: of(text, text), optional: 1},
		{names: "first last", result: anything, args: of(List)},
		{names: "get", result: anything, args: of(anything, anything)},
		{names: "take", result: List, args: of(List, whole)},
		{names: "keys values toPairs", result: List, args: of(sdk.Table)},
		{names: "fromPairs", result: sdk.Table, args: of(List)},
		{names: "merge", result: sdk.Table, args: of(sdk.Table), variadic: true},
		{names: "reverse uniq flatten", result: List, args: of(List)},
		{names: "concat", result: List, args: of(List), variadic: true},
		{names: "sort", result: List, args: of(List, text), optional: 1},
	}
}

// BuiltinNames lists the functions of expr's own that expressions may call.
func BuiltinNames() []string {
	var names []string
	for _, s := range signatures() {
		names = append(names, strings.Fields(s.names)...)
	}
	for _, l := range loops() {
		names = append(names, l.name)
	}
	return names
}

func named(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

func (r *rewriter) builtin(node ast.Node, name string, nodes []ast.Node) (operand, bool) {
	if f := r.scope.Functions["json"]; name == "fromJSON" && f != nil {
		return r.own(f, nodes), true
	}
	for _, l := range loops() {
		if l.name == name {
			return r.loop(l, nodes), true
		}
	}
	for _, s := range signatures() {
		if named(s.names, name) {
			return r.plain(node, name, s, nodes), true
		}
	}
	return operand{}, false
}

func (r *rewriter) plain(node ast.Node, name string, s signature, nodes []ast.Node) operand {
	for s.variadic && len(s.args) < len(nodes) {
		s.args = append(s.args, s.args[0])
	}
	args, ok := r.arguments(name, s.args, s.optional, nodes)
	if !ok {
		return operand{kind: sdk.Any}
	}
	source, run := node.String(), implementation(name)
	o := r.call(s.result, func(m *Machine, values []any) (any, error) {
		result, err := run(m, values)
		switch {
		case err != nil && strings.Contains(err.Error(), "memory budget"):
			return nil, outOfMemory()
		case err != nil:
			return nil, &unusable{source, err.Error()}
		}
		switch v := result.(type) {
		case time.Time, time.Duration:
			return result, nil
		case float64:
			if !value.Defined(v) {
				return nil, &value.Mismatch{Source: source, Value: v}
			}
		}
		result = value.Plain(result)
		return result, m.weigh(result)
	}, args...)
	if name == "len" {
		o.lengthOf, o.counted = args[0].variable, args[0].items
	}
	return o
}

// withoutHTMLEscapes lets a rule on the text of toJSON find AT&T. An escaped backslash is passed over whole.
var withoutHTMLEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func implementation(name string) guard {
	if own := replacement(name); own != nil {
		return own
	}
	f := builtin.Builtins[builtin.Index[name]]
	return func(m *Machine, args []any) (any, error) {
		switch {
		case f.Fast != nil:
			return f.Fast(args[0]), nil
		case f.Safe != nil:
			room := MaxMemory - m.spent.memory
			if name != "repeat" && name != "replace" && name != "join" && name != "toJSON" && name != "toBase64" {
				room /= itemBytes
			}
			result, _, err := f.Safe(uint(room), args...)
			if text, isText := result.(string); isText && name == "toJSON" {
				return withoutHTMLEscapes.Replace(text), err
			}
			return result, err
		}
		return f.Func(args...)
	}
}
