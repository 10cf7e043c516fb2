package promptfoo

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

const calls = "(meta?.tool_calls ?? [])"

// offered is what the cells give their models to call.
type offered struct {
	any bool
	// functions is nil unless all cells have the same.
	functions []*tree.Node
}

func toolsOf(cells []cell) (tools offered) {
	for i, c := range cells {
		var functions []*tree.Node
		for _, key := range c.keys {
			if params, ok := key.Value.(*tree.Node); ok && key.Key == "params" {
				functions = append(functions, params.Get("functions").Children()...)
				for _, tool := range params.Get("tools").Children() {
					functions = append(functions, tool.Get("function"))
				}
			}
		}
		if tools.any = tools.any || len(functions) > 0; i == 0 {
			tools.functions = functions
		} else if tree.NewList(functions...).JSON() != tree.NewList(tools.functions...).JSON() {
			tools.functions = nil
		}
	}
	return tools
}

// output is the text that assertions read. To promptfoo, a reply's calls are its output.
func (o offered) output() string {
	if o.any {
		return `(meta?.tool_calls == nil ? output : (output ?? "") + toJSON(meta.tool_calls))`
	}
	return "output"
}

func validCalls(a *assertion) (check, error) {
	if len(a.tools.functions) == 0 {
		return check{}, unsupported("it needs every provider to have the same tools")
	}
	var valid []string
	for _, function := range a.tools.functions {
		schema := cmp.Or(function.Get("parameters"), tree.NewMap())
		valid = append(valid, fmt.Sprintf("#.function.name == %s and matches_schema(#.function.arguments, %s)",
			strconv.Quote(function.Get("name").Text()), literal(withNullTypes(schema).JSON())))
	}
	return check{holds: fmt.Sprintf("len(%s) > 0 and all(%[1]s, is_json(#.function.arguments) and (%s))", calls, strings.Join(valid, " or "))}, nil
}

func callsF1(a *assertion) (check, error) {
	names, err := a.texts()
	score := fmt.Sprintf("2 * count(uniq(%s), # in map(%s, #.function.name)) / (len(uniq(%[1]s)) + len(uniq(map(%[2]s, #.function.name))))", slot, calls)
	return a.scored(score, 1, names), err
}
