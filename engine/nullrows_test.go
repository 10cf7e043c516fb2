package engine_test

import (
	"slices"
	"testing"

	"github.com/jostle/jostle/engine"
)

func TestNullRowsCountsAMissingKey(t *testing.T) {
	const text = "[[test]]\nname = 'all'\nthreshold = 'null_rows == 0'\n[[test]]\nname = 'some'\nwhere = 'row.id == 2'\nthreshold = 'null_rows == 0'"
	for _, c := range []struct {
		lines     []string
		all, some float64
	}{
		{[]string{line("id", 1, "a", "x"), line("id", 2), line("id", 3, "a", nil)}, 2, 1},
		{[]string{line("id", 1, "a", "x"), line("id", 2, "b", "x")}, 2, 1},
		{[]string{line("id", 1, "a b", "x"), line("id", 2, "A_b", "x"), line("id", 3, "a b", "x", "a-b", "y")}, 0, 0},
	} {
		for range 2 {
			slices.Reverse(c.lines)
			var dirs []string
			for index := range 2 {
				dirs = append(dirs, t.TempDir())
				run(t, text, c.lines, nil, engine.Options{Shard: engine.Shard{Index: index, Count: 2}}).save(t, dirs[index])
			}
			merged, err := engine.Merge(dirs, engine.Options{Recorder: &result{}})
			must(t, err)
			whole := run(t, text, c.lines, nil, engine.Options{})
			for i, want := range []float64{c.all, c.some} {
				if a, b := whole.Tests[i].Totals["null_rows"], merged.Tests[i].Totals["null_rows"]; a != want || b != want {
					t.Errorf("%q, %s: %v, and %v from shards; want %v", c.lines, whole.Tests[i].Name, a, b, want)
				}
			}
		}
	}
}
