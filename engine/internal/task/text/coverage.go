package text

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// A metric that can only leave a row out, and not count it as wrong, is undefined once it leaves out more
// than one row in so many. Else a model could pass by answering only the rows that it is sure of.
const (
	rowsPerLeftOut = 20
	// Precision is meant for a model that may abstain, so it is undefined only if most rows are left out.
	rowsPerAbstention = 2
)

// coverage is how many of the rows that a metric is about it had to leave out.
type coverage struct{ leftOut, rows, per int }

func covering(leftOut, rows int) coverage { return coverage{leftOut, rows, rowsPerLeftOut} }

func abstaining(blank, rows int) coverage { return coverage{blank, rows, rowsPerAbstention} }

func (c coverage) enough() bool { return c.leftOut*c.per <= c.rows }

// warn adds a warning if rows were left out of the metrics for want of something.
func (c coverage) warn(warnings []string, lacking, metrics string) []string {
	if c.leftOut == 0 {
		return warnings
	}
	facts := fmt.Sprintf("%d of %d rows have no %s", c.leftOut, c.rows, lacking)
	if c.enough() {
		return append(warnings, fmt.Sprintf("%s, and are left out of %s", facts, metrics))
	}
	return append(warnings, fmt.Sprintf("%s, which leaves %s undefined, since at most 1 in %d may be left out; to measure the others alone, pick them with where", facts, metrics, c.per))
}

// Overlooked is the rows that some metrics had to leave out, for want of what is Lacking.
type Overlooked struct {
	LeftOut, Rows int
	// MayAbstain allows for a model that leaves rows unanswered on purpose.
	MayAbstain bool
	Lacking    string
	Metrics    []string
}

func (o Overlooked) coverage() coverage {
	if o.MayAbstain {
		return abstaining(o.LeftOut, o.Rows)
	}
	return covering(o.LeftOut, o.Rows)
}

// Undefine deletes the metrics if they left out too many rows.
func (o Overlooked) Undefine(metrics report.Metrics) {
	if o.coverage().enough() {
		return
	}
	for _, name := range o.Metrics {
		delete(metrics, name)
	}
}

// Warn adds a warning if they left out any.
func (o Overlooked) Warn(warnings []string) []string {
	return o.coverage().warn(warnings, o.Lacking, strings.Join(o.Metrics, ", "))
}
