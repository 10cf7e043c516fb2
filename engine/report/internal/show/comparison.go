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
func ChangeStatus(change report.Change) Status {
	switch change {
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

// WorseMetrics returns the metrics of the unperturbed rows that got worse by more than chance.
func WorseMetrics(c *report.Comparison) []report.MetricChange {
	return slices.DeleteFunc(MovedMetrics(c.Metrics), func(m report.MetricChange) bool { return m.Change != report.Worse })
}

// Change is what became of a test, written out. Failing, Fixed and P are empty where no cases were paired.
type Change struct {
	// Metric names what Before and After are, and is empty for pass rates.
	Metric, Before, After string
	Failing, Fixed, P     string
	// Remark says how the verdict and another figure changed, and why the cases were not all paired.
	Remark string
}

// ChangeOf sets side by side the figure that the test is judged by in the later run, r.
func ChangeOf(r *report.Report, t *report.TestChange) Change {
	later := &report.Test{}
	if at := slices.IndexFunc(r.Tests, func(test report.Test) bool { return test.Name == t.Name }); at >= 0 {
		later = &r.Tests[at]
	}
	reading := Readings(later)[0]
	rate := func(o *report.Outcome) string {
		switch {
		case o == nil || o.PassRate == nil:
			return ""
		case reading.Name == "" && reading.Limit != nil:
			return rateBeside(*o.PassRate, *reading.Limit)
		}
		return Rate(o.Counts)
	}
	change, others := Change{Before: rate(t.Before), After: rate(t.After)}, slices.Clone(t.Metrics)
	if t.PValue != nil {
		change.Failing, change.Fixed = Count(t.NewlyFailing), Count(t.Fixed)
	}
	if at := slices.IndexFunc(t.Metrics, func(m report.MetricChange) bool { return Name(m.Name) == reading.Name }); at >= 0 {
		m := t.Metrics[at]
		change.Metric, change.Before, change.After = reading.Name, metricOf(later, m.Name, m.Before), metricOf(later, m.Name, m.After)
		others = slices.DeleteFunc(others, func(other report.MetricChange) bool {
			return other.Name == m.Name || other.Change != t.Change || m.Change == t.Change
		})
	}
	if p := decidingP(t); p != nil && t.Change != report.Same {
		change.P = pValue(*p)
	}
	change.Remark = changeRemark(t, MetricChanges(r, others))
	return change
}

// decidingP is the p-value of a test's cases, unless it was one of its metrics that made it worse or better.
func decidingP(t *report.TestChange) *float64 {
	const significance = 0.05
	agree := t.Change == report.Worse && t.NewlyFailing > t.Fixed || t.Change == report.Better && t.Fixed > t.NewlyFailing
	if agree && t.PValue != nil && *t.PValue < significance {
		return t.PValue
	}
	for _, m := range MovedMetrics(t.Metrics) {
		if m.Change == t.Change && MetricVerdict(m) != "" {
			return m.PValue
		}
	}
	return t.PValue
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

func changeRemark(t *report.TestChange, moved []Figure) string {
	var verdicts, metric string
	if t.Before != nil && t.After != nil && t.Before.Verdict != t.After.Verdict {
		verdicts = fmt.Sprintf("%s → %s", VerdictStatus(t.Before.Verdict), VerdictStatus(t.After.Verdict))
	}
	if len(moved) > 0 {
		metric = moved[0].Name + " " + moved[0].Value
	}
	return Join(verdicts, metric, Message(t.Note))
}

// MovedMetrics returns the metrics that moved: the worse, then the better, then the rest, each with the best known first.
func MovedMetrics(changes []report.MetricChange) []report.MetricChange {
	moved := slices.DeleteFunc(slices.Clone(changes), func(m report.MetricChange) bool { return m.Before == m.After })
	rank := map[report.Change]int{report.Worse: -2, report.Better: -1}
	slices.SortFunc(moved, func(a, b report.MetricChange) int {
		return cmp.Or(rank[a.Change]-rank[b.Change], compareMetrics(a.Name, b.Name))
	})
	return moved
}

// MetricVerdict says that a metric got worse or better by more than chance, if it did.
func MetricVerdict(m report.MetricChange) string {
	if decided := m.Change == report.Worse || m.Change == report.Better; !decided || m.PValue == nil {
		return ""
	}
	return fmt.Sprintf("%s, p %s", m.Change, pValue(*m.PValue))
}

// MetricChanges writes out the metrics that moved, for a comparison whose later run is r.
func MetricChanges(r *report.Report, changes []report.MetricChange) (figures []Figure) {
	for _, m := range MovedMetrics(changes) {
		value := Metric(m.Name, m.Before) + " → " + MetricIn(r, m.Name, m.After)
		if verdict := MetricVerdict(m); verdict != "" {
			value += " (" + verdict + ")"
		}
		figures = append(figures, Figure{Name(m.Name), value})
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

// AllChanges says where the changed cases are that a short view leaves out.
const AllChanges = "With --out DIR, report.html lists the other newly failing and fixed cases."

// HasMoreChanges reports whether a view that has room for so many tests, and cases of each, leaves some out.
func HasMoreChanges(c *report.Comparison, tests, failing, fixed int) bool {
	changed := ChangedTests(c, len(c.Tests))
	return len(changed) > tests || slices.ContainsFunc(changed, func(t *report.TestChange) bool { return t.NewlyFailing > failing || t.Fixed > fixed })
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
