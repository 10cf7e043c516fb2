package html

import (
	"maps"
	"math"
	"slices"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxConfusionLabels = 24
	maxTableRows       = 200
	maxTableMetrics    = 6
)

type confusion struct {
	Labels []string
	Rows   [][]confusionCell
	More   int
}

// confusionCell has a Shade from 0 to 5 for its share of its row.
type confusionCell struct {
	Count, Shade int
	Right        bool
}

func newConfusion(details *report.Details) *confusion {
	if details == nil || details.Confusion == nil || len(details.Confusion.Labels) == 0 {
		return nil
	}
	labels, counts := details.Confusion.Labels, details.Confusion.Counts
	if len(counts) != len(labels) || slices.ContainsFunc(counts, func(row []int) bool { return len(row) != len(labels) }) {
		return nil
	}
	kept, totals, mistakes := make([]int, len(labels)), make([]int, len(labels)), make([]int, len(labels))
	for i, row := range counts {
		kept[i] = i
		for j, count := range row {
			totals[i] += count
			if i != j {
				mistakes[i] += count
				mistakes[j] += count
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b int) int { return mistakes[b] - mistakes[a] })
	kept = kept[:min(len(kept), maxConfusionLabels)]
	slices.Sort(kept)
	view := &confusion{More: len(labels) - len(kept)}
	for _, i := range kept {
		var row []confusionCell
		for _, j := range kept {
			shade := math.Ceil(5 * float64(counts[i][j]) / float64(max(totals[i], 1)))
			row = append(row, confusionCell{Count: counts[i][j], Shade: int(shade), Right: i == j})
		}
		view.Labels, view.Rows = append(view.Labels, show.Clip(labels[i], 28)), append(view.Rows, row)
	}
	return view
}

// table has a name in its first column and figures in the rest.
type table struct {
	Title  string
	Header []string
	Rows   [][]string
	More   int
}

func (t *table) add(name string, cells ...string) {
	if len(t.Rows) >= maxTableRows {
		t.More++
		return
	}
	t.Rows = append(t.Rows, append([]string{show.Name(name)}, cells...))
}

func score(x float64) string { return show.Metric("", x) }

func newTables(r *report.Report) []table {
	tables := append(positionTables(r), testMetrics(r))
	if r.Details != nil {
		labels := table{Title: "By label", Header: []string{"label", "expected", "precision", "recall", "f1"}}
		for _, l := range r.Details.Labels {
			labels.add(l.Label, show.Count(l.Support), score(l.Precision), score(l.Recall), score(l.F1))
		}
		tables = append([]table{labels}, tables...)
		if s := r.Details.Speech; s != nil {
			tables = append(tables, speechTotals(s), slots(s.Slots), speakers(s.Speakers))
		}
	}
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.Rows) == 0 })
}

func testMetrics(r *report.Report) table {
	all := report.Metrics{}
	for i := range r.Tests {
		maps.Copy(all, r.Tests[i].Metrics)
	}
	names, header := metricColumns(all)
	t := table{Title: "Metrics by test", Header: append([]string{"test"}, header...)}
	for i := range r.Tests {
		test := &r.Tests[i]
		if len(test.Metrics) == 0 || maps.Equal(test.Metrics, r.Metrics) && len(test.Perturb) == 0 {
			continue
		}
		if len(t.Rows) == 0 && len(r.Metrics) > 0 {
			t.add("(unperturbed)", metricCells(r.Metrics, names)...)
		}
		t.add(test.Name, metricCells(test.Metrics, names)...)
	}
	return t
}

func speechTotals(s *report.SpeechDetails) table {
	t := table{Title: "Speech totals", Header: []string{"", "count", "passed", "failed", "error rate"}}
	add := func(name string, tally *report.Tally) {
		if tally != nil && tally.Count > 0 {
			t.add(name, show.Count(tally.Count), show.Count(tally.Passed), show.Count(tally.Failed), show.Percent(tally.ErrorRate))
		}
	}
	add("transactions", &s.Transactions.Tally)
	if s.Transcriptions != nil {
		add("transcriptions", &s.Transcriptions.Tally)
	}
	add("intents", s.Intents)
	if s.Slots != nil {
		add("slots", &s.Slots.Tally)
	}
	add("intent and slots", s.NLU)
	add("of those, statistical", s.NLUStats)
	add("of those, by grammar", s.NLUGrammar)
	return t
}

func slots(totals *report.SlotTotals) table {
	t := table{Title: "By slot", Header: []string{"slot", "count", "wrong", "missed", "spurious", "f1"}}
	if totals != nil {
		for _, s := range totals.Slots {
			t.add(s.Name, show.Count(s.Count), show.Count(s.Substitutions), show.Count(s.Deletions), show.Count(s.Insertions), score(s.F1))
		}
	}
	return t
}

func speakers(list []report.Speaker) table {
	all := report.Metrics{}
	for _, s := range list {
		maps.Copy(all, s.Metrics)
	}
	names, header := metricColumns(all)
	t := table{Title: "By speaker", Header: append([]string{"speaker", "rows"}, header...)}
	for _, s := range list {
		t.add(s.Name, append([]string{show.Count(s.Rows)}, metricCells(s.Metrics, names)...)...)
	}
	return t
}

func metricColumns(all report.Metrics) (names, header []string) {
	names = show.MetricNames(all)[:min(len(all), maxTableMetrics)]
	for _, name := range names {
		header = append(header, show.Name(name))
	}
	return names, header
}

func metricCells(m report.Metrics, names []string) []string {
	cells := make([]string, len(names))
	for i, name := range names {
		if value, ok := m[name]; ok {
			cells[i] = show.Metric(name, value)
		}
	}
	return cells
}
