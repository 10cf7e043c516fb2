package report

// Comparison sets a run beside an earlier one.
type Comparison struct {
	Before Run `json:"before"`
	After  Run `json:"after"`
	// Notes say what keeps the runs from being compared case by case, such as other data or seeds.
	Notes []string `json:"notes,omitempty"`
	// Metrics are those of the unperturbed rows.
	Metrics []MetricChange `json:"metrics,omitempty"`
	// Lost names the main metrics that the earlier run has and the later one, on the same rows, lacks.
	Lost  []string     `json:"lost,omitempty"`
	Tests []TestChange `json:"tests"`
}

// Run names one side of a comparison.
type Run struct {
	// Name is for the caller to set, usually to the run's folder.
	Name    string  `json:"name,omitempty"`
	Model   *Model  `json:"model,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	Rows    int     `json:"rows"`
	Seed    int64   `json:"seed"`
}

// MetricChange is a metric that both runs have.
type MetricChange struct {
	Name   string  `json:"name"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Change is set, where the runs have the same rows, for the task's main metrics and those that a
	// threshold names. It is Unpaired where a run did not store what the test needs.
	Change Change `json:"change,omitempty"`
	// PValue is from a two-sided sign-flip test on the change in each block of rows.
	PValue *float64 `json:"p_value,omitempty"`
}

// Change is what became of a test.
type Change string

// The changes. Worse and Better need a paired test with p below 0.05, of the cases or of a
// metric, and Worse comes first. Without that, cases or metrics that changed make a test Unclear.
// Unpaired means that the runs' cases could not be matched.
const (
	Worse    Change = "worse"
	Better   Change = "better"
	Unclear  Change = "unclear"
	Same     Change = "same"
	Unpaired Change = "unpaired"
	Added    Change = "added"
	Removed  Change = "removed"
)

// TestChange compares the tests of one name.
type TestChange struct {
	Name   string `json:"name"`
	Change Change `json:"change"`
	// Note says why some or all cases were not paired.
	Note string `json:"note,omitempty"`
	// Before is absent for an added test, and After for a removed one.
	Before *Outcome `json:"before,omitempty"`
	After  *Outcome `json:"after,omitempty"`
	// These count only cases that both runs are known to have judged.
	NewlyFailing int `json:"newly_failing"`
	Fixed        int `json:"fixed"`
	StillFailing int `json:"still_failing"`
	// PValue is from a two-sided sign-flip test on each row's change in failures. With one case
	// to a row, that is McNemar's exact test.
	PValue  *float64       `json:"p_value,omitempty"`
	Metrics []MetricChange `json:"metrics,omitempty"`
	// The first few such cases, each from the run in which it failed.
	NewlyFailingSamples []Case `json:"newly_failing_samples,omitempty"`
	FixedSamples        []Case `json:"fixed_samples,omitempty"`

	// newlyFailing and fixed have more of them, which are not stored.
	newlyFailing, fixed []Case
}

// Cases returns the newly failing and the fixed cases, each from the run in which it failed: up to 2,000
// of each kind from Compare, and only the samples from a report that was read back.
func (t *TestChange) Cases() (newlyFailing, fixed []Case) {
	if t.newlyFailing == nil && t.fixed == nil {
		return t.NewlyFailingSamples, t.FixedSamples
	}
	return t.newlyFailing, t.fixed
}

// Outcome is a test's result in one of two runs.
type Outcome struct {
	Verdict Verdict `json:"verdict,omitempty"`
	Counts
}

// Regressed reports whether a test or a metric got worse, or is gone, or cannot be shown not to have got worse.
func (c *Comparison) Regressed() bool {
	for _, t := range c.Tests {
		if t.Change == Worse || t.Change == Unpaired || t.Change == Removed || regressed(t.Metrics) {
			return true
		}
	}
	return len(c.Lost) > 0 || regressed(c.Metrics)
}
