package pipeline

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
)

// rowNumbers records the row of each case.
type rowNumbers struct {
	Recorder
	rows []int
}

func (r *rowNumbers) Case(c *report.Case) error {
	r.rows = append(r.rows, c.Row)
	return nil
}

func caseOfRow(number int) shown { return shown{cases: []shownCase{{Case: &report.Case{Row: number}}}} }

func TestASinkThatHoldsPutsRowsBackInOrder(t *testing.T) {
	recorder := &rowNumbers{}
	s := sink{recorder: recorder, holds: true}
	for _, number := range []int{3, 1, 2} {
		must(t, s.write(caseOfRow(number)))
	}
	wantEqual(t, len(recorder.rows), 0)
	must(t, s.flush())
	wantEqual(t, recorder.rows, []int{1, 2, 3})
}

func TestTheCollectorRecordsEachJobAndTellsProgress(t *testing.T) {
	recorder, told := &rowNumbers{}, []float64{}
	c := collector{sink: sink{recorder: recorder}, progress: func(rows int, fraction float64) { told = append(told, float64(rows), fraction) }}
	must(t, c.take(t.Context(), &job{read: 4, fraction: 0.5, shown: caseOfRow(2)}, nil))
	must(t, c.take(t.Context(), &job{read: 4, fraction: 1, shown: caseOfRow(7)}, nil))
	wantEqual(t, []any{recorder.rows, told}, []any{[]int{2, 7}, []float64{4, 0.5, 8, 1}})
}
