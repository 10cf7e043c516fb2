package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/report"
)

// Passed writes how many cases passed, of how many.
func Passed(c report.Counts) string {
	switch {
	case c.Cases == 0 && c.Errors == 0 && c.Unchanged > 0:
		return "unchanged"
	case c.Cases == 0:
		return ""
	}
	return Count(c.Passed) + "/" + Count(c.Cases)
}

// Rate writes a pass rate, if there is one.
func Rate(c report.Counts) string {
	if c.PassRate == nil {
		return ""
	}
	return Percent(*c.PassRate)
}

// Interval writes the interval of a pass rate, if there is one.
func Interval(c report.Counts) string {
	if c.Interval == nil {
		return ""
	}
	return strings.TrimSuffix(Percent(c.Interval[0]), "%") + "–" + Percent(c.Interval[1])
}

// Gate writes what a test needs to pass.
func Gate(t *report.Test) string {
	switch {
	case t.MinPassRate != nil && *t.MinPassRate < 1:
		return "≥ " + Short(100**t.MinPassRate) + "%"
	case t.Threshold == "true":
		return "none"
	case t.MinPassRate != nil || t.Threshold == "" || t.Threshold == "failed == 0":
		return "all pass"
	}
	return Clip(t.Threshold, 2*MaxName)
}

// Measured writes the metrics and totals that a test's gate names, with their values; for a sweep or
// a test with no gate, at least the main metric. An unperturbed value is given where it is not the run's.
func Measured(r *report.Report, t *report.Test) string {
	names := strings.FieldsFunc(t.Threshold, func(r rune) bool {
		return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	all := MetricNames(t.Metrics)
	shown := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !slices.Contains(names, name) })
	if len(shown) == 0 && len(all) > 0 && t.Repeat == 0 && (t.Sweep != nil || t.Threshold == "true") {
		shown = all[:1]
	}
	var parts []string
	for _, name := range shown {
		part := Name(name) + " " + Metric(name, t.Metrics[name])
		if original, ok := t.Original[name]; ok && original != r.Metrics[name] {
			part += " (was " + Metric(name, original) + ")"
		}
		parts = append(parts, part)
	}
	for _, f := range Figures(t.Totals) {
		parts = append(parts, f.Name+" "+f.Value)
	}
	return Message(strings.Join(parts, ", "))
}

// Remarks lists what a test's counts do not tell: a skip's reason, errors, a noise floor, an early stop.
func Remarks(t *report.Test) []string {
	var remarks []string
	if t.Verdict == report.Skip {
		remarks = append(remarks, cmp.Or(Message(t.Reason), "no cases"))
	}
	if t.Errors > 0 {
		remarks = append(remarks, Plural(t.Errors, "case")+" broke")
	}
	if t.Search != nil && t.Cases > 0 {
		remarks = append(remarks, searched(t))
	}
	if t.Overlap != nil {
		remarks = append(remarks, Count(t.Overlap.Cases)+" passed on overlap alone")
	}
	if t.Repeat > 0 && t.PassRate != nil {
		remarks = append(remarks, "noise floor: the model disagrees with itself in "+Percent(1-*t.PassRate)+" of repeats")
	}
	if t.StoppedAt > 0 {
		remarks = append(remarks, "stopped early after "+Plural(t.StoppedAt, "row"))
	}
	return remarks
}

// Finding says in a line why a test is worth a look.
func Finding(t *report.Test) string {
	failed := Count(t.Failed) + " of " + Plural(t.Cases, "case") + " failed"
	short := t.Verdict == report.Fail && t.PassRate != nil && t.MinPassRate != nil && *t.PassRate < *t.MinPassRate
	switch {
	case short && *t.MinPassRate < 1:
		return failed + ", and " + Short(100**t.MinPassRate) + "% must pass"
	case !short && StatusOf(t).Bad() && t.Reason != "":
		return Message(t.Reason)
	}
	return failed
}

// Shrunk sums up the shrinking of a test's cases, if there was any.
func Shrunk(t *report.Test) string {
	s := t.Shrunk
	if s == nil || s.Cases == 0 {
		return ""
	}
	text := fmt.Sprintf("%s (median edits: %s → %s)", Plural(s.Cases, "case"), Short(s.MedianBefore), Short(s.MedianAfter))
	if s.Unfinished > 0 {
		text += fmt.Sprintf("; the call budget left %s short of minimal", Count(s.Unfinished))
	}
	return text
}

