package report

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/internal/metric"
)

// measured is one run's side of a comparison of metrics.
type measured struct {
	metrics Metrics
	blocks  Blocks
	// rows is how many rows the metrics rest on, or 0 if that is unknown.
	rows int
}

func measuredRun(r *Report) measured {
	return measured{r.Metrics, r.Blocks, labelledRows(r.Details, r.Rows)}
}

func measuredTest(r *Report, t *Test) measured {
	if t.Details == nil && t.Blocks == nil && maps.Equal(t.Metrics, r.Metrics) {
		// A test of all the rows as they stand has the run's own metrics.
		return measuredRun(r)
	}
	rows := min(r.Rows, t.Cases+t.Errors+t.Unchanged)
	return measured{t.Metrics, t.Blocks, labelledRows(t.Details, rows)}
}

// labelledRows leaves out the rows with no expected label, where the details tell of them.
func labelledRows(details *Details, rows int) int {
	if details == nil || len(details.Labels) == 0 {
		return rows
	}
	support := 0
	for _, label := range details.Labels {
		support += label.Support
	}
	return min(rows, support)
}

func metricChanges(before, after Metrics) []MetricChange {
	var changes []MetricChange
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if earlier, ok := before[name]; ok {
			changes = append(changes, MetricChange{Name: name, Before: earlier, After: after[name]})
		}
	}
	return changes
}

// namedBy returns whether a threshold of the tests names a metric.
func namedBy(tests ...Test) func(string) bool {
	var words []string
	for _, t := range tests {
		words = append(words, strings.FieldsFunc(t.Threshold, func(r rune) bool {
			return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})...)
	}
	return func(name string) bool { return slices.Contains(words, name) }
}

// testMetrics gives a Change to each metric that a comparison rests on, for two runs of the same rows.
// wordErrors has, by row, the growth in word errors, and stands in for blocks that a run lacks.
func testMetrics(changes []MetricChange, before, after measured, named func(string) bool, wordErrors map[int]int) {
	for i := range changes {
		m := &changes[i]
		if !metric.Decides(m.Name, named) {
			continue
		}
		if !m.moved() {
			m.Change = Same
			continue
		}
		earlier, later := metric.Read(before.blocks[m.Name]), metric.Read(after.blocks[m.Name])
		switch {
		case len(earlier) > 0 && len(earlier) == len(later):
			m.judge(blockChanges(earlier, later))
		case m.Name == "wer" && len(wordErrors) > 0:
			m.judge(wordErrors)
		case metric.IsMeanShare(m.Name):
			m.settle(mostChance(m.Before, m.After, min(before.rows, after.rows)))
		default:
			m.Change = Unpaired
		}
	}
}

// blockChanges scales the differences to whole numbers, small enough for the exact test.
func blockChanges(before, after []float64) map[int]int {
	const steps = 150
	largest := 0.0
	for i := range before {
		if size := math.Abs(after[i] - before[i]); size > largest {
			largest = size
		}
	}
	changes := map[int]int{}
	for i := range before {
		if share := (after[i] - before[i]) / largest; !math.IsNaN(share) {
			changes[i] = int(math.Round(steps * share))
		}
	}
	return changes
}

// judge tests the changes of a metric's parts, which prove nothing if they go against the whole.
func (m *MetricChange) judge(changes map[int]int) {
	total := 0
	for _, change := range changes {
		total += change
	}
	if (total > 0) != (m.After > m.Before) {
		m.settle(1)
		return
	}
	m.settle(signFlip(changes))
}

func (m *MetricChange) settle(pValue float64) {
	switch m.PValue = &pValue; {
	case pValue >= significance:
		m.Change = Unclear
	case m.worsened():
		m.Change = Worse
	default:
		m.Change = Better
	}
}

// mostChance is the p-value of a change in a share under the least telling pairing of the rows: that in
// which as many as can have changed one way or the other.
func mostChance(before, after float64, rows int) float64 {
	changed := int(math.Round(float64(rows) * min(before+after, 2-before-after)))
	net := int(math.Round(float64(rows) * math.Abs(after-before)))
	if changed <= 0 || net == 0 {
		return 1
	}
	if changed > maxExactChanges {
		return math.Erfc(float64(net-1) / math.Sqrt(2*float64(changed)))
	}
	changes := map[int]int{}
	for i := range changed {
		if changes[i] = 1; i < (changed-net+1)/2 {
			changes[i] = -1
		}
	}
	return signFlip(changes)
}

// moved ignores what reports do not show, such as the wobble of a model's scores between batches.
func (m MetricChange) moved() bool { return math.Abs(m.After-m.Before) >= 0.001 }

func (m MetricChange) worsened() bool { return (m.After > m.Before) == metric.LowerIsBetter(m.Name) }

func hasChange(changes []MetricChange, change Change) bool {
	return slices.ContainsFunc(changes, func(m MetricChange) bool { return m.Change == change })
}

// regressed gives no benefit of the doubt to a metric that fell where none could be tested.
func regressed(changes []MetricChange) bool {
	tested := slices.ContainsFunc(changes, func(m MetricChange) bool { return m.PValue != nil })
	fellUntested := slices.ContainsFunc(changes, func(m MetricChange) bool { return m.Change == Unpaired && m.worsened() })
	return hasChange(changes, Worse) || fellUntested && !tested
}

// lostMetrics lists the main metrics that only the earlier run has, as when outputs that are all alike
// leave no correlation.
func lostMetrics(before, after Metrics, named func(string) bool) (lost []string) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[name]; !kept && metric.Decides(name, named) {
			lost = append(lost, name)
		}
	}
	return lost
}
