// Package tally adds up a run and turns the totals into a report. Totals merge exactly, in any order,
// so neither the number of workers nor of shards can change a result.
package tally

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/stats"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// Plan is what must be known of a test to total it and judge the total. A shard stores it, so that a
// merge needs no suite.
type Plan struct {
	// Header has the fields of the result that the suite alone decides.
	Header       report.Test `json:"header"`
	Skip         string      `json:"skip,omitempty"`
	MinCases     int         `json:"min_cases,omitempty"`
	MaxErrorRate float64     `json:"max_error_rate,omitempty"`
	By           []string    `json:"by,omitempty"`
	// Measured says that the result shows the task's metrics, and Subset that the test may see
	// fewer rows than the run.
	Measured bool `json:"measured,omitempty"`
	Subset   bool `json:"subset,omitempty"`

	Gate *suite.Test `json:"-"`
}

// Varies reports whether the test's cases are other answers than those to the rows as they stand.
func (p *Plan) Varies() bool { return len(p.Header.Perturb) > 0 || p.Header.Repeat > 0 }

// Tally is the totals of some rows.
type Tally struct {
	Rows int `json:"rows"`
	// Fingerprint is the sum of a hash for each row.
	Fingerprint uint64  `json:"fingerprint,string"`
	Metrics     Metrics `json:"metrics"`
	Tests       []*Test `json:"tests"`
	// Sameness is of the unperturbed rows, in a run that has variants.
	Sameness Sameness `json:"sameness,omitzero"`
}

// New returns empty totals.
func New(scorer task.Scorer, plans []Plan) *Tally {
	metricsOf := func(uses func(string) bool, parts int) Metrics {
		return newMetrics(func() task.Totals { return scorer.NewTotals(uses) }, parts)
	}
	t := &Tally{Metrics: metricsOf(usedByAny(plans), blockCount)}
	for i := range plans {
		t.Tests = append(t.Tests, newTest(&plans[i], metricsOf))
	}
	return t
}

// usedByAny returns whether a threshold of the plans uses a metric.
func usedByAny(plans []Plan) func(string) bool {
	return func(metric string) bool {
		return slices.ContainsFunc(plans, func(plan Plan) bool { return plan.Gate != nil && plan.Gate.Uses(metric) })
	}
}

// Merge adds totals of the same plans, which may have been read from JSON.
func (t *Tally) Merge(other *Tally) error {
	t.Rows += other.Rows
	t.Fingerprint += other.Fingerprint
	t.Sameness.merge(other.Sameness)
	for i, test := range t.Tests {
		if err := test.merge(other.Tests[i]); err != nil {
			return err
		}
	}
	return t.Metrics.merge(other.Metrics)
}

// Counts are the outcomes of some cases.
type Counts struct {
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Errors    int `json:"errors"`
	Unchanged int `json:"unchanged"`
}

// Group totals the cases of some rows: all those of a test, or one slice of them.
type Group struct {
	Counts
	Rows     int            `json:"rows"`
	Clusters stats.Clusters `json:"clusters"`
	Metrics  Metrics        `json:"metrics"`
}

// AddRow counts the cases of one row.
func (g *Group) AddRow(row Counts) {
	g.Rows++
	g.Add(row)
	if cases := row.Passed + row.Failed; cases > 0 {
		g.Clusters.Add(cases, row.Passed)
	}
}

// Add adds other counts.
func (c *Counts) Add(other Counts) {
	c.Passed += other.Passed
	c.Failed += other.Failed
	c.Errors += other.Errors
	c.Unchanged += other.Unchanged
}

func (g *Group) merge(other *Group) error {
	g.Add(other.Counts)
	g.Rows += other.Rows
	g.Clusters.Merge(other.Clusters)
	return g.Metrics.merge(other.Metrics)
}

func (g *Group) report() report.Counts {
	counts := report.Counts{Cases: g.Passed + g.Failed, Passed: g.Passed, Failed: g.Failed, Errors: g.Errors, Unchanged: g.Unchanged}
	if counts.Cases > 0 {
		low, high := stats.Interval(g.Clusters)
		counts.PassRate, counts.Interval = new(float64(g.Passed)/float64(counts.Cases)), &[2]float64{low, high}
	}
	return counts
}
