// Package markdown writes a run for a pull request or a job summary.
package markdown

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	// maxBytes keeps the whole under GitHub's 65,536 characters for a comment.
	maxBytes = 60000
	// maxTableBytes leaves room after a table for the failures.
	maxTableBytes  = 15000
	maxFailedTests = 20
	maxPassedTests = 5
	maxSamples     = 3
	maxMetrics     = 12
	lineWidth      = 110
)

// Options choose what is written.
type Options struct {
	// ComparisonOnly leaves out all but the report's comparison.
	ComparisonOnly bool
}

// Write writes the report as GitHub-flavoured Markdown of at most 60,000 bytes. Users' text appears
// only as code, where it can make no link, mention or markup.
func Write(w io.Writer, r *report.Report, options Options) error {
	var p page
	if options.ComparisonOnly && r.Comparison != nil {
		p.comparison(r, "##")
		p.block(code(show.Assumed(r.Data)))
		p.block(code(show.Provenance(r)))
	} else {
		p.run(r)
	}
	return p.finish(w)
}

func (p *page) finish(w io.Writer) error {
	if p.cut {
		p.out.WriteString("_Some details are left out for length. `report.html` has them._\n")
	}
	_, err := io.WriteString(w, strings.TrimRight(p.out.String(), "\n")+"\n")
	return err
}

type page struct {
	out strings.Builder
	cut bool
}

// block adds a paragraph, table or section whole, or not at all.
func (p *page) block(text string) {
	const lastLine = 100
	if p.out.Len()+len(text) > maxBytes-lastLine {
		p.cut = true
	} else if text != "" {
		p.out.WriteString(text + "\n\n")
	}
}

func icon(s show.Status) string {
	return map[show.Status]string{
		show.Pass: "✅", show.Fail: "❌", show.Error: "💥", show.Warn: "⚠️", show.Skip: "➖", show.Info: "ℹ️", show.Open: "⏳",
	}[s]
}

func (p *page) heading(status show.Status, word, title string) {
	if status == show.Open {
		word = code(word)
	}
	p.block(fmt.Sprintf("## %s %s: %s", icon(status), word, code(title)))
}

func (p *page) run(r *report.Report) {
	status, word := show.Headline(r)
	p.heading(status, word, show.Title(r))
	p.block("**" + show.Tally(r) + "** · " + show.Cost(r) + "<br>\n" + code(show.Subject(r)))
	p.alerts(show.Alerts(r))
	p.block(code(show.Assumed(r.Data)))
	p.block(code(show.Provenance(r)))
	if caveat := show.Caveat(r); caveat != "" {
		p.block(fence("text", []string{caveat}))
	}
	p.figures(show.RunFigures(r))
	p.results(r)
	if labels := show.Labels(r); len(labels) > 0 {
		p.block(fence("text", []string{show.LabelsHeading, "  " + strings.Join(labels, ", ")}))
	}
	p.block(fence("text", show.PlainPositions(r)))
	var warnings []string
	for _, warning := range show.Warnings(r) {
		warnings = append(warnings, "warning: "+warning)
	}
	p.block(fence("text", warnings))
	p.block(fence("diff", show.PlainOverlap(r, lineWidth)))
	if r.Comparison != nil {
		p.comparison(r, "###")
	}
	tests, left := show.Notable(r, maxFailedTests, maxPassedTests)
	p.cut = p.cut || left > 0
	for _, t := range tests {
		status := show.StatusOf(t)
		p.details(icon(status), t.Name, status.Bad(), show.PlainTest(t, r.Data, maxSamples, lineWidth))
	}
}

func (p *page) alerts(alerts []show.Alert) {
	var lines []string
	for _, alert := range alerts {
		var names []string
		for _, name := range alert.Names {
			names = append(names, code(name))
		}
		if alert.More > 0 {
			names = append(names, show.Count(alert.More)+" more")
		}
		if alert.Cell != "" {
			alert.Word += " in " + code(alert.Cell)
		}
		lines = append(lines, "- **"+alert.Word+":** "+strings.Join(names, ", "))
	}
	p.block(strings.Join(lines, "\n"))
}

func (p *page) figures(figures []show.Figure) {
	var items []string
	for _, f := range figures[:min(len(figures), maxMetrics)] {
		items = append(items, code(f.Name)+" **"+strings.ReplaceAll(f.Value, "<", "&lt;")+"**")
	}
	p.block(show.Join(items...))
}

