package task

import (
	"strings"

	"github.com/jostle/jostle/rules/suite"
)

// Tools is what a suite's set-up says about calls of tools.
type Tools struct {
	// CallsExpected says that the expected column is named for calls, and so holds nothing else.
	CallsExpected bool `json:",omitempty"`
	// HasTools says that the model is offered some.
	HasTools bool `json:",omitempty"`
}

// ToolsOf looks at a suite's model and at the name of its expected column.
func ToolsOf(s *suite.Suite, layout *suite.Layout) (tools Tools) {
	if layout.Expected >= 0 {
		name := strings.ToLower(layout.Columns[layout.Expected].Name)
		tools.CallsExpected = strings.HasSuffix(name, "tool_calls")
	}
	if s.Model != nil {
		tools.HasTools = s.Model.Params["tools_file"] != nil
	}
	return tools
}
