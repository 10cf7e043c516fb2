package show

import (
	"cmp"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// withCalls returns a case whose outputs spell out the calls that came beside them.
func withCalls(c *report.Case) *report.Case {
	spelt := *c
	spelt.Output = OutputWithCalls(c.Output, c.ToolCalls)
	if c.Original != nil {
		original := *c.Original
		original.Output = OutputWithCalls(original.Output, original.ToolCalls)
		spelt.Original = &original
	}
	return &spelt
}

// OutputWithCalls writes calls as name(arguments), before any text. Without calls it returns the output.
func OutputWithCalls(output any, calls []report.ToolCall) any {
	if len(calls) == 0 {
		return output
	}
	var parts []string
	for _, call := range calls {
		parts = append(parts, cmp.Or(call.Name, "?")+"("+Value(call.Arguments)+")")
	}
	if output != nil && output != "" {
		parts = append(parts, Value(output))
	}
	return strings.Join(parts, " ")
}