func (p *page) results(r *report.Report) {
	rows := make([]row, len(r.Tests))
	for i := range r.Tests {
		t := &r.Tests[i]
		status := show.StatusOf(t)
		var results, intervals, gates []string
		for _, reading := range show.Readings(t) {
			results = append(results, strings.TrimSpace(cell(reading.Name)+" "+reading.Value))
			intervals, gates = append(intervals, show.Range(reading.Interval)), append(gates, cell(reading.Demand()))
		}
		rows[i] = row{urgent: status.Bad(), cells: []string{
			icon(status) + " " + string(status), cell(show.Name(t.Name)), show.Passed(t.Counts), stack(results), stack(intervals),
			stack(gates), cell(show.Join(append([]string{show.Measured(r, t)}, show.Remarks(t)...)...)),
		}}
	}
	p.table("| Verdict | Test | Passed | Result | 95% interval | Gate | Notes |\n|---|---|--:|--:|--:|---|---|", rows)
}

func (p *page) comparison(r *report.Report, level string) {
	c := r.Comparison
	p.block(level + " Comparison: " + show.ChangeTally(c))
	p.block(code(show.Sides(c)))
	var notes []string
	for _, note := range c.Notes {
		notes = append(notes, show.Message(note))
	}
	p.block(fence("text", notes))
	p.figures(show.MetricChanges(r, c.Metrics))
	rows := make([]row, len(c.Tests))
	for i := range c.Tests {
		t := &c.Tests[i]
		change := show.ChangeOf(r, t)
		rows[i] = row{urgent: t.Change == report.Worse, cells: []string{
			icon(show.ChangeStatus(t.Change)) + " " + cell(show.Name(string(t.Change))), cell(show.Name(t.Name)),
			strings.TrimSpace(cell(change.Metric) + " " + change.Before), change.After,
			change.Failing, change.Fixed, strings.ReplaceAll(change.P, "<", "&lt;"), cell(change.Remark),
		}}
	}
	p.table("| Change | Test | Before | After | Newly failing | Fixed | p | Notes |\n|---|---|--:|--:|--:|--:|--:|---|", rows)
	for _, t := range show.ChangedTests(c, maxPassedTests) {
		p.details("Changes in", t.Name, t.Change == report.Worse, show.PlainChange(t, r.Data, maxSamples, lineWidth))
	}
	if show.HasMoreChanges(c, maxPassedTests, maxSamples, maxSamples) {
		p.block("_" + show.AllChanges + "_")
	}
}

// stack sets lines under one another in a cell.
func stack(lines []string) string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "<br>")
}

type row struct {
	cells []string
	// urgent rows go first in a table that is too long to show whole.
	urgent bool
}

func (r row) String() string { return "\n| " + strings.Join(r.cells, " | ") + " |" }

func (p *page) table(header string, rows []row) {
	size := 0
	for _, r := range rows {
		size += len(r.String())
	}
	if size == 0 {
		return
	}
	if size > maxTableBytes {
		rest := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.urgent })
		rows = append(slices.DeleteFunc(rows, func(r row) bool { return !r.urgent }), rest...)
	}
	text := header
	for i, r := range rows {
		if len(text) > maxTableBytes {
			text += "\n\n_And " + show.Plural(len(rows)-i, "more test") + "._"
			break
		}
		text += r.String()
	}
	p.block(text)
}

func (p *page) details(lead, name string, open bool, lines []string) {
	tag := "<details>"
	if open {
		tag = "<details open>"
	}
	name = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(show.Name(name))
	p.block(fmt.Sprintf("%s\n<summary>%s <code>%s</code></summary>\n\n%s\n\n</details>", tag, lead, name, fence("diff", lines)))
}

// ticks returns a run of at least least backticks that text does not hold.
func ticks(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func code(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	mark := ticks(text, 1)
	if len(mark) > 1 {
		text = " " + text + " "
	}
	return mark + text + mark
}

// cell is code within a table. Parsers disagree on a pipe after a backslash, so that one is written out.
func cell(text string) string {
	return code(strings.NewReplacer(`\|`, `\\x7c`, "|", `\|`).Replace(text))
}

func fence(language string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	text := strings.Join(lines, "\n")
	mark := ticks(text, 3)
	return mark + language + "\n" + text + "\n" + mark
}
