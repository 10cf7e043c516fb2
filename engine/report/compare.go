package report

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
)

// significance is the p-value below which a difference is called real.
const significance = 0.05

// Compare sets two runs side by side. A case is known across runs by its test, row and variant, and
// is called fixed or newly failing only if both runs are known to have judged it. The cases may
// come in any order; beforeCases is ranged over twice.
func Compare(before, after *Report, beforeCases, afterCases iter.Seq2[Case, error]) (*Comparison, error) {
	privacy := newPrivacy(before, after)
	comparison := &Comparison{
		Before: runOf(before), After: runOf(after),
		Notes:   differences(before, after, privacy),
		Metrics: metricChanges(before.Metrics, after.Metrics),
		Tests:   []TestChange{},
	}
	pairings := map[string]*pairing{}
	earlier := map[string]*Test{}
	for i := range before.Tests {
		earlier[before.Tests[i].Name] = &before.Tests[i]
	}
	for i := range after.Tests {
		if t := &after.Tests[i]; earlier[t.Name] != nil {
			pairings[t.Name] = newPairing(before, after, earlier[t.Name], t, privacy)
		}
	}
	passes := []struct {
		cases   iter.Seq2[Case, error]
		visit   func(*pairing, *Case)
		isLater bool
	}{{beforeCases, (*pairing).remember, false}, {afterCases, (*pairing).match, true}, {beforeCases, (*pairing).findFixed, false}}
	for _, pass := range passes {
		for c, err := range pass.cases {
			if errors.Is(err, fs.ErrNotExist) {
				break // a report kept alone still has rates and metrics to compare
			}
			if err != nil {
				return nil, err
			}
			if pass.isLater {
				privacy.noteLater(&c)
			}
			if p := pairings[c.Test]; p != nil {
				pass.visit(p, &c)
			}
		}
	}
	if sameRows(before, after) {
		comparison.testMetrics(before, after, pairings)
	}
	for i := range after.Tests {
		t := &after.Tests[i]
		change := TestChange{Name: t.Name, Change: Added, After: outcomeOf(t)}
		if p := pairings[t.Name]; p != nil {
			p.checkRecords()
			change = p.result(comparison.Metrics)
		}
		comparison.Tests = append(comparison.Tests, change)
	}
	for i := range before.Tests {
		if t := &before.Tests[i]; pairings[t.Name] == nil {
			comparison.Tests = append(comparison.Tests, TestChange{Name: t.Name, Change: Removed, Before: outcomeOf(t)})
		}
	}
	return comparison, nil
}

// sameRows reports whether the runs' own metrics are about the same rows.
func sameRows(before, after *Report) bool {
	whole := before.Partial == "" && after.Partial == "" && before.Rows == after.Rows
	// Runs that stop early visit the rows in an order that the seed decides.
	sameOrder := before.Seed == after.Seed || !stoppedEarly(before) && !stoppedEarly(after)
	return whole && sameOrder && before.Task == after.Task && before.Shard == after.Shard && !otherData(before, after)
}

// testMetrics tests the metrics of the unperturbed rows.
func (c *Comparison) testMetrics(before, after *Report, pairings map[string]*pairing) {
	named, wordErrors := namedBy(after.Tests...), map[int]int{}
	for _, t := range after.Tests {
		if p := pairings[t.Name]; p != nil && p.basis == sameCases && !t.varies() {
			maps.Copy(wordErrors, p.wordErrors)
		}
	}
	testMetrics(c.Metrics, measuredRun(before), measuredRun(after), named, wordErrors)
	if c.Lost = lostMetrics(before.Metrics, after.Metrics, named); c.Lost != nil {
		c.Notes = append(c.Notes, "The later run has no value for "+strings.Join(c.Lost, " or ")+", which the earlier one has.")
	}
	for _, m := range c.Metrics {
		if m.Change == Unpaired {
			c.Notes = append(c.Notes, "The change in "+m.Name+" is not tested, since a run did not store it by blocks of rows: make that run again.")
		}
	}
}

func runOf(r *Report) Run { return Run{Model: r.Model, Verdict: r.Verdict, Rows: r.Rows, Seed: r.Seed} }

func outcomeOf(t *Test) *Outcome { return &Outcome{Verdict: t.Verdict, Counts: t.Counts} }

// otherData is false for a partial run, whose fingerprint covers only the rows that it reached.
func otherData(before, after *Report) bool {
	return before.Partial == "" && after.Partial == "" &&
		(before.Data.Fingerprint != after.Data.Fingerprint || before.Rows != after.Rows && !stoppedEarly(before) && !stoppedEarly(after))
}

const nameTheRows = "A policy with no input or id knows its rows by their outputs. If only those differ, " +
	"make both runs again with --set data.input=COLUMN or --set data.id=COLUMN."

// mayDifferInOutputsAlone reports whether both fingerprints may be of recorded outputs, for want of an input.
// One that is read only for a judge does not count.
func mayDifferInOutputsAlone(before, after *Report) bool {
	lacksInput := func(r *Report) bool { return r.Model == nil && (len(r.Data.Inputs) == 0 || r.Judge != nil) }
	return before.Rows == after.Rows && lacksInput(before) && lacksInput(after)
}

func otherJudge(before, after *Report) bool {
	a, b := before.Judge, after.Judge
	if a == nil || b == nil {
		return a != b
	}
	return a.Type != b.Type || a.Name != b.Name
}

func stoppedEarly(r *Report) bool {
	return slices.ContainsFunc(r.Tests, func(t Test) bool { return t.StoppedAt > 0 })
}

func differences(before, after *Report, privacy *privacy) []string {
	var notes []string
	if before.Task != after.Task {
		notes = append(notes, fmt.Sprintf("The runs have different tasks (%s and %s), so no cases are paired.", before.Task, after.Task))
	}
	if otherData(before, after) && before.Shard == after.Shard {
		notes = append(notes, fmt.Sprintf("The runs are on different data (%d and %d rows), so no cases are paired and a change may come from the data.", before.Rows, after.Rows))
		if mayDifferInOutputsAlone(before, after) {
			notes = append(notes, nameTheRows)
		}
	}
	if before.Seed != after.Seed {
		notes = append(notes, fmt.Sprintf("The runs have different seeds (%d and %d), so perturbed cases are not paired and a change may be chance.", before.Seed, after.Seed))
	}
	if otherJudge(before, after) {
		notes = append(notes, "The runs have different judges, so a change may come from the judge.")
	}
	if before.Shard != after.Shard {
		notes = append(notes, fmt.Sprintf("The runs are different shards (%s and %s): merge the shards of each run first.", cmp.Or(before.Shard, "whole"), cmp.Or(after.Shard, "whole")))
	}
	reasons := [...]string{privacy.quote(before.Partial), after.Partial}
	for i, r := range []*Report{before, after} {
		which := [...]string{"earlier", "later"}[i]
		if r.Partial != "" {
			notes = append(notes, fmt.Sprintf("The %s run is partial (%s), so only cases that both runs recorded are paired.", which, reasons[i]))
		} else if stoppedEarly(r) {
			notes = append(notes, fmt.Sprintf("The %s run stopped tests early, so of those only cases that both runs recorded are paired.", which))
		}
	}
	return notes
}
