package pipeline

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestCasesShrinkToTheEditThatMatters(t *testing.T) {
	f := newFixture(t, withModel+"[[test]]\nperturb = 'uppercase'", "text\na very good film\ngood for all of us\n", Settings{})
	trials, _ := f.trials(t)
	var cases []*shrinking
	for i, tried := range trials {
		cases = append(cases, newShrinking(&f.rows[i], outcomeOf(tried), &report.Case{}))
	}
	must(t, shrinkAll(t.Context(), f.evaluator, cases))
	wantEqual(t, each(cases, func(s *shrinking) any { return s.shown.Minimal.Input }), []any{"a very GOOD film", "GOOD for all of us"})
}

func TestPlacesGoToTheFirstJobsWhicheverAsksFirst(t *testing.T) {
	places := &shrinkPlaces{left: []int{3}, early: map[int]*claim{}}
	twoCases := func() *claim {
		one := &shrinking{best: outcome{test: &test{}}}
		return &claim{[]*shrinking{one, one}, make(chan struct{})}
	}
	claims := []*claim{twoCases(), twoCases(), twoCases()}
	for _, job := range []int{2, 1, 0} {
		places.grant(job, claims[job])
	}
	wantEqual(t, each(claims, func(c *claim) int { return len(c.cases) }), []int{2, 1, 0})
}
