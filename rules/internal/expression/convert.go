package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// Kinds that only guards ask for.
const (
	// numeric is an int or a float64.
	numeric sdk.Kind = "numeric"
	// numbers is a number, or a list of them that is not empty.
	numbers sdk.Kind = "numbers"
	// sized is text, a list or an object.
	sized sdk.Kind = "sized"
	// Measure is a float64, for which true counts as 1 and false as 0.
	Measure sdk.Kind = "measure"
)

func describe(kind sdk.Kind) string {
	switch kind {
	case sdk.String:
		return "text"
	case sdk.Strings:
		return "text or a list of texts"
	case sdk.Bool:
		return "true or false"
	case sdk.Int:
		return "a whole number"
	case sdk.Number, numeric, Measure:
		return "a number"
	case numbers:
		return "one or more numbers"
	case sdk.Table:
		return "an object"
	case List:
		return "a list"
	case sized:
		return "text, a list or an object"
	}
	return "a value"
}

// convert reads a value as a kind. Null is of no kind but Maybe.
func convert(v any, kind sdk.Kind) (any, bool) {
	switch kind {
	case Maybe:
		return v, true
	case sdk.String:
		if _, ok := v.(string); ok {
			return v, true
		}
		return value.Text(v)
	case sdk.Bool:
		return value.Bool(v)
	case sdk.Int:
		return value.Int(v)
	case sdk.Number:
		return value.Number(v)
	case Measure:
		if truth, ok := value.Bool(v); ok {
			return map[bool]float64{true: 1}[truth], true
		}
		return value.Number(v)
	case numeric:
		if whole, ok := value.Int(v); ok {
			return whole, true
		}
		return value.Number(v)
	case numbers:
		if list, ok := v.([]any); ok {
			converted, ok := convertEach[any](list, numeric)
			return converted, ok && len(list) > 0
		}
		return convert(v, numeric)
	case sdk.Strings:
		list, ok := v.([]any)
		if !ok {
			list = []any{v}
		}
		return convertEach[string](list, sdk.String)
	case sdk.Table:
		_, ok := v.(map[string]any)
		return v, ok
	case List:
		_, ok := v.([]any)
		return v, ok
	case sized:
		switch v.(type) {
		case []any, map[string]any:
			return v, true
		}
		return convert(v, sdk.String)
	}
	f, isFloat := v.(float64)
	return v, v != nil && (!isFloat || value.Defined(f))
}

// listInCell reads text that holds a JSON list, which is how a CSV file keeps one. Where one text would
// do too, only a list of texts is taken for a list, so that "[1]" can still be looked for.
func listInCell(v any, kind sdk.Kind) any {
	text, _ := v.(string)
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		return v
	}
	parsed, ok := value.FromJSON(text)
	list, _ := parsed.([]any)
	if !ok || kind == sdk.Strings && slices.ContainsFunc(list, func(item any) bool { _, isText := item.(string); return !isText }) {
		return v
	}
	return parsed
}

func convertEach[T any](list []any, kind sdk.Kind) ([]T, bool) {
	converted := make([]T, len(list))
	for i, item := range list {
		v, ok := convert(item, kind)
		if !ok {
			return nil, false
		}
		converted[i] = v.(T)
	}
	return converted, true
}

// example returns a value of a kind, to try at compile time whether any such value could do.
func example(kind sdk.Kind) (any, bool) {
	switch kind {
	case sdk.Bool:
		return true, true
	case sdk.Int, sdk.Number, numeric:
		return 1, true
	case List:
		return []any{1}, true
	case sdk.Table:
		return map[string]any{}, true
	}
	return nil, false
}

// as rewrites a node so that it gives a value of the kind or stops the program.
func (r *rewriter) as(node ast.Node, kind sdk.Kind) operand { return r.coerce(r.rewrite(node), kind) }

func (r *rewriter) coerce(o operand, kind sdk.Kind) operand {
	if o.kind == kind && kind != sdk.Any || kind == Maybe || o.source == "" {
		return o
	}
	if o.constant {
		converted, ok := convert(o.value, kind)
		if !ok {
			return r.mistake("%s is not %s", o.source, describe(kind))
		}
		c := constant(converted)
		c.source = o.source
		return c
	}
	if sample, known := example(o.kind); known {
		if _, ok := convert(sample, kind); !ok {
			return r.mistake("%s is %s, not %s", o.source, value.TypeName(sample), describe(kind))
		}
	}
	checked := r.call(kind, func(_ *Machine, args []any) (any, error) {
		v := args[0]
		if kind == List || kind == sdk.Strings {
			v = listInCell(v, kind)
		}
		converted, ok := convert(v, kind)
		if !ok {
			return nil, &value.Mismatch{Source: o.source, Value: args[0], Want: describe(kind)}
		}
		return converted, nil
	}, o)
	if kind == sdk.Any {
		checked.kind = o.kind
	}
	checked.source, checked.variable, checked.lengthOf = o.source, o.variable, o.lengthOf
	checked.reads, checked.matching, checked.items, checked.counted = o.reads, o.matching, o.items, o.counted
	return checked
}
