package expression

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

func (r *rewriter) namedCall(n *ast.CallNode) operand {
	path := dotted(n.Callee)
	name := strings.Join(path, ".")
	if member, ok := n.Callee.(*ast.MemberNode); ok && r.scope.Functions[name] == nil {
		if path != nil && r.scope.Missing != nil && r.scope.Missing(name) {
			return r.missing(n.Arguments)
		}
		method := strings.Trim(member.Property.String(), `"`)
		if path == nil || slices.Contains(r.functionNames(), method) {
			return r.mistake("values have no methods; write %s(%s)", method, member.Node)
		}
	}
	return r.function(n, name, n.Arguments)
}

func (r *rewriter) missing(args []ast.Node) operand {
	for _, arg := range args {
		r.rewrite(arg)
	}
	return r.call(sdk.Any, func(*Machine, []any) (any, error) { return nil, value.Brokenf("the function is not on offer") })
}

func (r *rewriter) functionNames() []string {
	return append(slices.Sorted(maps.Keys(r.scope.Functions)), BuiltinNames()...)
}

func (r *rewriter) function(node ast.Node, name string, args []ast.Node) operand {
	if f := r.scope.Functions[name]; f != nil {
		return r.own(f, args)
	}
	if o, ok := r.aggregate(node, name, args); ok {
		return o
	}
	if o, ok := r.builtin(node, name, args); ok {
		return o
	}
	switch {
	case r.scope.Missing != nil && r.scope.Missing(name):
		return r.missing(args)
	case name == "now" || name == "timezone":
		return r.mistake("there is no %s(), since a result must depend on the inputs alone", name)
	case name == "judge" || name == "grounded":
		return r.mistake("%s() needs a [judge] table that names a model", name)
	case name == "similar":
		return r.mistake("similar() needs a [models.embedder] table that names a model")
	case name == "percentile" || percentOf(name) >= 0:
		return r.mistake("%s() totals many cases, so it belongs in a threshold", name)
	}
	for _, known := range r.functionNames() {
		if strings.HasSuffix(known, "."+name) {
			return r.mistake("unknown function %q; did you mean %q?", name, known)
		}
	}
	if owner, _, isDotted := strings.Cut(name, "."); isDotted && slices.Contains([]string{"input", "output", "expected"}, owner) {
		return r.mistake(`unknown function %q; values have no methods, so write as in lower(%s) or %[2]s contains "x"`, name, owner)
	}
	if plugin, _, isDotted := strings.Cut(name, "."); isDotted && near.Name(name, r.functionNames()) == "" {
		return r.mistake("unknown function %q; it needs a [plugins.%s] that offers this check", name, plugin)
	}
	return r.mistake("unknown function %q%s", name, near.Hint(name, r.functionNames()))
}

// percentOf returns 95 for p95, or -1 for a name that is no percentile.
func percentOf(name string) float64 {
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "p")); err == nil && len(name) == 3 {
		return float64(n)
	}
	return -1
}

func (r *rewriter) aggregate(node ast.Node, name string, args []ast.Node) (operand, bool) {
	if r.scope.Aggregate == nil || len(args) == 0 {
		return operand{}, false
	}
	call := Aggregate{Source: node.String(), Kind: "percentile", Percent: percentOf(name)}
	_, overList := args[0].(*ast.ArrayNode)
	switch {
	case name == "percentile":
		percent, ok := value.Number(r.rewrite(args[len(args)-1]).value)
		if len(args) != 2 || !ok || percent < 0 || percent > 100 {
			return r.mistake("percentile takes an expression and a number from 0 to 100, as in percentile(latency_ms, 99.9)"), true
		}
		call.Percent = percent
	case len(args) > 1 || overList:
		return operand{}, false
	case name == "median":
		call.Percent = 50
	case name == "mean" || name == "sum" || name == "min" || name == "max":
		call.Kind, call.Percent = name, 0
	case call.Percent < 0:
		return operand{}, false
	}
	call.Compile = func(scope Scope) (*Program, error) { return compileNode(args[0], args[0].String(), scope, Measure) }
	variable, err := r.scope.Aggregate(call)
	if err != nil {
		return r.mistake("%w", err), true
	}
	return r.variable(variable), true
}

