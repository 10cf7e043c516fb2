package tally

import (
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/report"
)

// doubts warns of totals that hint at a wrong set-up, under which tests of agreement pass all the same.
func (t *Tally) doubts(r *report.Report) (warnings []string) {
	if r.DryRun || r.Partial != "" {
		return nil
	}
	if m := r.Metrics; m["wer"] == 1 && m["substitutions"]+m["insertions"] == 0 {
		warnings = append(warnings, "every transcript is empty; check that the recogniser gets the audio")
	} else if t.Sameness.constant() {
		warnings = append(warnings, fmt.Sprintf("the model gave the same answer to all %d rows; check that it reads its input, since one that does not will always agree with itself", t.Sameness.Answers))
	}
	if r.Details != nil && r.Details.Confusion != nil && r.Task == "classification" {
		c := r.Details.Confusion
		expected, answered := make([]int, len(c.Labels)), make([]int, len(c.Labels))
		for i, row := range c.Counts {
			for j, count := range row {
				expected[i], answered[j] = expected[i]+count, answered[j]+count
			}
		}
		if stray, missed := slices.Index(expected, 0), slices.Index(answered, 0); stray >= 0 && missed >= 0 && 2*c.Counts[missed][stray] > expected[missed] && len(c.Labels) > 2 {
			warnings = append(warnings, fmt.Sprintf("the model answers %q, which the data never expects, and never answers %q; if they are one label, map it with labels", c.Labels[stray], c.Labels[missed]))
		}
	}
	return warnings
}
