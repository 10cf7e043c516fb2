package show

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

const maxWarnings = 20

// Status is a verdict as a reader needs it.
type Status string

// The statuses. Warn is a finding that leaves the exit code alone, Info a test that has no gate,
// and Open a test of a shard, which is judged only once the shards are merged.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
	Skip  Status = "skip"
	Warn  Status = "warn"
	Info  Status = "info"
	Open  Status = "open"
)

// Bad reports whether the status calls for a look.
func (s Status) Bad() bool { return s == Fail || s == Error || s == Warn }

// StatusOf returns a test's status.
func StatusOf(t *report.Test) Status {
	status := VerdictStatus(t.Verdict)
	switch {
	case status.Bad() && t.Severity == "warning":
		return Warn
	case status == Pass && t.Threshold == "true":
		return Info
	}
	return status
}

// VerdictStatus returns the status for a bare verdict. One that is not known counts as an error.
func VerdictStatus(v report.Verdict) Status {
	switch v {
	case report.Pass, report.Fail, report.Skip:
		return Status(v)
	case "":
		return Open
	}
	return Error
}

// Verdict returns a run's status and the word for it. A run that did not finish never shows as passed.
func Verdict(r *report.Report) (Status, string) {
	switch {
	case r.Partial != "":
		return Error, "Partial"
	case r.DryRun:
		return Open, "Dry run"
	case r.Shard != "":
		return Open, "Shard " + Name(r.Shard)
	}
	status := VerdictStatus(r.Verdict)
	return status, map[Status]string{Pass: "Passed", Fail: "Failed", Error: "Error", Skip: "Nothing ran", Open: "Not judged"}[status]
}

// Tally counts a run's tests by status.
func Tally(r *report.Report) string {
	if r.DryRun && r.Rows == 0 {
		return "the suite is sound, with " + Plural(len(r.Tests), "test")
	}
	if r.DryRun {
		return "the suite and its data are sound, with " + Plural(len(r.Tests), "test")
	}
	if r.Partial != "" {
		return Plural(len(r.Tests), "test") + " not judged"
	}
	counts := map[Status]int{}
	for i := range r.Tests {
		counts[StatusOf(&r.Tests[i])]++
	}
	return tally(counts, "test")
}

