package text

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxMatrixRows = 4
	maxWins       = 12
)

// WriteMatrix draws the tests against the cells, the real differences and a few rows side by side.
func WriteMatrix(w io.Writer, m *report.Matrix, options Options) error {
	p := &page{Options: options, data: m.Cells[0].Report.Data}
	p.Width = min(max(cmp.Or(p.Width, 100), 40), 160)
	p.hang(p.paint(Strong, show.MatrixTitle(m))+"  ", Faint, show.MatrixSubject(m))
	p.assumed()
	p.note(show.MatrixProvenance(m))
	p.alerts(show.MatrixAlerts(m))
	p.cells(m)
	if !m.Cells[0].Report.DryRun {
		p.grid(m)
		p.wins(m)
		if err := p.sideBySide(m); err != nil {
			return err
		}
	}
	for _, cell := range m.Cells {
		if cell.Report.Comparison != nil {
			p.gap()
			p.comparison(cell.Report)
		}
	}
	p.gap()
	for _, warning := range show.MatrixWarnings(m) {
		p.hang(p.paint(Caution, "note:")+" ", 0, warning)
	}
	p.gap()
	status, word := show.MatrixHeadline(m)
	p.flow(p.paint(styleOf(status), strings.ToUpper(word))+"  ", "  ", []string{show.MatrixTally(m), p.paint(Faint, show.MatrixCost(m))})
	_, err := io.WriteString(w, p.out.String())
	return err
}

func (p *page) cells(m *report.Matrix) {
	t := table{header: []string{"", "cell", ""}}
	for _, cell := range m.Cells {
		status, _ := show.Verdict(cell.Report)
		row := tableRow{cells: []string{p.status(status), p.name(cell.Name)}, remark: show.Cost(cell.Report)}
		if cell.Report.DryRun {
			row.cells[0] = ""
		}
		t.rows = append(t.rows, row)
	}
	p.table(t)
}

// grid draws as many cells at a time as fit the width.
func (p *page) grid(m *report.Matrix) {
	tests := show.TestGrid(m)
	rows := append(tests, show.MetricGrid(m)...)
	names := []string{p.paint(Faint, "test")}
	columns := make([][]string, len(m.Cells))
	for i, cell := range m.Cells {
		columns[i] = []string{p.paint(Strong, p.name(cell.Name))}
	}
	valueWidth := 0
	for _, row := range rows {
		for _, e := range row.Entries {
			valueWidth = min(max(valueWidth, width(e.Value)), p.Width/3)
		}
	}
	for _, row := range rows {
		name := p.name(row.Name)
		if row.Gate == "" {
			name = p.paint(Faint, name)
		}
		names = append(names, name)
		for i, e := range row.Entries {
			columns[i] = append(columns[i], p.entry(e, valueWidth))
		}
		if slices.ContainsFunc(row.Entries, func(e show.Entry) bool { return e.Measured != "" }) {
			names = append(names, "")
			for i, e := range row.Entries {
				columns[i] = append(columns[i], p.paint(Faint, show.Clip(e.Measured, p.Width/3)))
			}
		}
	}
	for len(columns) > 0 {
		lines := padded(names)
		for taken := 0; len(columns) > 0; taken++ {
			next := padded(columns[0])
			if taken > 0 && width(lines[0])+2+width(next[0]) > p.Width {
				break
			}
			for i := range lines {
				lines[i] += "  " + next[i]
			}
			columns = columns[1:]
		}
		p.gap()
		for _, line := range lines {
			p.line(line)
		}
	}
}

func padded(column []string) []string {
	widest := 0
	for _, text := range column {
		widest = max(widest, width(text))
	}
	even := make([]string, len(column))
	for i, text := range column {
		even[i] = pad(text, widest, false)
	}
	return even
}

func (p *page) entry(e show.Entry, valueWidth int) string {
	const statusWidth = 5
	mark := p.paint(map[show.Standing]Style{show.Ahead: Good, show.Behind: Bad}[e.Standing], string(e.Standing))
	return pad(p.status(e.Status), statusWidth, false) + " " + pad(e.Value, valueWidth, true) + " " + pad(mark, 1, false)
}

func (p *page) wins(m *report.Matrix) {
	p.gap()
	wins := show.Wins(m)
	if len(wins) == 0 {
		p.hang("", Faint, show.NoWins(m))
		return
	}
	p.hang("", Faint, show.Legend)
	for _, win := range wins[:min(len(wins), maxWins)] {
		p.hang("  "+p.paint(Strong, p.name(win.Name))+"  ", 0, win.Value)
	}
	if more := len(wins) - maxWins; more > 0 {
		p.hang("  ", Faint, "and "+show.Count(more)+" more, in the JSON and the page")
	}
}

func (p *page) sideBySide(m *report.Matrix) error {
	side, err := show.RowsOf(m, maxMatrixRows)
	if err != nil || len(side.Rows) == 0 {
		return err
	}
	p.gap()
	p.hang(p.paint(Strong, "outputs")+"  ", Faint, show.RowTally(side))
	var names []string
	for _, cell := range m.Cells {
		names = append(names, p.name(cell.Name))
	}
	names = padded(names)
	for _, row := range side.Rows {
		p.line("  " + p.paint(Faint, show.Where(row.Case, p.data)))
		lines := row.Input(p.data, p.Width-6)
		for _, l := range lines {
			p.diffLine(l, show.LabelWidth(lines))
		}
		for i := range row.Answers {
			a := &row.Answers[i]
			lead, why := "      "+pad(p.status(a.Status), len(show.Error), false)+" "+names[i]+"  ", show.Clip(a.Why(), p.Width/4)
			const leastRoom = 16
			p.line(lead + show.Clip(a.Text(), max(leastRoom, p.Width-width(lead+why)-2)) + "  " + p.paint(Faint, why))
		}
		p.firstVariant(m, row)
	}
	if more := side.Total - len(side.Rows); more > 0 {
		p.hang("  ", Faint, "Not shown here: "+show.Plural(more, "more row")+". --out DIR writes a page of them.")
	}
	return nil
}

// firstVariant shows a perturbation that failed a row, which the row's own outputs do not explain.
func (p *page) firstVariant(m *report.Matrix, row *show.Row) {
	for i, a := range row.Answers {
		at := slices.IndexFunc(a.Failures, func(c report.Case) bool { return c.Original != nil })
		if at < 0 {
			continue
		}
		c := show.Smallest(&a.Failures[at])
		p.hang("      ", Faint, show.Join(p.name(m.Cells[i].Name), p.name(c.Test), show.Message(c.Message)))
		lines := slices.DeleteFunc(show.Inputs(c, p.data, p.Width-6), func(l show.Line) bool { return l.Sign == "" })
		for _, l := range lines {
			p.diffLine(l, show.LabelWidth(lines))
		}
		return
	}
}
