package pipeline

import "testing"

func TestTrialsAreMadeOfTheRowsThatWerePickedAndAnswered(t *testing.T) {
	const source = withModel + "[[test]]\nperturb = 'uppercase'\nwhere = 'row.keep == 1'\n[[test]]\nrepeat = 2\nwhere = 'row.keep == 0'"
	f := newFixture(t, source, "text,keep\ngood,1\nleft out,0\nBAD one,1\n", Settings{})
	v := newVarier(f.evaluator)
	trials := v.vary(t.Context(), f.rows, f.plan.running)
	wantEqual(t, each(trials, func(t *trial) string { return t.item.Inputs[0] }), []string{"GOOD", "left out", "left out"})
	wantEqual(t, each([]int{0, 1, 2}, func(row int) bool { return v.pickOf(f.plan.running[0], row).passedOver }), []bool{false, true, false})
	wantEqual(t, len(f.batches), 0)
}
