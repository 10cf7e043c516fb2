// Package unperturbed takes a case back to its row.
package unperturbed

import "github.com/jostle/jostle/engine/report"

// Row returns the case's row as it stands, with the answer to it, as outputs.jsonl has it.
// It has no test and no verdict.
func Row(c *report.Case) *report.Case {
	row := &report.Case{Row: c.Row, ID: c.ID, File: c.File, Line: c.Line, Redacted: c.Redacted, Expected: c.Expected}
	row.Input, row.Output, row.Score, row.Entities = c.Input, c.Output, c.Score, c.Entities
	row.Lists, row.ToolCalls = c.Lists, c.ToolCalls
	if o := c.Original; o != nil {
		row.Input, row.Output, row.Score, row.Entities = o.Input, o.Output, o.Score, o.Entities
		row.Lists, row.ToolCalls = o.Lists, o.ToolCalls
		// A perturbation may have moved the right option, or the spans of the entities.
		if _, isList := c.Expected.([]any); o.Options != nil || isList && len(o.Entities)+len(c.Entities) > 0 {
			row.Expected = nil
		}
	}
	return row
}
