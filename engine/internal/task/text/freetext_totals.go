package text

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/exact"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/task/internal/overlap"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// overlapScores are one item's values, in the order of overlapMetrics.
type overlapScores [5]float64

func (s *freeText) NewTotals(uses func(string) bool) task.Totals {
	policy := s.config.Recorded && s.measure == byRougeL
	wanted := slices.ContainsFunc(overlapMetrics(), func(metric task.Metric) bool { return uses(metric.Name) })
	if !s.config.HasExpected || policy && !wanted {
		return &noTotals{}
	}
	return &overlapTotals{scorer: s}
}

// scores takes, for each metric, the best over the references. It returns nil for an item that has
// none, and zeros for one that was not answered.
func (s *freeText) scores(item *task.Item) *overlapScores {
	answered := item.Answer.Err == nil && item.Answer.Output != nil
	if best, known := item.Memo.(*overlapScores); known && answered {
		return best
	}
	references := s.references(item)
	if len(references) == 0 {
		return nil
	}
	best := new(overlapScores)
	if !answered {
		return best
	}
	output, m := record.Written(item.Answer.Output), overlap.Borrow()
	defer m.Release()
	for _, reference := range references {
		style := overlap.StyleFor(output, reference)
		m.A, m.B = overlap.Answer(m.A, output, style), overlap.Answer(m.B, reference, style)
		var match float64
		if slices.Equal(m.A, m.B) {
			match = 1
		}
		tokenF1 := m.TokenF1(m.A, m.B)
		m.A, m.B = overlap.Words(m.A, output, style), overlap.Words(m.B, reference, style)
		for i, score := range (overlapScores{match, tokenF1, m.Rouge1(m.A, m.B), m.Rouge2(m.A, m.B), m.RougeL(m.A, m.B)}) {
			best[i] = max(best[i], score)
		}
	}
	item.Memo = best
	return best
}

type overlapTotals struct {
	noTotals
	scorer *freeText
	Rows   int                             `json:"rows"`
	Sums   [len(overlapScores{})]exact.Sum `json:"sums"`
}

func (t *overlapTotals) Add(item *task.Item) {
	if scores := t.scorer.scores(item); scores != nil {
		t.Rows++
		for i, score := range scores {
			t.Sums[i].Add(score)
		}
	}
}

func (t *overlapTotals) Merge(totals task.Totals) {
	if other, ok := totals.(*overlapTotals); ok {
		t.Rows += other.Rows
		for i := range t.Sums {
			t.Sums[i].Merge(&other.Sums[i])
		}
	}
}

func (t *overlapTotals) Metrics() report.Metrics {
	metrics := report.Metrics{}
	if t.Rows > 0 {
		for i, metric := range overlapMetrics() {
			metrics[metric.Name] = t.Sums[i].Value() / float64(t.Rows)
		}
	}
	return metrics
}

// noTotals stands in where there is nothing to measure.
type noTotals struct{}

func (*noTotals) Add(*task.Item)           {}
func (*noTotals) Merge(task.Totals)        {}
func (*noTotals) Metrics() report.Metrics  { return report.Metrics{} }
func (*noTotals) Details() *report.Details { return nil }
func (*noTotals) Check() error             { return nil }
