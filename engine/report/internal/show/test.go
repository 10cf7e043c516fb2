package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// Range writes an interval of a rate, or nothing for nil.
func Range(interval *[2]float64) string {
	if interval == nil {
		return ""
	}
	return strings.TrimSuffix(Percent(interval[0]), "%") + "–" + Percent(interval[1])
}

// Remarks are a test's Notes, after the number of its cases that broke.
func Remarks(t *report.Test) []string {
	if t.Errors > 0 {
		return append([]string{Plural(t.Errors, "case") + " broke"}, Notes(t)...)
	}
	return Notes(t)
}

// Notes lists what a test's counts do not tell: a skip's reason, a noise floor, an early stop.
func Notes(t *report.Test) []string {
	var remarks []string
	if t.Verdict == report.Skip {
		remarks = append(remarks, cmp.Or(Message(t.Reason), "no cases"))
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
	switch {
	case isShort(t) && *t.MinPassRate < 1:
		return failed + ", and " + percentage(*t.MinPassRate) + " must pass"
	case isShort(t):
		return failed
	case StatusOf(t).Bad() && t.Reason != "":
		return Account(t)
	case Readings(t)[0].Name != "":
		return Account(t) + "; " + failed
	}
	return failed
}

func isShort(t *report.Test) bool {
	return t.Verdict == report.Fail && t.PassRate != nil && t.MinPassRate != nil && *t.PassRate < *t.MinPassRate
}

// Account says how a test stands to its gate or, if something else decided its verdict, what that was.
func Account(t *report.Test) string {
	readings := Readings(t)
	figures, byGate := strings.CutPrefix(t.Reason, t.Threshold+" does not hold")
	switch explained := isShort(t) || byGate && readings[0].Missed; {
	case StatusOf(t).Bad() && t.Reason != "" && !explained:
		return Message(t.Reason)
	case readings[0].Figure == nil:
		return "no cases"
	}
	sentences := []string{readings[0].Sentence()}
	for _, reading := range readings[1:] {
		if reading.Missed {
			sentences = append(sentences, reading.Sentence())
		}
	}
	// After its figures, the reason names the groups that lie furthest apart.
	if _, ends, found := strings.Cut(figures, "; "); found && byGate && ComparesGroups(t) {
		sentences = append(sentences, ends)
	}
	return Message(strings.Join(sentences, "; "))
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
func Cause(c report.Cause) string { return strings.Join(CauseWords(c), " ") }

// CauseWords are the parts of that name, for a view that keeps each in its own direction of writing.
func CauseWords(c report.Cause) []string {
	const width = 30
	from, to := `"`+Clip(c.From, width)+`"`, `"`+Clip(c.To, width)+`"`
	switch {
	case c.Kind != "edit":
		return []string{from}
	case c.From == "":
		return []string{"adding", to}
	case c.To == "":
		return []string{"dropping", from}
	}
	return []string{from, "→", to}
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
	add(SliceFigure(t)+" by slice: ", strings.Join(Slices(t, 5), ", "))
	add("holds against ", holdings(t))
	add("shrunk ", Shrunk(t))
	for _, c := range Telling(t.Samples, samples) {
		lines = append(append(lines, ""), PlainCase(&c, data, width)...)
	}
	return lines
}
