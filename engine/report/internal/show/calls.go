package show

import (
	"cmp"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// withCalls returns a case whose outputs spell out the calls that came beside them, and whose expected calls read alike.
func withCalls(c *report.Case, width int) *report.Case {
	between := " "
	if width == Whole {
		between = "\n"
	}
	spelt := *c
	spelt.Output = joinCalls(c.Output, c.ToolCalls, between)
	if calls := ExpectedCalls(c); calls != nil {
		spelt.Expected = joinCalls(nil, calls, between)
	}
	if c.Original != nil {
		original := *c.Original
		original.Output = joinCalls(original.Output, original.ToolCalls, between)
		spelt.Original = &original
	}
	return &spelt
}

// ExpectedCalls returns the calls that a case expects, if that is all that it expects.
func ExpectedCalls(c *report.Case) (calls []report.ToolCall) {
	if c.Expected == nil {
		return nil
	}
	rest, written := record.CutCalls(Value(c.Expected))
	if strings.TrimSpace(rest) != "" {
		return nil
	}
	for _, call := range written {
		calls = append(calls, report.ToolCall(call))
	}
	return calls
}

// OutputWithCalls writes calls as name(arguments), before any text. Without calls it returns the output.
func OutputWithCalls(output any, calls []report.ToolCall) any { return joinCalls(output, calls, " ") }

func joinCalls(output any, calls []report.ToolCall, between string) any {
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
	return strings.Join(parts, between)
}
