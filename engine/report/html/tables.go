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
	Cases *link
	Shade int
	Right bool
}

// Unheld reports whether the page has no row of some cell.
func (c *confusion) Unheld() bool {
	return slices.ContainsFunc(slices.Concat(c.Rows...), func(cell confusionCell) bool { return cell.Cases.Held == 0 && cell.Cases.Count > 0 })
}

func newConfusion(details *report.Details, ls *links) *confusion {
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
			cases := counted(ls, counts[i][j], inRows(), expecting(labels[i]), answering(labels[j]))
			row = append(row, confusionCell{Cases: cases, Shade: int(shade), Right: i == j})
		}
		view.Labels, view.Rows = append(view.Labels, show.Clip(labels[i], 28)), append(view.Rows, row)
	}
	return view
}

// table has a name in its first column and figures in the rest.
type table struct {
	Title, Note string
	Header      []string
	Rows        [][]*link
	// Shares, if set, draws each row's last figure as a bar.
	Shares []string
	More   int
}

// firstOf returns as many of the items as a table has rows for, and notes how many that leaves out.
func firstOf[T any](t *table, items []T) []T {
	t.More = max(len(items)-maxTableRows, 0)
	return items[:len(items)-t.More]
}

func (t *table) add(cells ...*link) { t.Rows = append(t.Rows, cells) }

func score(x float64) *link { return plain(show.Metric("", x)) }

func newTables(r *report.Report, ls *links) []table {
	tables := slices.Concat([]table{labelTable(r, ls)}, positionTables(r, ls), []table{testMetrics(r, ls)})
	if r.Details != nil && r.Details.Speech != nil {
		s := r.Details.Speech
		tables = append(tables, speechTotals(s, ls), slotTable(s.Slots, ls), speakerTable(r, ls))
	}
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.Rows) == 0 })
}

func labelTable(r *report.Report, ls *links) table {
	t := table{Title: "By label, weakest first", Header: []string{"label", "expected", "missed", "spurious", "precision", "recall", "f1"}}
	rows := counted
	if r.Task == "ner" {
		t.Note, rows = "These count entities.", func(_ *links, count int, _ ...facet) *link { return plain(show.Count(count)) }
	}
	for _, l := range firstOf(&t, show.WeakestLabels(r)) {
		t.Shares = append(t.Shares, along(l.F1))
		found := int(math.Round(l.Recall * float64(l.Support)))
		wrong := named(ls, "–", inRows(), spurious(l.Label))
		if answered, known := timesAnswered(l, r.Details.Confusion); known {
			wrong = rows(ls, answered-found, inRows(), spurious(l.Label))
		}
		t.add(plain(show.Name(l.Label)), rows(ls, l.Support, inRows(), expecting(l.Label)), rows(ls, l.Support-found, inRows(), missing(l.Label)),
			wrong, score(l.Precision), score(l.Recall), score(l.F1))
	}
	return t
}

// timesAnswered works out how often a label was given, which a precision of 0 does not tell.
func timesAnswered(l report.LabelScore, c *report.Confusion) (times int, known bool) {
	if l.Precision > 0 {
		return int(math.Round(l.Recall * float64(l.Support) / l.Precision)), true
	}
	if c == nil || !slices.Contains(c.Labels, l.Label) {
		return 0, false
	}
	column := slices.Index(c.Labels, l.Label)
	for _, row := range c.Counts {
		if column < len(row) {
			times += row[column]
		}
	}
	return times, true
}

func testMetrics(r *report.Report, ls *links) table {
	all := report.Metrics{}
	var tests []*report.Test
	for i := range r.Tests {
		test := &r.Tests[i]
		if isRunsOwn := maps.Equal(test.Metrics, r.Metrics) && len(test.Perturb) == 0; len(test.Metrics) > 0 && !isRunsOwn {
			maps.Copy(all, test.Metrics)
			tests = append(tests, test)
		}
	}
	names, header := metricColumns(all)
	t := table{Title: "Metrics by test", Header: append([]string{"test"}, header...)}
	if len(tests) > 0 && len(r.Metrics) > 0 {
		t.add(append([]*link{plain("(unperturbed)")}, metricCells(r, r.Metrics, names)...)...)
	}
	for _, test := range firstOf(&t, tests) {
		t.add(append([]*link{named(ls, show.Name(test.Name), inTest(test.Name))}, metricCells(r, test.Metrics, names)...)...)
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

func metricCells(r *report.Report, m report.Metrics, names []string) []*link {
	cells := make([]*link, len(names))
	for i, name := range names {
		if value, ok := m[name]; ok {
			cells[i] = plain(show.MetricIn(r, name, value))
		}
	}
	return cells
}
