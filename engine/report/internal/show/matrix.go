package show

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/metric"
	"github.com/jostle/jostle/engine/report"
)

// Standing is how a cell's figure compares with the other cells', beyond chance.
type Standing string

// The standings. Ahead is better than some cell and worse than none; Behind is worse than some cell.
const (
	Ahead  Standing = "▲"
	Behind Standing = "▼"
)

// Legend explains the standings.
const Legend = "▲ beats another cell and ▼ is beaten, by more than chance (paired test, p < 0.05)"

const maxGridMetrics = 6

// GridRow is a test or a figure, across the cells.
type GridRow struct {
	Name, Gate string
	Entries    []Entry
}

// Entry is a test's result, or a figure, in one cell.
type Entry struct {
	// Test and Status are unset for a figure, and for a test that the cell lacks.
	Test            *report.Test
	Status          Status
	Value, Measured string
	Standing        Standing
	// Reading is the one that Value writes, for a test.
	Reading Reading
}

// MatrixTitle names a matrix.
func MatrixTitle(m *report.Matrix) string { return Name(cmp.Or(m.Suite, "jostle")) }

// MatrixSubject says what the cells were tested on.
func MatrixSubject(m *report.Matrix) string {
	r := *m.Cells[0].Report
	for _, cell := range m.Cells {
		r.Rows = max(r.Rows, cell.Report.Rows)
	}
	return Join(Plural(len(m.Cells), "cell"), Name(r.Task), rowsOf(&r), fmt.Sprintf("seed %d", r.Seed))
}

// MatrixVerdict is Verdict for a matrix.
func MatrixVerdict(m *report.Matrix) (Status, string) {
	first := m.Cells[0].Report
	return Verdict(&report.Report{Verdict: m.Verdict, Partial: m.Partial, DryRun: first.DryRun, Shard: first.Shard})
}

// MatrixTally counts the cells by their verdicts.
func MatrixTally(m *report.Matrix) string {
	if m.Cells[0].Report.DryRun && m.Partial == "" {
		return "the suite is sound in " + Plural(len(m.Cells), "cell")
	}
	counts := map[Status]int{}
	for _, cell := range m.Cells {
		status, _ := Verdict(cell.Report)
		counts[status]++
	}
	return tally(counts, "cell")
}

// MatrixCost says what all the cells took.
func MatrixCost(m *report.Matrix) string {
	return Cost(spent(cellReports(m)))
}

func cellReports(m *report.Matrix) []*report.Report {
	reports := make([]*report.Report, len(m.Cells))
	for i, cell := range m.Cells {
		reports[i] = cell.Report
	}
	return reports
}

// spent adds up the calls and the time of several runs.
func spent(reports []*report.Report) *report.Report {
	sum := &report.Report{DryRun: reports[0].DryRun, Model: &report.Model{}, Judge: &report.Model{}, Helpers: map[string]*report.Model{}}
	add := func(sum, part *report.Model) {
		if sum.Add(part); part != nil {
			if part.Usage != nil && part.Cost == nil {
				sum.Unmetered += part.Calls // one cell's price says nothing of another's
			}
			sum.AtMost, sum.ShrinkCalls = sum.AtMost || part.AtMost, sum.ShrinkCalls+part.ShrinkCalls
		}
	}
	for _, r := range reports {
		sum.Seconds += r.Seconds
		add(sum.Model, r.Model)
		add(sum.Judge, r.Judge)
		for name, helper := range r.Helpers {
			sum.Helpers[name] = cmp.Or(sum.Helpers[name], &report.Model{})
			add(sum.Helpers[name], helper)
		}
	}
	return sum
}

// Settings writes the keys that make a cell or, for a run that has none, its model.
func Settings(cell report.Cell) []Figure {
	if len(cell.Set) == 0 {
		return []Figure{{"model", ModelName(cell.Report.Model)}}
	}
	var settings []Figure
	for _, key := range slices.Sorted(maps.Keys(cell.Set)) {
		settings = append(settings, Figure{Name(key), Clip(Value(cell.Set[key]), 2*MaxName)})
	}
	return settings
}