func tally(counts map[Status]int, noun string) string {
	words := map[Status]string{Error: "broke", Fail: "failed", Warn: "warned", Pass: "passed", Skip: "skipped", Info: "only reported", Open: "not judged"}
	var parts []string
	for _, status := range []Status{Error, Fail, Pass, Warn, Skip, Info, Open} {
		if n := counts[status]; n > 0 && parts == nil {
			parts = append(parts, Plural(n, noun)+" "+words[status])
		} else if n > 0 {
			parts = append(parts, Count(n)+" "+words[status])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no tests")
}

// Caveat says why a run's figures are not those of the whole data, if they are not.
func Caveat(r *report.Report) string {
	switch {
	case r.Partial != "":
		cause, _, _ := strings.Cut(r.Partial, "\n")
		return fmt.Sprintf("The run did not finish, and its figures cover only %s: %s", Plural(r.Rows, "row"), Message(cause))
	case r.Shard != "":
		return "This is one shard of a run. Give all the shards to jostle merge for the verdict."
	}
	return ""
}

// Warnings lists a run's warnings, and the rows of a speech task that got no answer.
func Warnings(r *report.Report) []string {
	var warnings []string
	if r.Details != nil && r.Details.Speech != nil && r.Details.Speech.Transactions.Failed > 0 {
		t := r.Details.Speech.Transactions
		warnings = append(warnings, fmt.Sprintf("%s of %s got no answer: %s failed at the server and %s here",
			Count(t.Failed), Plural(t.Count, "row"), Count(t.ServerFailed), Count(t.ToolFailed)))
	}
	for _, warning := range r.Warnings[:min(len(r.Warnings), maxWarnings)] {
		warnings = append(warnings, Message(warning))
	}
	if more := len(r.Warnings) - maxWarnings; more > 0 {
		warnings = append(warnings, "report.json has "+Plural(more, "more warning"))
	}
	return warnings
}

// Title names a run.
func Title(r *report.Report) string { return Name(cmp.Or(r.Suite, "jostle")) }

// Subject says what a run tested.
func Subject(r *report.Report) string {
	return Join(Name(r.Task), ModelName(r.Model), rowsOf(r), fmt.Sprintf("seed %d", r.Seed))
}

func rowsOf(r *report.Report) string {
	rows := Plural(r.Rows, "row")
	if files := r.Data.Files; len(files) == 1 && files[0] != "-" {
		rows += " of " + Name(filepath.Base(files[0]))
	}
	return rows
}

// Assumed names the columns and the encoding that the suite left to jostle, if it left any.
func Assumed(data report.Data) string {
	var choices []string
	for _, a := range data.Assumed {
		choices = append(choices, Name(a.Role)+" = "+Name(a.Value))
	}
	if choices == nil {
		return ""
	}
	return Message("assumed: " + strings.Join(choices, ", "))
}

// ModelName names a model, or its absence.
func ModelName(m *report.Model) string {
	if m == nil || m.Type == "" {
		return "recorded outputs"
	}
	return Name(cmp.Or(m.Name, m.Type))
}

// Cost says what a run took.
func Cost(r *report.Report) string {
	if r.DryRun {
		return forecast(r)
	}
	return Join(calls(r.Model, "model call"), calls(r.Judge, "judge call"), helperCalls(r, " · "), spending(r), Duration(r.Seconds))
}

func forecast(r *report.Report) string {
	text := "a run would make " + cmp.Or(calls(r.Model, "model call"), "no model call")
	if judged := calls(r.Judge, "judge call"); judged != "" {
		text += " and " + judged
	}
	if helped := helperCalls(r, " and "); helped != "" {
		text += " and " + helped
	}
	if r.Model != nil && r.Model.ShrinkCalls > 0 {
		text += "; shrinking can add up to " + Plural(r.Model.ShrinkCalls, "model call")
	}
	if r.Judge != nil && r.Judge.ShrinkCalls > 0 {
		text += " and " + Plural(r.Judge.ShrinkCalls, "judge call")
	}
	return text
}

func calls(m *report.Model, noun string) string {
	switch {
	case m == nil || m.Calls+m.Cached == 0:
		return ""
	case m.AtMost:
		return "up to " + Plural(m.Calls, noun)
	case m.Cached > 0:
		return Plural(m.Calls, noun) + ", " + Count(m.Cached) + " cached"
	}
	return Plural(m.Calls, noun)
}

// Duration writes a run's time.
func Duration(seconds float64) string {
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", 1000*seconds)
	case seconds < 120:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return fmt.Sprintf("%.0f min", seconds/60)
}

// Figure is a named number, written out.
type Figure struct{ Name, Value string }

// metricOrder puts the figures that people quote first. The rest follow by name.
var metricOrder = []string{
	"accuracy", "tool_call_accuracy", "wer", "cer", "intent_accuracy", "slot_f1", "slot_error_rate", "f1", "precision", "recall",
	"micro_f1", "micro_precision", "micro_recall", "macro_f1",
	"pearson", "spearman", "token_f1", "exact_match", "rouge1", "rouge2", "rougeL", "substitutions", "deletions", "insertions",
}

func compareMetrics(a, b string) int {
	rank := func(name string) uint { return uint(slices.Index(metricOrder, name)) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// MetricNames returns the names of metrics, the best known first.
func MetricNames(m report.Metrics) []string { return slices.SortedFunc(maps.Keys(m), compareMetrics) }

// Notable returns the tests that a short view details: first those that failed or broke, at most
// maxBad of them, then the maxOther others with the lowest pass rates. left counts the bad ones omitted.
func Notable(r *report.Report, maxBad, maxOther int) (tests []*report.Test, left int) {
	var others []*report.Test
	for i := range r.Tests {
		switch t := &r.Tests[i]; {
		case !StatusOf(t).Bad() || r.Partial != "":
			if (len(t.Samples) > 0 || ComparesGroups(t)) && t.PassRate != nil {
				others = append(others, t)
			}
		case len(tests) < maxBad:
			tests = append(tests, t)
		default:
			left++
		}
	}
	slices.SortStableFunc(others, func(a, b *report.Test) int { return cmp.Compare(*a.PassRate, *b.PassRate) })
	// A sweep's levels fail alike, so its worst stands for all.
	sweeps := map[string]bool{}
	room := maxOther - len(tests)
	for _, t := range others {
		if room <= 0 || t.Sweep != nil && sweeps[t.Sweep.Name] {
			continue
		}
		if t.Sweep != nil {
			sweeps[t.Sweep.Name] = true
		}
		tests = append(tests, t)
		room--
	}
	return tests, left
}
