package suite

import (
	"slices"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/operator"
	"github.com/jostle/jostle/rules/internal/pattern"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// Test is one compiled [[test]], or one level of a sweep.
type Test struct {
	Name  string
	Place string
	// Skip, if set, is why the test does not run.
	Skip string
	// Warning says that the test never changes the exit code.
	Warning bool
	Redact  bool
	// Action is what a violation does in production: block, mask or log.
	Action string
	// Given has, by key, what the suite says for where, protect, turns, operator, value, column, assert and compare.
	Given map[string]any

	Steps []Step
	// Prob is nil where each step's default holds.
	Prob     *float64
	Count    int
	MaxEdits int
	// Search, if set, is the most calls for a row in looking for the fewest edits that fail. Count is then the number of draws.
	Search int
	// Inputs names the input columns that change; empty means all.
	Inputs []string
	Sweep  *Sweep
	// Repeat is how often the unchanged input is asked again. Such a test has no Steps.
	Repeat int

	// Threshold is the gate as an expression, also where the suite gave min_pass_rate or nothing.
	Threshold string
	// MinPassRate is set where the gate is that and nothing else; with no gate given it is 1.
	MinPassRate  *float64
	MinCases     int
	MaxErrorRate float64
	// Aggregates are the totals of numbers that the threshold uses.
	Aggregates []Aggregate
	// Gaps are the figures whose gap between slices the threshold uses.
	Gaps []string
	// By lists the columns to break the results down by, as indexes into Suite.Columns.
	By []int

	where, assert, compare, gate *expression.Program
	// numbers has a program for each of Aggregates.
	numbers []*expression.Program
	rule    *operator.Rule
	// ruleColumn is the index in Case.Row of what the rule reads, or -1 for the output.
	ruleColumn int
	protect    []*pattern.Pattern
	message    string
	examples   []example
	names      *names
	sealedAnatomy
}

// WhereSeesAnswer reports whether it takes the model to tell which rows the test picks.
func (t *Test) WhereSeesAnswer() bool { return slices.ContainsFunc(answerNames(), t.WhereSees) }

// Step is one perturbation of a chain.
type Step struct {
	Perturbation sdk.Perturbation
	Params       sdk.Params
	// Swept names the parameter that a sweep varies, which stays out of the seed so that levels nest.
	Swept string
}

// Sweep places a test on a curve.
type Sweep struct {
	// Name is the test's name without its level, and Key is prob, max_edits or a parameter.
	Name, Key string
	Value     float64
}

// Aggregate is a total of one number over a test's cases, such as p95(latency_ms).
type Aggregate struct {
	// Source is the call as the threshold has it.
	Source string
	// Kind is mean, sum, min, max or percentile, for which Percent is from 0 to 100.
	Kind    string
	Percent float64
}

// Case is what an expression on one case sees.
type Case struct {
	Side
	// Original is set under perturb and repeat.
	Original *Side
	Expected any
	// Row starts with the values of Suite.Columns. A missing one is nil.
	Row []any
	// OriginalRow is Row before it was perturbed. Nil means that Row is unchanged.
	OriginalRow []any
	// Edits counts the sites that changed.
	Edits int

	// doubt, if set, breaks every test: the row can be read in two ways.
	doubt error
	// output is the output as the row has it, before the task has read it.
	output any
}

// Output returns the output as the row of CaseOf has it, before the task has read it.
func (c *Case) Output() any { return c.output }

// Side is an input with the answer to it.
type Side struct {
	// Inputs are seen as input: a string if there is one, else a list.
	Inputs []string
	// Lists are seen as messages, passages and options. It may be nil.
	Lists *record.Lists
	// Answer gives output, scores, entities, slots, latency_ms and finish_reason. A zero Latency
	// means that it is unknown. Never nil.
	Answer *sdk.Answer
	// Score, Transcript and Intent are nil where the task has none.
	Score, Transcript, Intent any
	// Choice is the text of the option that the answer names, or nil.
	Choice any
}

// Totals is what a threshold sees. A metric that is undefined is absent from its map, and an
// undefined aggregate is NaN.
type Totals struct {
	Passed, Failed, Errors, Unchanged int
	// Rows counts the rows that the test picked.
	Rows, DuplicateRows, NullRows int
	Metrics, Original             map[string]float64
	// Baseline is nil without a baseline run. It also has pass_rate, fail_rate and the counts.
	Baseline   map[string]float64
	Aggregates []float64
	// Gaps has the widest distance between two slices, for each figure in the test's Gaps.
	Gaps map[string]float64
}