// MatrixWarnings lists the cells' warnings, naming a cell unless all have it, and the matrix's notes.
func MatrixWarnings(m *report.Matrix) []string {
	var order []string
	cells := map[string][]string{}
	for _, cell := range m.Cells {
		for _, warning := range append(Warnings(cell.Report), Caveat(cell.Report)) {
			if cells[warning] == nil && warning != "" {
				order = append(order, warning)
			}
			cells[warning] = append(cells[warning], Name(cell.Name))
		}
	}
	for i, warning := range order {
		if len(cells[warning]) < len(m.Cells) {
			order[i] = Clip(strings.Join(cells[warning], ", "), 2*MaxName) + ": " + warning
		}
	}
	for _, note := range m.Notes {
		order = append(order, Message(note))
	}
	if more := len(order) - maxWarnings; more > 0 {
		return append(order[:maxWarnings], "report.json has "+Plural(more, "more warning"))
	}
	return order
}

// TestGrid sets the tests against the cells.
func TestGrid(m *report.Matrix) []GridRow {
	var rows []GridRow
	places := map[string]int{}
	for i, cell := range m.Cells {
		for j := range cell.Report.Tests {
			t := &cell.Report.Tests[j]
			if _, known := places[t.Name]; !known {
				places[t.Name] = len(rows)
				rows = append(rows, GridRow{Name: Name(t.Name), Gate: Gate(t), Entries: make([]Entry, len(m.Cells))})
			}
			reading := Readings(t)[0]
			e := Entry{Test: t, Status: StatusOf(t), Reading: reading, Value: reading.Result(), Measured: otherFigures(cell.Report, t)}
			e.Standing = standing(m, cell.Name, func(d report.Difference) bool { return d.Test == t.Name && Name(d.Metric) == reading.Name })
			if s := standing(m, cell.Name, func(d report.Difference) bool { return d.Test == t.Name && shows(e.Measured, d.Metric) }); s != "" {
				e.Measured += " " + string(s)
			}
			rows[places[t.Name]].Entries[i] = e
		}
	}
	return rows
}

