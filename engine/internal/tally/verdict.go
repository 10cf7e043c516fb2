package tally

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// fewCases is the number of perturbed cases under which a verdict gets a warning.
const fewCases = 10

// Judging is what, beside the totals, decides the verdicts.
type Judging struct {
	Strict   bool
	Baseline *report.Report
}

// Fill writes the totals and, unless the report is a shard's, the verdicts into a report.
func (t *Tally) Fill(r *report.Report, plans []Plan, judging Judging) {
	r.Rows, r.Data.Fingerprint = t.Rows, fmt.Sprintf("%016x", t.Fingerprint)
	r.Metrics, r.Details = t.Metrics.totals().Metrics(), t.Metrics.totals().Details()
	if r.Metrics == nil {
		r.Metrics = report.Metrics{}
	}
	r.Blocks = t.Metrics.blocks(r.Metrics, t.Rows, usedByAny(plans))
	r.Tests = make([]report.Test, len(plans))
	ran := false
	for i := range plans {
		plan, test, result := &plans[i], t.Tests[i], &r.Tests[i]
		*result = plan.Header
		totals := test.fill(result, plan, r)
		switch {
		case r.Shard != "":
			continue
		case plan.Skip != "":
			result.Verdict, result.Reason = report.Skip, plan.Skip
		case r.Partial != "":
			result.Verdict, result.Reason = report.Error, "the run did not finish"
		case plan.Gate.Uses("baseline") && unfit(judging.Baseline, plan) != "":
			result.Verdict, result.Reason = report.Error, "the threshold cannot be judged, since "+unfit(judging.Baseline, plan)+"; give --baseline a complete run"
		default:
			totals.Baseline = baseline(judging.Baseline, plan)
			result.Bounds = bounds(plan, totals)
			result.Verdict, result.Reason = test.verdict(plan, result, totals)
			if plan.Varies() && result.Cases > 0 && result.Cases < fewCases {
				r.Warnings = append(r.Warnings, fmt.Sprintf("%s: its verdict rests on fewer than %d cases (%d); add rows or raise count", result.Name, fewCases, result.Cases))
			}
		}
		ran = ran || result.Verdict != report.Skip
		if result.Verdict == report.Skip && judging.Strict {
			result.Verdict, result.Reason = report.Fail, "skipped, which --strict forbids: "+result.Reason
		}
	}
	if r.Shard == "" {
		r.Verdict, r.Warnings = overall(r, ran), append(r.Warnings, t.warnings(r)...)
	}
}

func overall(r *report.Report, ran bool) report.Verdict {
	has := func(verdict report.Verdict) bool {
		return slices.ContainsFunc(r.Tests, func(t report.Test) bool { return t.Verdict == verdict && t.Severity != "warning" })
	}
	switch {
	case r.Partial != "" || has(report.Error):
		return report.Error
	case !ran:
		return report.Skip
	case has(report.Fail):
		return report.Fail
	}
	return report.Pass
}

// fill writes a test's figures into its result, and returns them as a threshold sees them.
func (t *Test) fill(result *report.Test, plan *Plan, r *report.Report) suite.Totals {
	result.Counts, result.Samples, result.Shrunk = t.report(), t.Samples, t.shrunk()
	result.Overlap, result.Search = t.Overlap.report(), t.Searches.report(plan.Header.Search, result.Counts)
	if plan.Skip != "" {
		return suite.Totals{}
	}
	if t.Stop != nil {
		result.StoppedAt = t.Stop.Rows
	}
	var counted int
	if result.Causes, counted = t.Causes.report(); len(result.Causes) > 0 && counted < result.Cases {
		result.CausesFrom = counted
	}
	for i, column := range plan.By {
		warning := fmt.Sprintf("results are not shown by %s, which has more than %d values", column, MaxSlices)
		if t.Slices[i].TooMany && !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
		result.Slices = append(result.Slices, t.Slices[i].report(column)...)
	}
	totals := suite.Totals{
		Passed: t.Passed, Failed: t.Failed, Errors: t.Errors, Unchanged: t.Unchanged,
		Rows: t.Rows, NullRows: t.NullRows + t.Widths.short(), Metrics: r.Metrics, Original: r.Metrics,
	}
	if t.Metrics.wanted() {
		totals.Metrics, result.Details = t.Metrics.totals().Metrics(), t.Metrics.totals().Details()
		result.Blocks = t.Metrics.blocks(totals.Metrics, t.Rows, plan.Gate.Uses)
	}
	if t.Original.wanted() {
		totals.Original = t.Original.totals().Metrics()
	} else if !plan.Varies() {
		totals.Original = totals.Metrics
	}
	if plan.Measured {
		result.Metrics = totals.Metrics
	}
	if plan.Measured && plan.Varies() {
		result.Original = totals.Original
	}
	result.Totals = t.otherTotals(plan, &totals)
	totals.Gaps = gaps(plan, result)
	return totals
}

// otherTotals completes the numbers that a threshold sees, and returns those that it uses.
func (t *Test) otherTotals(plan *Plan, totals *suite.Totals) report.Metrics {
	shown := report.Metrics{}
	for i := range t.Numbers {
		value := t.Numbers[i].value()
		totals.Aggregates = append(totals.Aggregates, value)
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			shown[t.Numbers[i].aggregate.Source] = value
		}
	}
	if t.Distinct != nil {
		totals.DuplicateRows = t.Rows - len(t.Distinct)
	}
	for name, value := range map[string]int{"rows": t.Rows, "duplicate_rows": totals.DuplicateRows, "null_rows": totals.NullRows} {
		if plan.Gate.Uses(name) {
			shown[name] = float64(value)
		}
	}
	if len(shown) == 0 {
		return nil
	}
	return shown
}