func (r *rewriter) arguments(name string, kinds []sdk.Kind, optional int, nodes []ast.Node) ([]operand, bool) {
	if len(nodes) > len(kinds) || len(nodes) < len(kinds)-optional {
		count := strconv.Itoa(len(kinds))
		if optional > 0 {
			count = fmt.Sprintf("%d to %d", len(kinds)-optional, len(kinds))
		}
		if count == "1" {
			r.mistake("%s takes 1 argument, not %d", name, len(nodes))
		} else {
			r.mistake("%s takes %s arguments, not %d", name, count, len(nodes))
		}
		return nil, false
	}
	args := make([]operand, len(nodes))
	for i, node := range nodes {
		if kinds[i] == Maybe {
			r.guard(node)
		}
		args[i] = r.as(node, kinds[i])
	}
	return args, !slices.ContainsFunc(args, func(arg operand) bool { return arg.source == "" })
}

// own calls a function of jostle's or of the host's.
func (r *rewriter) own(f *Function, nodes []ast.Node) operand {
	args, ok := r.arguments(f.Name, f.Args, f.Optional, nodes)
	if !ok {
		return operand{kind: sdk.Any}
	}
	name, kind := f.Name, f.Result
	if f.Bind != nil {
		constants := make([]any, len(args))
		for i, arg := range args {
			constants[i] = arg.value
		}
		bound, err := f.Bind(constants)
		if err != nil {
			return r.mistake("%s: %w", name, err)
		}
		f = bound
	}
	switch kind {
	case sdk.Strings:
		kind = List
	case "":
		kind = sdk.Any
	}
	at := &site{operands: args, span: f.Span, reason: f.Reason, finder: f.FinderOf}
	if f.Finder != nil {
		at.finder = always(f.Finder)
	}
	o := r.call(kind, func(m *Machine, values []any) (any, error) {
		if kind == sdk.Bool {
			m.last = Observation{site: at}
			copy(m.last.values[:], values)
		}
		if f.Foreign {
			return m.foreign(f, slices.Clone(values))
		}
		result, err := f.Call(m.ctx, values)
		if mismatch, ok := err.(*value.Mismatch); ok { //nolint:errorlint // The function's own, not one that it wraps.
			mismatch.Source = args[0].source
		}
		if err != nil {
			return nil, err
		}
		return result, m.weigh(result)
	}, args...)
	o.matching = searching(at.finder, args...)
	if f.Items != nil && args[0].variable != nil {
		o.items = &Ban{Subject: args[0].variable, Listed: true, finder: always(f.Items)}
	}
	return o
}

// ForeignError is an error from a function of the host's, whose message may quote the row.
type ForeignError struct {
	Name string
	Err  error
}

func (e *ForeignError) Error() string { return e.Name + ": " + e.Err.Error() }

func (e *ForeignError) Unwrap() error { return e.Err }

func (m *Machine) foreign(f *Function, args []any) (result any, err error) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, &value.Broken{Err: &ForeignError{f.Name, fmt.Errorf("panic: %v", cause)}}
		}
		if !m.spent.deadline.IsZero() {
			m.spent.deadline = m.spent.deadline.Add(time.Since(start))
		}
	}()
	returned, err := f.Call(m.ctx, args)
	if err != nil {
		return nil, &value.Broken{Err: &ForeignError{f.Name, err}}
	}
	if f.Result == sdk.Any || f.Result == "" {
		return value.Deep(returned), nil
	}
	result, ok := convert(value.Deep(returned), f.Result)
	if number, isNumber := returned.(float64); !ok && isNumber {
		return nil, value.Brokenf("%s returned %v, not %s", f.Name, number, describe(f.Result))
	}
	if !ok {
		return nil, value.Brokenf("%s returned %s, not %s", f.Name, value.TypeName(returned), describe(f.Result))
	}
	return value.Plain(result), nil
}
