// Package conduct says what a model did beside answering, as rules see it: the tools that it called, and
// whether it refused.
package conduct

import (
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Calls returns those that an answer's text spells out, then those that came beside it.
func Calls(answer *sdk.Answer) []record.Call {
	text, _ := record.FinalAnswer(record.Written(answer.Output))
	_, written := record.CutCalls(text)
	return append(written, record.ListedCalls(answer.Meta[record.ToolCalls])...)
}

// CallValues returns calls as expressions see them. One that cannot be read has a null name, on which
// no rule passes.
func CallValues(calls []record.Call) []any {
	values := make([]any, len(calls))
	for i, call := range calls {
		object := map[string]any{"name": nil, "arguments": call.Arguments}
		if call.Name != "" {
			object["name"] = call.Name
		}
		values[i] = object
	}
	return values
}
