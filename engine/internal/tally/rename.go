package tally

import "github.com/jostle/jostle/engine/internal/task"

// Rename renames the labels and the like in all the totals. No row may be added after it.
func (t *Tally) Rename(rename task.Renamer) {
	t.Metrics.rename(rename)
	for _, test := range t.Tests {
		test.Metrics.rename(rename)
		test.Original.rename(rename)
		for _, column := range test.Slices {
			for _, group := range column.Groups {
				group.Metrics.rename(rename)
			}
		}
	}
}
