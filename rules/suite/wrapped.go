package suite

import (
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/rules/record"
)

// answerPaths are where the replies of the usual servers and libraries hold their text.
var answerPaths = []string{
	"choices.0.message.content", "choices.0.text", "candidates.0.content.parts.0.text", "output.-1.content.0.text",
	"output.message.content.0.text", "message.content.0.text", "message.content", "content.0.text", "-1.content.0.text",
	"0.generated_text", "generated_text", "output_text", "content", "text",
}

// wrappedOutput says that a column that was guessed to be the output holds a whole reply, or a whole column.
type wrappedOutput struct{ message string }

func (w *wrappedOutput) Error() string { return w.message }

// unwrapAdvice returns nil unless the output is plainly a wrapper round the answer.
func unwrapAdvice(column string, output any) *wrappedOutput {
	object, isObject := output.(map[string]any)
	if _, isList := output.([]any); !isObject && !isList {
		return nil
	}
	if isByRowNumber(object) {
		return &wrappedOutput{fmt.Sprintf(`the column %q holds an object of outputs by row number, as pandas' to_json() writes it; `+
			`save the data with orient="records", or name one with output = "%s.0" under [data]`, column, column)}
	}
	path := answerPath(output)
	if path == "" {
		return nil
	}
	return &wrappedOutput{fmt.Sprintf(`the column %q was taken for the output, but holds a whole reply; `+
		`name its text with output = "%s.%s" under [data], or the reply itself with output = %q`, column, column, path, column)}
}

func isByRowNumber(object map[string]any) bool {
	for key := range object {
		if _, isNumber := value.Int(key); !isNumber {
			return false
		}
	}
	return len(object) > 0
}

func answerPath(reply any) string {
	object, _ := reply.(map[string]any)
	if body, isBatchResult := object["body"]; isBatchResult && object["status_code"] != nil {
		if path := answerPath(body); path != "" {
			return "body." + path
		}
		// The request failed, and the rows that did not have their text here.
		return "body." + answerPaths[0]
	}
	for _, path := range answerPaths {
		if _, found, _ := record.Reach(reply, path); found {
			return path
		}
	}
	return ""
}

// OutputWarning says why a value of the output column may not be what the tests mean, or is "".
// A column that [data] names is taken as it is.
func (l *Layout) OutputWarning(output any) string {
	if !l.guessedOutput {
		return ""
	}
	column := l.Columns[l.Output].Name
	if wrapped := unwrapAdvice(column, output); wrapped != nil {
		return wrapped.message
	}
	if _, isObject := output.(map[string]any); isObject && l.measuresOutput {
		return fmt.Sprintf(`the column %q was taken for the output, but holds an object, so len(output) counts its keys; `+
			`name its text with output = "%s.KEY" under [data], or the object itself with output = %q`, column, column, column)
	}
	return ""
}

// misreadOutput keeps a test from passing on the number of a reply's keys. Tests that reach into the reply stand.
func (s *Suite) misreadOutput(t *Test, c *Case) error {
	if c.Answer.Err == nil {
		return nil
	}
	if wrapped, ok := errors.AsType[*wrappedOutput](c.Answer.Err); ok && slices.Contains(s.measuring, t) {
		return value.Brokenf("%s", wrapped.message)
	}
	return nil
}

// measuresOutput reports whether a test takes len(output).
func (t *Test) measuresOutput() bool {
	programs := append([]*expression.Program{t.assert, t.compare}, t.numbers...)
	return t.Skip == "" && slices.ContainsFunc(programs, func(p *expression.Program) bool {
		if p == nil {
			return false
		}
		tree, err := parser.Parse(p.Source)
		return err == nil && ast.Find(tree.Node, isLengthOfOutput) != nil
	})
}

func isLengthOfOutput(node ast.Node) bool {
	call, ok := node.(*ast.BuiltinNode)
	if !ok || call.Name != "len" || len(call.Arguments) != 1 {
		return false
	}
	name, ok := call.Arguments[0].(*ast.IdentifierNode)
	return ok && name.Value == "output"
}
