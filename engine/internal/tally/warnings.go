package tally

import (
	"fmt"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

// warnings are about totals that hint at a wrong set-up, under which tests of agreement pass all the same.
func (t *Tally) warnings(r *report.Report) (warnings []string) {
	if r.DryRun || r.Partial != "" {
		return nil
	}
	if t.Sameness.constant() {
		warnings = append(warnings, fmt.Sprintf("the model gave the same answer to all %d rows; check that it reads its input, since one that does not will always agree with itself", t.Sameness.Answers))
	}
	if own, ok := t.Metrics.totals().(task.Warner); ok {
		return own.Warnings(warnings)
	}
	return warnings
}
