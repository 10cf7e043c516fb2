package http

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"github.com/jostle/jostle/engine/model/internal/web"
)

type requestNames struct {
	Input       any            `expr:"input"`
	Audio       any            `expr:"audio"`
	System      any            `expr:"system"`
	Messages    any            `expr:"messages"`
	Passages    any            `expr:"passages"`
	Options     any            `expr:"options"`
	Labels      any            `expr:"option_labels"`
	OptionsText any            `expr:"options_text"`
	Tools       any            `expr:"tools"`
	Row         map[string]any `expr:"row"`
}

type replyNames struct {
	Input    any            `expr:"input"`
	Row      map[string]any `expr:"row"`
	Response any            `expr:"response"`
}

// columnFinder collects the columns that expressions name as row.NAME, and their variables.
type columnFinder struct{ names, variables []string }

func (f *columnFinder) Visit(node *ast.Node) {
	if variable, ok := (*node).(*ast.IdentifierNode); ok {
		f.variables = append(f.variables, variable.Value)
	}
	member, ok := (*node).(*ast.MemberNode)
	if !ok {
		return
	}
	owner, isName := member.Node.(*ast.IdentifierNode)
	column, isText := member.Property.(*ast.StringNode)
	if isName && isText && owner.Value == "row" && !slices.Contains(f.names, column.Value) {
		f.names = append(f.names, column.Value)
	}
}

func compile(key, source string, names any, columns *columnFinder) (*vm.Program, error) {
	program, err := expr.Compile(source, expr.Env(names), expr.Patch(columns), expr.DisableBuiltin("now"))
	if err == nil {
		return program, nil
	}
	hint := `It sees response, input and row.COLUMN, as in "response.label"`
	if key == "request" {
		hint = `It sees input, audio, system, messages, passages, options, option_labels, options_text, tools and row.COLUMN, as in "{text: input}"`
	}
	return nil, fmt.Errorf("the model's %s is not a valid expression: %s. %s", key, firstLine(err), hint)
}

// evaluate returns the result with the types that encoding/json would give it.
func evaluate(program *vm.Program, names any) (any, error) {
	value, err := expr.Run(program, names)
	return plain(value), err
}

// plain rewrites expr's own kinds of number, list and map. A recording and a tool stay as they are.
func plain(value any) any {
	switch value.(type) {
	case web.WAV, json.RawMessage:
		return value
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Int, reflect.Int64:
		return float64(v.Int())
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i).Interface())
		}
		return list
	case reflect.Map:
		object := make(map[string]any, v.Len())
		for entries := v.MapRange(); entries.Next(); {
			object[fmt.Sprint(entries.Key())] = plain(entries.Value().Interface())
		}
		return object
	case reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return nil
		}
	}
	return value
}

// firstLine leaves out the excerpt of the source that expr adds.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
