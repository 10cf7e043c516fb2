package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// Sides names the two runs of a comparison.
func Sides(c *report.Comparison) string {
	before, after := Name(cmp.Or(c.Before.Name, "baseline")), Name(cmp.Or(c.After.Name, "this run"))
	if a, b := ModelName(c.Before.Model), ModelName(c.After.Model); a != b {
		return fmt.Sprintf("%s (%s) → %s (%s)", before, a, after, b)
	}
	return before + " → " + after
}

// ChangeStatus returns the status whose colour a change takes.
func ChangeStatus(t *report.TestChange) Status {
	switch t.Change {
	case report.Worse:
		return Fail
	case report.Better:
		return Pass
	case report.Unclear:
		return Warn
	}
	return Skip
}

// ChangeTally counts a comparison's tests by what became of them.
func ChangeTally(c *report.Comparison) string {
	counts := map[report.Change]int{}
	for _, t := range c.Tests {
		counts[t.Change]++
	}
	words := map[report.Change]string{report.Unclear: "within chance", report.Same: "the same", report.Unpaired: "not paired"}
	var parts []string
	for _, change := range []report.Change{report.Worse, report.Better, report.Unclear, report.Same, report.Unpaired, report.Added, report.Removed} {
		if n, word := counts[change], cmp.Or(words[change], string(change)); n > 0 && parts == nil {
			parts = append(parts, Plural(n, "test")+" "+word)
		} else if n > 0 {
			parts = append(parts, Count(n)+" "+word)
		}
	}
	tally := cmp.Or(strings.Join(parts, ", "), "no tests")
	if worse := len(WorseMetrics(c)); worse > 0 {
		tally += "; " + Plural(worse, "metric") + " worse"
	}
	return tally
}

// WorseMetrics writes out the metrics of the unperturbed rows that got worse by more than chance.
func WorseMetrics(c *report.Comparison) []Figure {
	return MetricChanges(slices.DeleteFunc(slices.Clone(c.Metrics), func(m report.MetricChange) bool { return m.Change != report.Worse }))
}

// ChangeCells writes a test's pass rates, its newly failing and fixed cases, and its p-value.
func ChangeCells(t *report.TestChange) (before, after, failing, fixed, p string) {
	if t.Before != nil {
		before = Rate(t.Before.Counts)
	}
	if t.After != nil {
		after = Rate(t.After.Counts)
	}
	if t.PValue == nil {
		return before, after, "", "", ""
	}
	if t.Change != report.Same {
		p = pValue(*t.PValue)
	}
	return before, after, Count(t.NewlyFailing), Count(t.Fixed), p
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

// ChangeRemark says how a test's verdict and its main metric changed, and why its cases were not all paired.
func ChangeRemark(t *report.TestChange) string {
	var verdicts, metric string
	if t.Before != nil && t.After != nil && t.Before.Verdict != t.After.Verdict {
		verdicts = fmt.Sprintf("%s → %s", VerdictStatus(t.Before.Verdict), VerdictStatus(t.After.Verdict))
	}
	if moved := MetricChanges(t.Metrics); len(moved) > 0 {
		metric = moved[0].Name + " " + moved[0].Value
	}
	return Join(verdicts, metric, Message(t.Note))
}

// MetricChanges writes out the metrics that moved, the worse, then the better, then the rest, each with the best known first.
func MetricChanges(changes []report.MetricChange) []Figure {
	rank := map[report.Change]int{report.Worse: -2, report.Better: -1}
	byWeight := func(a, b report.MetricChange) int {
		return cmp.Or(rank[a.Change]-rank[b.Change], compareMetrics(a.Name, b.Name))
	}
	var figures []Figure
	for _, m := range slices.SortedFunc(slices.Values(changes), byWeight) {
		value := Metric(m.Name, m.Before) + " → " + Metric(m.Name, m.After)
		if rank[m.Change] != 0 && m.PValue != nil {
			value += fmt.Sprintf(" (%s, p %s)", m.Change, pValue(*m.PValue))
		}
		if m.Before != m.After {
			figures = append(figures, Figure{Name(m.Name), value})
		}
	}
	return figures
}

// ChangedTests returns at most limit tests that have samples, those with most new failures first.
func ChangedTests(c *report.Comparison, limit int) []*report.TestChange {
	var tests []*report.TestChange
	for i := range c.Tests {
		if t := &c.Tests[i]; len(t.NewlyFailingSamples)+len(t.FixedSamples) > 0 {
			tests = append(tests, t)
		}
	}
	slices.SortStableFunc(tests, func(a, b *report.TestChange) int {
		return cmp.Or(cmp.Compare(b.NewlyFailing, a.NewlyFailing), cmp.Compare(b.Fixed, a.Fixed))
	})
	return tests[:min(limit, len(tests))]
}

// PlainChange lays out a test's newly failing and fixed cases, as the lines of a unified diff.
func PlainChange(t *report.TestChange, data report.Data, samples, width int) []string {
	var lines []string
	add := func(heading string, cases []report.Case) {
		if len(cases) > 0 {
			lines = append(lines, "# "+heading)
		}
		for _, c := range Telling(cases, samples) {
			lines = append(lines, PlainCase(&c, data, width)...)
		}
	}
	add("newly failing: "+Count(t.NewlyFailing), t.NewlyFailingSamples)
	add("fixed, shown as they failed before: "+Count(t.Fixed), t.FixedSamples)
	return lines
}
