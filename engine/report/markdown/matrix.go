package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	maxMatrixRows = 10
	maxWins       = 30
)

// WriteMatrix is Write for a matrix: the tests against the cells, the real differences and a few rows.
func WriteMatrix(w io.Writer, m *report.Matrix) error {
	side, err := show.RowsOf(m, maxMatrixRows)
	if err != nil {
		return err
	}
	var p page
	status, word := show.MatrixHeadline(m)
	p.heading(status, word, show.MatrixTitle(m))
	p.block("**" + show.MatrixTally(m) + "** · " + show.MatrixCost(m) + "<br>\n" + code(show.MatrixSubject(m)))
	p.alerts(show.MatrixAlerts(m))
	p.block(code(show.Assumed(m.Cells[0].Report.Data)))
	p.block(code(show.MatrixProvenance(m)))
	p.grid(m)
	p.wins(m)
	p.block(fence("text", show.MatrixWarnings(m)))
	var lines []string
	for _, row := range side.Rows {
		lines = append(lines, show.PlainRow(m, row, lineWidth)...)
	}
	if lines != nil {
		p.details("Outputs:", show.RowTally(side), false, lines)
	}
	for _, c := range m.Cells {
		if c.Report.Comparison != nil {
			p.comparison(c.Report, "###")
		}
	}
	return p.finish(w)
}

func (p *page) grid(m *report.Matrix) {
	header := "| Test | Gate |"
	verdicts := row{urgent: true, cells: []string{"**Verdict**", ""}}
	costs := row{cells: []string{"Took", ""}}
	for _, c := range m.Cells {
		status, _ := show.Verdict(c.Report)
		header += " " + cell(show.Name(c.Name)) + " |"
		verdicts.cells = append(verdicts.cells, icon(status)+" **"+string(status)+"**")
		costs.cells = append(costs.cells, cell(show.Cost(c.Report)))
	}
	rows := []row{verdicts}
	for _, line := range append(show.TestGrid(m), show.MetricGrid(m)...) {
		r := row{cells: []string{cell(line.Name), cell(line.Gate)}}
		for _, e := range line.Entries {
			r.urgent = r.urgent || e.Status.Bad()
			value := e.Value
			if e.Reading.Name != "" {
				value = cell(e.Reading.Name) + " " + e.Reading.Value
			}
			result := strings.Join(strings.Fields(icon(e.Status)+" "+value+" "+string(e.Standing)), " ")
			r.cells = append(r.cells, stack([]string{result, cell(e.Measured)}))
		}
		rows = append(rows, r)
	}
	p.table(header+"\n|---|---|"+strings.Repeat("---|", len(m.Cells)), append(rows, costs))
}

func (p *page) wins(m *report.Matrix) {
	wins := show.Wins(m)
	if len(wins) == 0 {
		p.block(show.NoWins(m))
		return
	}
	text := strings.ReplaceAll(show.Legend, "<", "&lt;") + ":\n"
	for _, win := range wins[:min(len(wins), maxWins)] {
		text += fmt.Sprintf("\n- %s: %s", code(win.Name), code(win.Value))
	}
	p.cut = p.cut || len(wins) > maxWins
	p.block(text)
}