// MetricGrid sets the main metrics of the unperturbed rows against the cells.
func MetricGrid(m *report.Matrix) []GridRow {
	all := report.Metrics{}
	for _, cell := range m.Cells {
		maps.Copy(all, cell.Report.Metrics)
	}
	differs := func(name string) bool {
		return slices.ContainsFunc(m.Differences, func(d report.Difference) bool { return d.Test == "" && d.Metric == name })
	}
	var rows []GridRow
	for _, name := range MetricNames(all) {
		if !metric.Decides(name, differs) || len(rows) >= maxGridMetrics && !differs(name) {
			continue
		}
		row := GridRow{Name: Name(name), Entries: make([]Entry, len(m.Cells))}
		for i, cell := range m.Cells {
			if value, has := cell.Report.Metrics[name]; has {
				about := func(d report.Difference) bool { return d.Test == "" && d.Metric == name }
				row.Entries[i] = Entry{Value: MetricIn(cell.Report, name, value), Standing: standing(m, cell.Name, about)}
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// otherFigures writes those of a test that follow its first reading.
func otherFigures(r *report.Report, t *report.Test) string {
	var parts []string
	for _, reading := range Readings(t)[1:] {
		parts = append(parts, reading.Result())
	}
	return Join(append(parts, Measured(r, t))...)
}

// shows reports whether some written figures have a metric.
func shows(measured, metric string) bool {
	return metric != "" && slices.Contains(strings.Fields(measured), metric)
}

// inGrid reports whether a difference is in a figure that the grid has. The JSON has the rest.
func inGrid(m *report.Matrix, d report.Difference) bool {
	r := m.Cells[0].Report
	return d.Test == "" || d.Metric == "" || slices.ContainsFunc(r.Tests, func(t report.Test) bool {
		return t.Name == d.Test && shows(Readings(&t)[0].Result()+" "+otherFigures(r, &t), d.Metric)
	})
}

// repeatsTheRun reports whether a difference in a test's metric is the one in that metric of the unperturbed rows.
func repeatsTheRun(m *report.Matrix, d report.Difference) bool {
	r := m.Cells[0].Report
	onAllRows := slices.ContainsFunc(r.Tests, func(t report.Test) bool {
		return t.Name == d.Test && len(t.Perturb) == 0 && maps.Equal(t.Metrics, r.Metrics)
	})
	return onAllRows && d.Metric != "" && slices.ContainsFunc(m.Differences, func(other report.Difference) bool {
		return other.Test == "" && other.Metric == d.Metric
	})
}

func standing(m *report.Matrix, cell string, about func(report.Difference) bool) (s Standing) {
	for _, d := range m.Differences {
		switch {
		case d.Worse == cell && about(d):
			return Behind
		case d.Better == cell && about(d):
			s = Ahead
		}
	}
	return s
}

// Wins puts the real differences into words, those of the tests first.
func Wins(m *report.Matrix) []Figure {
	var tests, metrics []Figure
	// The differences in one test or metric lie together.
	for rest := m.Differences; len(rest) > 0; {
		d, n := rest[0], 1
		for n < len(rest) && rest[n].Test == d.Test && rest[n].Metric == d.Metric {
			n++
		}
		switch {
		case d.Test == "":
			metrics = append(metrics, sentences(rest[:n])...)
		case inGrid(m, d) && !repeatsTheRun(m, d):
			tests = append(tests, sentences(rest[:n])...)
		}
		rest = rest[n:]
	}
	return append(tests, metrics...)
}

// sentences tells of one figure from the side of the winners, or of the losers if they are fewer.
func sentences(differences []report.Difference) []Figure {
	tell := func(verb string, sides func(report.Difference) (subject, object string)) (lines []Figure) {
		var subjects []string
		objects := map[string][]string{}
		for _, d := range differences {
			subject, object := sides(d)
			if objects[subject] == nil {
				subjects = append(subjects, subject)
			}
			objects[subject] = append(objects[subject], fmt.Sprintf("%s (%s)", Name(object), Join("p "+pValue(d.PValue), Message(d.Note))))
		}
		name := Join(Name(differences[0].Test), Name(differences[0].Metric))
		for _, subject := range subjects {
			lines = append(lines, Figure{name, Message(Name(subject) + verb + strings.Join(objects[subject], ", "))})
		}
		return lines
	}
	wins := tell(" beats ", func(d report.Difference) (string, string) { return d.Better, d.Worse })
	losses := tell(" is beaten by ", func(d report.Difference) (string, string) { return d.Worse, d.Better })
	if len(losses) < len(wins) {
		return losses
	}
	return wins
}

// NoWins says, for a matrix that was judged, that it has no real difference.
func NoWins(m *report.Matrix) string {
	if status, _ := MatrixVerdict(m); status == Open || len(m.Cells) < 2 || len(Wins(m)) > 0 {
		return ""
	}
	if len(m.Differences) > 0 {
		return "No difference in these figures is more than chance; report.json has some in other metrics."
	}
	if len(m.Notes) > 0 || m.Partial != "" {
		return "No difference that could be tested is more than chance."
	}
	return "No difference between the cells is more than chance."
}

// RowTally says on how many rows the cells' verdicts differ.
func RowTally(side SideBySide) string {
	return "the cells' verdicts differ on " + Count(side.Split) + " of " + Plural(side.Total, "recorded row")
}

// PlainRow lays out a row with each cell's output under it.
func PlainRow(m *report.Matrix, row *Row, width int) []string {
	data := m.Cells[0].Report.Data
	lines := []string{"# " + Where(row.Case, data)}
	for _, l := range row.Input(data, width) {
		lines = append(lines, "  "+l.Label+"  "+l.Plain())
	}
	for i := range row.Answers {
		a := &row.Answers[i]
		sign := map[Status]string{Pass: "+", Skip: " "}[a.Status]
		lines = append(lines, cmp.Or(sign, "-")+" "+Name(m.Cells[i].Name)+"  "+Join(Clip(a.Text(), width), a.Why()))
	}
	return lines
}