func (t *Test) verdict(plan *Plan, result *report.Test, totals suite.Totals) (report.Verdict, string) {
	if tried := result.Cases + t.Errors; float64(t.Errors) > plan.MaxErrorRate*float64(tried)+1e-9 || t.Errors > 0 && result.Cases == 0 {
		first := slices.IndexFunc(t.Samples, func(c report.Case) bool { return c.Verdict == report.Error })
		reason := fmt.Sprintf("%d of %d cases broke", t.Errors, tried)
		if first >= 0 {
			reason += fmt.Sprintf("; row %d: %s", t.Samples[first].Row, t.Samples[first].Message)
		}
		return report.Error, reason
	}
	switch {
	case result.Cases < plan.MinCases:
		return report.Fail, fmt.Sprintf("min_cases is %d, and there were %d", plan.MinCases, result.Cases)
	case t.Rows == 0 && !wantsRows(plan, totals):
		return report.Skip, "where picked no row"
	case t.Rows > 0 && result.Cases == 0 && !judgedUnchanged(plan):
		return report.Skip, "nothing in the data changed"
	}
	pass, err := plan.Gate.Gate(totals)
	switch {
	case t.Stop != nil:
		pass = t.Stop.Pass
	case err != nil && totals.Baseline == nil && plan.Gate.Uses("baseline"):
		return report.Error, "the threshold needs an earlier run with a test of this name: give its folder with --baseline, or allow for none, as in (baseline.accuracy ?? 0)"
	case err != nil:
		return report.Error, err.Error()
	}
	if pass {
		return report.Pass, ""
	}
	return report.Fail, shortfall(plan, result, totals.Baseline) + gapEnds(plan, result)
}

// wantsRows reports whether a gate on the number of rows fails for want of any.
func wantsRows(plan *Plan, totals suite.Totals) bool {
	pass, err := plan.Gate.Gate(totals)
	return plan.Gate.Uses("rows") && err == nil && !pass
}

// judgedUnchanged reports whether a gate means something where a perturbation changed nothing: one on
// metrics alone does, and so does a report-only level of a curve.
func judgedUnchanged(plan *Plan) bool {
	if slices.ContainsFunc([]string{"pass_rate", "fail_rate", "cases", "passed", "failed", "errors"}, plan.Gate.Uses) {
		return false
	}
	return plan.Header.Threshold != "true" || plan.Header.Sweep != nil
}

// shortfall says, with the figures, why a gate did not hold.
func shortfall(plan *Plan, result *report.Test, baseline report.Metrics) string {
	if result.MinPassRate != nil && *result.MinPassRate == 1 {
		return fmt.Sprintf("%d of %d cases failed", result.Failed, result.Cases)
	}
	figures := counts(result)
	maps.Copy(figures, result.Metrics)
	maps.DeleteFunc(figures, func(name string, _ float64) bool { return !plan.Gate.Uses(name) })
	for prefix, others := range map[string]report.Metrics{"original.": result.Original, "baseline.": baseline} {
		for name, value := range others {
			if strings.Contains(result.Threshold, prefix+name) {
				figures[prefix+name] = value
			}
		}
	}
	maps.Copy(figures, result.Totals)
	var facts []string
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		facts = append(facts, fmt.Sprintf("%s is %s", name, figure(figures[name], result)))
	}
	return strings.TrimSuffix(result.Threshold+" does not hold: "+strings.Join(facts, ", "), ": ")
}

func counts(t *report.Test) map[string]float64 {
	figures := map[string]float64{
		"cases": float64(t.Cases), "passed": float64(t.Passed), "failed": float64(t.Failed),
		"errors": float64(t.Errors), "unchanged": float64(t.Unchanged),
	}
	if t.Cases > 0 {
		figures["pass_rate"], figures["fail_rate"] = float64(t.Passed)/float64(t.Cases), float64(t.Failed)/float64(t.Cases)
	}
	return figures
}

// unfit says why an earlier run's figures are not those of all its data, if they are not. Taken for
// missing, they would open a gate such as accuracy >= (baseline.accuracy ?? 0).
func unfit(earlier *report.Report, plan *Plan) string {
	if earlier == nil {
		return ""
	}
	// A new test gets the run's own metrics, in which rows that broke any unperturbed test count as wrong.
	sources := slices.DeleteFunc(slices.Clone(earlier.Tests), func(t report.Test) bool { return len(t.Perturb) > 0 })
	if i := slices.IndexFunc(earlier.Tests, func(t report.Test) bool { return t.Name == plan.Header.Name }); i >= 0 {
		sources = earlier.Tests[i : i+1]
	}
	broke := func(t report.Test) bool { return t.Verdict == report.Error && t.Errors > 0 }
	switch {
	case earlier.Partial != "":
		return "the baseline is a partial run"
	case earlier.Shard != "":
		return "the baseline is only shard " + earlier.Shard + " of a run"
	case earlier.DryRun:
		return "the baseline is a dry run"
	case slices.ContainsFunc(sources, broke):
		return "cases broke in the baseline"
	}
	return ""
}

// baseline returns the figures of the same test in an earlier run. A new test on all rows as they
// stand gets that run's own metrics.
func baseline(earlier *report.Report, plan *Plan) map[string]float64 {
	if earlier == nil {
		return nil
	}
	var figures map[string]float64
	if !plan.Varies() && !plan.Subset {
		figures = maps.Clone(earlier.Metrics)
	}
	for i := range earlier.Tests {
		if test := &earlier.Tests[i]; test.Name == plan.Header.Name {
			own := counts(test)
			maps.Copy(own, figures)
			maps.Copy(own, test.Metrics)
			maps.Copy(own, test.Totals)
			return own
		}
	}
	return figures
}