// Cause names a word or an edit.
func Cause(c report.Cause) string {
	const width = 30
	from, to := `"`+Clip(c.From, width)+`"`, `"`+Clip(c.To, width)+`"`
	switch {
	case c.Kind != "edit":
		return from
	case c.From == "":
		return "adding " + to
	case c.To == "":
		return "dropping " + from
	}
	return from + " → " + to
}

// TopCauses returns at most limit of a test's causes. Words and edits each get a share, and an
// edit that only repeats its word is dropped.
func TopCauses(t *report.Test, limit int) []report.Cause {
	var words, edits []report.Cause
	for _, c := range t.Causes {
		same := func(word report.Cause) bool { return strings.EqualFold(word.From, c.From) && word.Failed == c.Failed }
		if c.Kind != "edit" {
			words = append(words, c)
		} else if !slices.ContainsFunc(words, same) {
			edits = append(edits, c)
		}
	}
	edits = edits[:min(len(edits), max(limit/3, limit-len(words)))]
	return append(words[:min(len(words), limit-len(edits))], edits...)
}

// Causes lists at most limit of a test's causes, each with how often it went with failure.
func Causes(t *report.Test, limit int) []string {
	var causes []string
	for _, c := range TopCauses(t, limit) {
		causes = append(causes, fmt.Sprintf("%s %s/%s", Cause(c), Count(c.Failed), Count(c.Cases)))
	}
	return causes
}

// CauseCounts says what the counts of a test's causes are.
func CauseCounts(t *report.Test) string {
	if t.CausesFrom > 0 {
		return "failed/cases in a sample of " + Count(t.CausesFrom)
	}
	return "failed/cases"
}

// Slice names a slice.
func Slice(s report.Slice) string {
	return Clip(s.Column, MaxName/2) + " = " + cmp.Or(Clip(s.Value, MaxName/2), "(empty)")
}

// Weak reports whether a slice's whole interval lies under its test's pass rate.
func Weak(t *report.Test, s report.Slice) bool {
	return t.PassRate != nil && s.Interval != nil && s.Interval[1] < *t.PassRate
}

// WorstSlices returns at most limit of a test's slices: the weak first, then by rising pass rate.
func WorstSlices(t *report.Test, limit int) []report.Slice {
	rank := func(s report.Slice) float64 {
		switch {
		case s.PassRate == nil:
			return 2
		case Weak(t, s):
			return *s.PassRate - 1
		}
		return *s.PassRate
	}
	sorted := slices.Clone(t.Slices)
	slices.SortStableFunc(sorted, func(a, b report.Slice) int { return cmp.Compare(rank(a), rank(b)) })
	return sorted[:min(limit, len(sorted))]
}

// Slices lists at most limit of a test's slices, the worst first, and then how many more there are.
func Slices(t *report.Test, limit int) []string {
	var list []string
	compares := ComparesGroups(t)
	if compares {
		limit = max(limit, maxGroups)
	}
	worst := WorstSlices(t, limit)
	for i, s := range worst {
		text := Slice(s) + " " + cmp.Or(Rate(s.Counts), "no cases")
		if i > 0 && worst[i-1].Column == s.Column {
			text = strings.TrimPrefix(text, Clip(s.Column, MaxName/2)+" = ")
		}
		if s.Cases > 0 {
			text += " of " + Count(s.Cases)
		}
		if s.Cases > 0 && compares {
			text += " [" + Interval(s.Counts) + "]"
		}
		if Weak(t, s) {
			text += " (weak)"
		}
		list = append(list, text)
	}
	if more := len(t.Slices) - len(list); more > 0 {
		list = append(list, Count(more)+" more")
	}
	return list
}

// PlainTest lays out what is known of a test's failures, as the lines of a unified diff.
func PlainTest(t *report.Test, data report.Data, samples, width int) []string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, "# "+label+text)
		}
	}
	add("", Finding(t))
	add("what breaks it ("+CauseCounts(t)+"): ", Join(Causes(t, 5)...))
	add("pass rate by slice: ", strings.Join(Slices(t, 5), ", "))
	add("holds against ", holdings(t))
	add("shrunk ", Shrunk(t))
	for _, c := range Telling(t.Samples, samples) {
		lines = append(append(lines, ""), PlainCase(&c, data, width)...)
	}
	return lines
}
