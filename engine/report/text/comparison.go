package text

import (
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

// How many tests are detailed, and how many cases of each.
const maxChangedTests, maxFailing, maxFixed = 3, 2, 1

func (p *page) comparison(r *report.Report) {
	c := r.Comparison
	p.hang(p.paint(Strong, "comparison")+"  ", Faint, show.Sides(c))
	p.figures(show.MetricChanges(r, c.Metrics))
	for _, note := range c.Notes {
		p.hang(p.paint(Caution, "note:")+" ", 0, show.Message(note))
	}
	t := table{header: []string{"", "test", "before", "after", "newly failing", "fixed", "p", ""}, right: []int{2, 3, 4, 5, 6}}
	for i := range c.Tests {
		test := &c.Tests[i]
		word := show.Name(string(test.Change))
		if test.Change == report.Worse {
			word = strings.ToUpper(word)
		}
		change := show.ChangeOf(r, test)
		before := strings.TrimSpace(show.Clip(change.Metric, p.Width/4) + " " + change.Before)
		t.rows = append(t.rows, tableRow{
			cells:  []string{p.paint(styleOf(show.ChangeStatus(test.Change)), word), p.name(test.Name), before, change.After, change.Failing, change.Fixed, change.P},
			remark: change.Remark,
		})
	}
	p.table(t)
	for _, test := range show.ChangedTests(c, maxChangedTests) {
		p.gap()
		name := p.paint(Strong, p.name(test.Name)) + "  "
		if len(test.NewlyFailingSamples) > 0 {
			p.hang(name, 0, show.Count(test.NewlyFailing)+" newly failing")
			p.samples(test.NewlyFailingSamples, maxFailing)
		}
		if len(test.FixedSamples) > 0 {
			p.hang(name, 0, show.Count(test.Fixed)+" fixed, shown as they failed before")
			p.samples(test.FixedSamples, maxFixed)
		}
	}
	p.gap()
	if show.HasMoreChanges(c, maxChangedTests, maxFailing, maxFixed) {
		p.hang("", Faint, show.AllChanges)
		p.gap()
	}
	p.hang(p.paint(Strong, "COMPARED")+"  ", 0, show.ChangeTally(c))
}
