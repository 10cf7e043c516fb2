package pipeline

import (
	"testing"

	"github.com/jostle/jostle/engine/internal/tally"
)

func TestEachRowIsCountedInItsTestAndItsSlice(t *testing.T) {
	f := newFixture(t, withModel+"[[test]]\nperturb = 'uppercase'\nby = 'team'", "text,team\ngood,a\nplain,a\n42,b\nbad,b\nBAD,b\n", Settings{})
	_, v := f.trials(t)
	c, only := &counter{evaluator: f.evaluator, totals: f.plan.newTotals()}, f.plan.running[0]
	var rows []tally.Counts
	for i := range f.rows {
		c.startRow(&f.rows[i])
		rows = append(rows, c.addTest(t.Context(), &f.rows[i], only, v.pickOf(only, i)))
	}
	wantEqual(t, rows, []tally.Counts{{Failed: 1}, {Passed: 1}, {Unchanged: 1}, {Errors: 1}, {Errors: 1}})
	totals := c.totals.Tests[0]
	wantEqual(t, totals.Counts, tally.Counts{Passed: 1, Failed: 1, Unchanged: 1, Errors: 2})
	wantEqual(t, totals.Slices[0].Groups["a"].Counts, tally.Counts{Passed: 1, Failed: 1})
}
