// Package report holds the record of a run, report.json and cases.jsonl, and the views drawn from it.
// Offsets in it count code points.
package report

import "math"

// Version is the version of the stored formats.
const Version = 1

// Verdict is the outcome of a case, a test or a run.
type Verdict string

// The verdicts. Error means that something broke; a finding is Fail.
const (
	Pass  Verdict = "pass"
	Fail  Verdict = "fail"
	Error Verdict = "error"
	Skip  Verdict = "skip"
)

// Metrics maps a metric's name to its value. One that is undefined is absent.
type Metrics map[string]float64

// Blocks has a metric's value in each of some blocks of rows, for a paired test between two runs. The
// values are parted by spaces, with "-" for one that is undefined.
type Blocks map[string]string

// Report is the result of a run.
type Report struct {
	Version    int        `json:"version"`
	Suite      string     `json:"suite,omitempty"`
	Task       string     `json:"task"`
	Seed       int64      `json:"seed"`
	Provenance Provenance `json:"provenance,omitzero"`
	// Verdict is empty for a shard.
	Verdict Verdict `json:"verdict,omitempty"`
	// Partial, if set, is why the run did not finish.
	Partial string `json:"partial,omitempty"`
	// DryRun says that no model was asked. Model.Calls is then what a run would make.
	DryRun bool `json:"dry_run,omitempty"`
	// Shard is I/N for one shard of a run.
	Shard string `json:"shard,omitempty"`
	Rows  int    `json:"rows"`
	Data  Data   `json:"data"`
	// Metrics and Details are about the unperturbed rows.
	Metrics Metrics  `json:"metrics"`
	Details *Details `json:"details,omitempty"`
	Blocks  Blocks   `json:"blocks,omitempty"`
	Model   *Model   `json:"model,omitempty"`
	Judge   *Model   `json:"judge,omitempty"`
	// Helpers are the models of [models.NAME], by name.
	Helpers map[string]*Model `json:"models,omitempty"`
	Tests   []Test            `json:"tests"`
	// Masks names what the run hides by stars: the kinds of has_pii, and secret.
	Masks []string `json:"masks,omitempty"`
	// AllCases says that cases.jsonl holds passed cases too.
	AllCases   bool        `json:"all_cases,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`
	Seconds    float64     `json:"seconds"`
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Data says what was read.
type Data struct {
	Files []string `json:"files,omitempty"`
	// Inputs names the input columns.
	Inputs []string `json:"inputs,omitempty"`
	// Fingerprint is equal for runs on the same inputs and expected values in the same order.
	Fingerprint string `json:"fingerprint"`
	// Assumed lists what the suite did not say and jostle chose.
	Assumed []Assumption `json:"assumed,omitempty"`
	Reading Reading      `json:"reading,omitzero"`
}

// Reading has the keys of [data] that it takes to read the files again.
type Reading struct {
	Format     string   `json:"format,omitempty"`
	Columns    []string `json:"columns,omitempty"`
	Encoding   string   `json:"encoding,omitempty"`
	Delimiter  string   `json:"delimiter,omitempty"`
	Quoting    *bool    `json:"quoting,omitempty"`
	HeaderLine int      `json:"header_line,omitempty"`
	Sheet      string   `json:"sheet,omitempty"`
	ClassNames bool     `json:"class_names,omitempty"`
	Expected   string   `json:"expected,omitempty"`
	ExpectedAs string   `json:"expected_as,omitempty"`
	Messages   string   `json:"messages,omitempty"`
	Passages   string   `json:"passages,omitempty"`
	Options    []string `json:"options,omitempty"`
}

// Assumption is a choice made in reading the data.
type Assumption struct {
	// Role is what was chosen, such as input, output, expected or encoding.
	Role string `json:"role"`
	// Value is the name of the column or the encoding.
	Value string `json:"value"`
}

// Model says which model was asked, and how often.
type Model struct {
	Type string `json:"type"`
	Name string `json:"name,omitempty"`
	// Calls counts inputs sent, and Cached those that the cache answered.
	Calls  int `json:"calls"`
	Cached int `json:"cached"`
	// Usage and Cost are those of the calls, so an answer from the cache adds nothing. Unmetered counts
	// the answers that they leave out, because the model reported no tokens for them.
	Usage     *Usage   `json:"usage,omitempty"`
	Cost      *float64 `json:"cost,omitempty"`
	Unmetered int      `json:"unmetered,omitempty"`
	// In a dry run, AtMost says that Calls is an upper bound, and ShrinkCalls is the most that shrinking can add.
	AtMost      bool `json:"at_most,omitempty"`
	ShrinkCalls int  `json:"shrink_calls,omitempty"`
}

// Add counts the calls of another part of the same run. Either may be nil.
func (m *Model) Add(part *Model) {
	if m == nil || part == nil {
		return
	}
	m.Calls, m.Cached, m.Unmetered = m.Calls+part.Calls, m.Cached+part.Cached, m.Unmetered+part.Unmetered
	if part.Usage != nil {
		sum := *part.Usage
		if m.Usage != nil {
			sum.InputTokens, sum.OutputTokens = sum.InputTokens+m.Usage.InputTokens, sum.OutputTokens+m.Usage.OutputTokens
		}
		m.Usage = &sum
	}
	if part.Cost != nil {
		sum := *part.Cost
		if m.Cost != nil {
			// Rounded, so that the order of the parts does not show in the last digit.
			sum = math.Round((sum+*m.Cost)*1e12) / 1e12
		}
		m.Cost = &sum
	}
}

// Counts are the outcomes of a set of cases. Cases is Passed plus Failed.
type Counts struct {
	Cases     int `json:"cases"`
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Errors    int `json:"errors"`
	Unchanged int `json:"unchanged"`
	// PassRate and its 95% Interval are absent without cases.
	PassRate *float64    `json:"pass_rate,omitempty"`
	Interval *[2]float64 `json:"interval,omitempty"`
}

// Test is the result of one test, or of one level of a sweep.
type Test struct {
	Name    string   `json:"name"`
	Perturb []string `json:"perturb,omitempty"`
	Prob    *float64 `json:"prob,omitempty"`
	Sweep   *Sweep   `json:"sweep,omitempty"`
	// Definition has a hash of each further setting that decides the test's cases, such as params.
	Definition map[string]string `json:"definition,omitempty"`
	// Repeat is set for a noise floor, whose failed cases are the model disagreeing with itself.
	Repeat  int     `json:"repeat,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Severity is error or warning.
	Severity string `json:"severity"`
	// Redact says that the test keeps its rows' text out of reports.
	Redact bool `json:"redact,omitempty"`
	// Reason explains a verdict other than pass.
	Reason string `json:"reason,omitempty"`
	Counts
	// Threshold is the gate. A test that only reports has "true".
	Threshold   string   `json:"threshold,omitempty"`
	MinPassRate *float64 `json:"min_pass_rate,omitempty"`
	// Bounds has each comparison of a Threshold that is one, or several joined by and.
	Bounds []Bound `json:"bounds,omitempty"`
	// Metrics cover every picked row; Original has them for the same rows unperturbed.
	Metrics  Metrics `json:"metrics,omitempty"`
	Original Metrics `json:"original,omitempty"`
	// Totals has the other numbers that the threshold uses, such as p95(latency_ms).
	Totals  Metrics  `json:"totals,omitempty"`
	Details *Details `json:"details,omitempty"`
	// Blocks is absent where Metrics are the run's own.
	Blocks Blocks `json:"blocks,omitempty"`
	// StoppedAt is the number of rows after which an early stop settled the test.
	StoppedAt int     `json:"stopped_at,omitempty"`
	Causes    []Cause `json:"causes,omitempty"`
	// CausesFrom, if set, is the size of the sample of cases that Causes were counted on.
	CausesFrom int      `json:"causes_from,omitempty"`
	Slices     []Slice  `json:"slices,omitempty"`
	Shrunk     *Shrunk  `json:"shrunk,omitempty"`
	Overlap    *Overlap `json:"overlap,omitempty"`
	Search     *Search  `json:"search,omitempty"`
	// Samples are the first few failed or broken cases.
	Samples []Case `json:"samples,omitempty"`
}

// Bound is a figure against its limit, as in f1 >= original.f1 - 0.1.
type Bound struct {
	// Name and Against are the two sides as written, and Value and Limit what they came to.
	Name     string  `json:"name"`
	Value    float64 `json:"value"`
	Operator string  `json:"operator"`
	Against  string  `json:"against"`
	Limit    float64 `json:"limit"`
}

// Overlap sums up the cases that passed only because two texts share enough words, which a judge would have read.
type Overlap struct {
	Cases int `json:"cases"`
	// LeastAlike is the one with the lowest Likeness, which is from 0 to 1.
	LeastAlike *Case   `json:"least_alike,omitempty"`
	Likeness   float64 `json:"likeness"`
}

// Sweep places a test on a curve.
type Sweep struct {
	Name  string  `json:"name"`
	Key   string  `json:"key"`
	Value float64 `json:"value"`
}

// Cause is a word or an edit that goes with failure.
type Cause struct {
	// Kind is word, for any change to the word From, or edit, for the change of From to To.
	Kind string `json:"kind"`
	From string `json:"from"`
	To   string `json:"to,omitempty"`
	// Cases counts the cases that have it, and Failed those of them that failed.
	Cases  int `json:"cases"`
	Failed int `json:"failed"`
}

// SwappedIn is the Column of the slices that hold the results for each group that a test swapped in.
const SwappedIn = "swapped in"

// Slice is a test's result on the rows that have one value in a column.
type Slice struct {
	Column string `json:"column"`
	Value  string `json:"value"`
	Counts
	Metrics Metrics `json:"metrics,omitempty"`
}

// Shrunk sums up the cases that were shrunk.
type Shrunk struct {
	Cases        int     `json:"cases"`
	MedianBefore float64 `json:"median_before"`
	MedianAfter  float64 `json:"median_after"`
	// Unfinished counts cases that the call budget left short of minimal.
	Unfinished int `json:"unfinished,omitempty"`
}
