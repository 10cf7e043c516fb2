// Package text draws a run for a terminal or a log.
package text

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// How much is shown. The rest is in the run's folder.
const (
	maxFailedTests = 8
	maxPassedTests = 3
	maxSamples     = 3
	maxCauses      = 4
	maxSlices      = 3
	maxMetrics     = 16
)

// Style is the part that a piece of text plays.
type Style int

// The styles. Removed and Added are the two sides of a diff.
const (
	Strong Style = iota + 1
	Faint
	Good
	Bad
	Caution
	Removed
	Added
)

// Options adapt the view to where it is shown.
type Options struct {
	// Width is the number of columns to fit. The default is 100.
	Width int
	// Paint, if set, styles a piece of text. Without it, what changed is put in brackets.
	Paint func(style Style, text string) string
	// ComparisonOnly leaves out all but the report's comparison.
	ComparisonOnly bool
}

// Write draws the report, ending with its verdict.
func Write(w io.Writer, r *report.Report, options Options) error {
	p := &page{Options: options, data: r.Data}
	p.Width = min(max(cmp.Or(p.Width, 100), 40), 160)
	if options.ComparisonOnly && r.Comparison != nil {
		p.assumed()
		p.note(show.Provenance(r))
		p.comparison(r)
	} else {
		p.run(r)
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

func (p *page) run(r *report.Report) {
	p.hang(p.paint(Strong, show.Title(r))+"  ", Faint, show.Subject(r))
	p.assumed()
	p.note(show.Provenance(r))
	p.figures(show.RunFigures(r))
	p.alerts(show.Alerts(r))
	if !r.DryRun {
		p.results(r)
	}
	p.slices(r)
	if labels := show.Labels(r); len(labels) > 0 {
		p.gap()
		p.hang("", Faint, show.LabelsHeading)
		p.flow("  ", ", ", labels)
	}
	p.positions(r)
	tests, left := show.Notable(r, maxFailedTests, maxPassedTests)
	for _, t := range tests {
		if show.StatusOf(t).Bad() || len(t.Samples) > 0 {
			p.failures(t, len(tests))
		}
	}
	if left > 0 {
		p.gap()
		p.hang("", Faint, "Not detailed here: "+show.Plural(left, "more test")+". --out DIR writes every failing case.")
	}
	if o := show.OverlapOf(r); o != nil {
		p.overlap(o)
	}
	if r.Comparison != nil {
		p.gap()
		p.comparison(r)
	}
	p.gap()
	for _, warning := range show.Warnings(r) {
		p.hang(p.paint(Caution, "warning:")+" ", 0, warning)
	}
	if caveat := show.Caveat(r); caveat != "" {
		p.hang("", Caution, caveat)
	}
	p.gap()
	status, word := show.Headline(r)
	p.flow(p.paint(styleOf(status), strings.ToUpper(word))+"  ", "  ", []string{show.Tally(r), p.paint(Faint, show.Cost(r))})
}

func (p *page) alerts(alerts []show.Alert) {
	for _, alert := range alerts {
		var names []string
		for _, name := range alert.Names {
			names = append(names, p.paint(Strong, p.name(name)))
		}
		if alert.More > 0 {
			names = append(names, show.Count(alert.More)+" more")
		}
		if alert.Cell != "" {
			alert.Word += " in " + p.name(alert.Cell)
		}
		p.flow(p.paint(styleOf(alert.Status), alert.Word+":")+" ", ", ", names)
	}
}

func (p *page) assumed() { p.note(show.Assumed(p.data)) }

func (p *page) note(text string) {
	if text != "" {
		p.hang("", Faint, text)
	}
}

func (p *page) overlap(o *show.Overlap) {
	p.gap()
	p.hang(p.paint(Caution, "note:")+" ", 0, o.Summary)
	if o.LeastAlike != nil {
		p.hang("  ", Faint, o.Heading)
		p.samples([]report.Case{*o.LeastAlike}, 1)
	}
}

// figures fills its lines evenly, so that no figure is left alone on the last.
func (p *page) figures(figures []show.Figure) {
	var items []string
	for _, f := range figures[:min(len(figures), maxMetrics)] {
		items = append(items, p.paint(Faint, f.Name)+" "+f.Value)
	}
	if len(items) == 0 {
		return
	}
	lines := wrap(items, "  ", p.Width, p.Width)
	for room := p.Width; room > p.Width/2 && len(wrap(items, "  ", room, room)) == len(lines); room-- {
		lines = wrap(items, "  ", room, room)
	}
	for _, line := range lines {
		p.line(line)
	}
}

// results gives a line to each figure that a test is judged by.
func (p *page) results(r *report.Report) {
	t := table{header: []string{"", "test", "passed", "result", "95% CI", "gate"}, right: []int{2, 3, 4}, optional: 4}
	basis := ""
	for i := range r.Tests {
		test := &r.Tests[i]
		lead := []string{p.status(show.StatusOf(test)), p.name(test.Name)}
		if test.Verdict == report.Skip {
			t.rows = append(t.rows, tableRow{cells: lead, remark: show.Join(show.Remarks(test)...)})
			continue
		}
		lead = append(lead, show.Passed(test.Counts))
		var remarks []string
		for _, reading := range show.Readings(test) {
			// A basis is said apart, and once for a sweep, to leave room for the interval.
			if reading.Basis != "" && reading.Basis != basis {
				remarks = append(remarks, "the limit is worked out as "+reading.Basis)
			}
			basis, reading.Basis = reading.Basis, ""
			result := strings.TrimSpace(show.Clip(reading.Name, p.Width/4) + " " + reading.Value)
			t.rows = append(t.rows, tableRow{cells: append(lead, result, p.paint(Faint, show.Range(reading.Interval))), tail: reading.Demand()})
			lead = make([]string, len(lead))
		}
		t.rows[len(t.rows)-1].remark = show.Join(slices.Concat(remarks, []string{show.Measured(r, test)}, show.Remarks(test))...)
	}
	p.table(t)
}

func (p *page) slices(r *report.Report) {
	tests, column := show.SlicedTests(r, maxFailedTests), 0
	for _, t := range tests {
		column = max(column, width(p.name(t.Name)))
	}
	p.gap()
	for i, t := range tests {
		if figure := show.SliceFigure(t); i == 0 || figure != show.SliceFigure(tests[i-1]) {
			p.hang("", Faint, figure+" by slice, weakest first")
		}
		p.flow("  "+pad(p.name(t.Name), column, false)+"  ", ", ", show.Slices(t, maxSlices))
	}
}

func (p *page) failures(t *report.Test, among int) {
	status := show.StatusOf(t)
	p.gap()
	p.hang(p.status(status)+"  "+p.paint(Strong, p.name(t.Name))+"  ", 0, show.Finding(t))
	samples := 1
	if status.Bad() && among <= maxPassedTests {
		samples = maxSamples
	}
	p.samples(t.Samples, samples)
	p.flow("  "+p.paint(Faint, "what breaks it ("+show.CauseCounts(t)+"):")+" ", ", ", show.Causes(t, maxCauses))
	p.flow("  "+p.paint(Faint, "holds against")+" ", ", ", show.Holdings(t))
	if shrunk := show.Shrunk(t); shrunk != "" && status.Bad() {
		p.hang("  ", Faint, "shrunk "+shrunk)
	}
}

func (p *page) samples(cases []report.Case, limit int) {
	for _, whole := range show.Telling(cases, limit) {
		c := show.Smallest(&whole)
		p.hang("  "+p.paint(Faint, show.Where(c, p.data))+"  ", 0, show.Join(show.Message(c.Message), show.Shrinking(&whole)))
		lines := show.Lines(c, p.data, p.Width-6)
		for _, l := range lines {
			p.diffLine(l, show.LabelWidth(lines))
		}
	}
}

func (p *page) diffLine(l show.Line, labelWidth int) {
	style := map[string]Style{"-": Removed, "+": Added, "": Caution}[l.Sign]
	text := "    " + cmp.Or(l.Sign, " ") + " "
	if l.Label != "" {
		text += pad(p.paint(Faint, l.Label), labelWidth, false) + "  "
	}
	if p.Paint == nil {
		p.line(text + l.Plain())
		return
	}
	for _, part := range l.Parts {
		if part.Marked {
			part.Text = p.paint(style, part.Text)
		}
		text += part.Text
	}
	p.line(text)
}

func (p *page) name(name string) string { return show.Clip(name, p.Width*2/5) }

// status sets a finding in capitals, so that it stands out without colour too.
func (p *page) status(s show.Status) string {
	word := string(s)
	if s.Bad() {
		word = strings.ToUpper(word)
	}
	return p.paint(styleOf(s), word)
}

func styleOf(s show.Status) Style {
	switch s {
	case show.Pass:
		return Good
	case show.Fail, show.Error:
		return Bad
	case show.Warn:
		return Caution
	}
	return Faint
}
