package report_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

type run struct {
	report *report.Report
	cases  []report.Case
}

// runOf makes a run of one test from a word for each row, with a letter for each variant: p, f or e.
func runOf(rows string, allCases bool) run {
	test := report.Test{Name: "typo", Perturb: []string{"add_typo"}}
	var cases []report.Case
	for i, row := range strings.Fields(rows) {
		for variant, letter := range row {
			verdict := map[rune]report.Verdict{'p': report.Pass, 'f': report.Fail, 'e': report.Error}[letter]
			if verdict != report.Pass || allCases {
				cases = append(cases, report.Case{Test: "typo", Row: i + 1, Variant: variant, Verdict: verdict, Input: "text"})
			}
		}
	}
	test.Passed, test.Failed, test.Errors = strings.Count(rows, "p"), strings.Count(rows, "f"), strings.Count(rows, "e")
	test.Cases = test.Passed + test.Failed
	return run{&report.Report{Rows: len(strings.Fields(rows)), AllCases: allCases, Tests: []report.Test{test}}, cases}
}

func compare(t *testing.T, before, after run) *report.Comparison {
	t.Helper()
	c, err := report.Compare(before.report, after.report, sequence(before.cases...), sequence(after.cases...))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCompareCountsAndTests(t *testing.T) {
	times := strings.Repeat
	for _, c := range []struct {
		name, before, after   string
		failing, fixed, still int
		p                     float64
		change                report.Change
	}{
		{"nothing changed", "p f p", "p f p", 0, 0, 1, 1, report.Same},
		{"a trade", "p f f", "f p f", 1, 1, 1, 1, report.Unclear},
		{"six rows are the fewest that tell", times("p ", 6), times("f ", 6), 6, 0, 0, 2.0 / 64, report.Worse},
		{"six variants of one row do not", "pppppp", "ffffff", 6, 0, 0, 1, report.Unclear},
		// scipy.stats.binomtest(5, 20).pvalue and binomtest(2900, 6000).pvalue
		{"McNemar", times("f ", 15) + times("p ", 5), times("p ", 15) + times("f ", 5), 5, 15, 0, 0.041389465, report.Better},
		{"many rows", times("p ", 3100) + times("f ", 2900), times("f ", 3100) + times("p ", 2900), 3100, 2900, 0, 0.010191, report.Worse},
		// Of the eight signings of 3, 2 and 1, four reach 4 or more.
		{"rows of different weight", "ppp pp f", "fff ff p", 5, 1, 0, 0.5, report.Unclear},
		{"a broken case is neither fixed nor new", "f e e p", "e f p p", 0, 0, 0, 1, report.Same},
	} {
		for _, all := range [][2]bool{{false, false}, {true, true}, {false, true}, {true, false}} {
			got := compare(t, runOf(c.before, all[0]), runOf(c.after, all[1])).Tests[0]
			if got.NewlyFailing != c.failing || got.Fixed != c.fixed || got.StillFailing != c.still || got.Change != c.change ||
				math.Abs(*got.PValue-c.p) > 1e-5 || len(got.FixedSamples) != min(c.fixed, 10) || len(got.NewlyFailingSamples) != min(c.failing, 10) {
				t.Errorf("%s, all cases %v: %d new, %d fixed, %d still, p %v, %s", c.name, all, got.NewlyFailing, got.Fixed, got.StillFailing, *got.PValue, got.Change)
			}
		}
	}
}

func TestCompareNeverCallsAnUnvisitedCaseFixed(t *testing.T) {
	for said, alter := range map[string]func(*run){
		"different data":    func(r *run) { r.report.Data.Fingerprint = "other" },
		"different seeds":   func(r *run) { r.report.Seed = 1 },
		"different tasks":   func(r *run) { r.report.Task = "ner" },
		"different shards":  func(r *run) { r.report.Shard = "0/2" },
		"partial":           func(r *run) { r.report.Partial = "interrupted" },
		"stopped early":     func(r *run) { r.report.Tests[0].StoppedAt = 2 },
		"was changed":       func(r *run) { r.report.Tests[0].Prob = new(0.5) },
		"different cases":   func(r *run) { r.report.Tests[0].Cases-- },
		"different inputs":  func(r *run) { r.cases[0].Input = "other" },
		"1 of its 2 failed": func(r *run) { r.report.Tests[0].Failed++ },
		"they broke":        func(r *run) { *r = runOf("e e e", false) },
	} {
		whole, other := runOf("f f f", false), runOf("f p p", false)
		alter(&other)
		for _, c := range []*report.Comparison{compare(t, whole, other), compare(t, other, whole)} {
			if got := c.Tests[0]; got.Fixed+got.NewlyFailing > 0 || got.PValue != nil || got.Change != report.Unpaired || !strings.Contains(got.Note, said) {
				t.Errorf("%s: %+v", said, got)
			}
		}
	}
}

func TestComparePairsWhatAPartialRunRecorded(t *testing.T) {
	partial := runOf("p f", true)
	partial.report.Partial, partial.report.Data.Fingerprint = "interrupted", "of two rows"
	c := compare(t, runOf("f p f f", true), partial)
	if got := c.Tests[0]; got.Fixed != 1 || got.NewlyFailing != 1 || got.PValue == nil || len(c.Notes) != 1 {
		t.Errorf("%+v, notes %q", got, c.Notes)
	}
}

func TestCompareIgnoresTheSeedOfAnUnperturbedTest(t *testing.T) {
	before, after := runOf("f", false), runOf("p", false)
	before.report.Tests[0].Perturb, after.report.Tests[0].Perturb, after.report.Seed = nil, nil, 1
	if got := compare(t, before, after).Tests[0]; got.Fixed != 1 {
		t.Errorf("%+v", got)
	}
}

func TestCompareListsTestsAndMetrics(t *testing.T) {
	before, after := runOf("f", false), runOf("p", false)
	after.report.Tests[0].Name = "renamed"
	before.report.Metrics, after.report.Metrics = report.Metrics{"f1": 0.5, "ece": 0}, report.Metrics{"f1": 0.75, "aurc": 0}
	c := compare(t, before, after)
	if len(c.Tests) != 2 || c.Tests[0].Change != report.Added || c.Tests[1].Change != report.Removed ||
		len(c.Metrics) != 1 || c.Metrics[0] != (report.MetricChange{Name: "f1", Before: 0.5, After: 0.75, Change: report.Unpaired}) {
		t.Errorf("%+v", c)
	}
}

// Two equally good models whose five variants of a row stand or fall together. A test that took
// cases as its unit would call about 38% of these different.
func TestCompareRarelyCallsChanceReal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	model := func() run {
		var rows strings.Builder
		for range 100 {
			rows.WriteString([]string{"fffff ", "ppppp ", "ppppp "}[random.IntN(3)])
		}
		return runOf(rows.String(), false)
	}
	const trials = 1000
	alarms := 0
	for range trials {
		if change := compare(t, model(), model()).Tests[0].Change; change == report.Worse || change == report.Better {
			alarms++
		}
	}
	t.Logf("%d of %d", alarms, trials)
	if alarms > trials*5/100 || alarms < trials/100 {
		t.Errorf("%d of %d equal pairs were called different", alarms, trials)
	}
}

// The first release stored no blocks and no definitions.
func TestMetricsOfTheFirstReleaseAreStillTested(t *testing.T) {
	for _, c := range []struct {
		metric        string
		before, after float64
		want          report.Change
		regressed     bool
	}{
		{"accuracy", 0.84, 0.53, report.Worse, true},
		{"accuracy", 0.53, 0.84, report.Better, false},
		{"accuracy", 0.84, 0.82, report.Unclear, false},
		{"token_f1", 0.9, 0.6, report.Worse, true},
		{"pearson", 0.9, 0.4, report.Unpaired, true},
		{"pearson", 0.4, 0.9, report.Unpaired, false},
	} {
		before, after := runOf(strings.Repeat("p ", 200), false), runOf(strings.Repeat("p ", 200), false)
		before.report.Metrics, after.report.Metrics = report.Metrics{c.metric: c.before}, report.Metrics{c.metric: c.after}
		after.report.Tests[0].Definition = map[string]string{"params": "1"}
		if got := compare(t, before, after); got.Metrics[0].Change != c.want || got.Regressed() != c.regressed || got.Tests[0].Change != report.Same {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestCasesThatNewlyBreakAreNotTheSame(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		verdict             report.Verdict
		want                report.Change
	}{
		{"more than the test allows", "p p p", "p p e", report.Error, report.Unpaired},
		{"most, though allowed", "p p p", "p e e", report.Pass, report.Unpaired},
		{"a few that are allowed", "p p p", "p p e", report.Pass, report.Same},
		{"those that broke before", "p e e", "p e e", report.Error, report.Same},
		{"mended", "p e e", "p p p", report.Pass, report.Same},
		{"the rest are better", "f f f f f f p", "p p p p p p e", report.Error, report.Unpaired},
		{"the rest are worse", "p p p p p p p", "f f f f f f e", report.Error, report.Worse},
	} {
		for _, all := range []bool{false, true} {
			after := runOf(c.after, all)
			after.report.Tests[0].Verdict = c.verdict
			if got := compare(t, runOf(c.before, all), after); got.Tests[0].Change != c.want || got.Regressed() != (c.want != report.Same) {
				t.Errorf("%s: %+v", c.name, got.Tests[0])
			}
		}
	}
}

func TestAPolicyKnownByItsOutputsIsToldTheCure(t *testing.T) {
	for _, inputs := range [][]string{nil, {"prompt"}} {
		before, after := runOf("f f", false), runOf("p p", false)
		before.report.Data, after.report.Data = report.Data{Fingerprint: "a", Inputs: inputs}, report.Data{Fingerprint: "b", Inputs: inputs}
		if notes := strings.Join(compare(t, before, after).Notes, " "); strings.Contains(notes, "data.input=") != (inputs == nil) {
			t.Errorf("inputs %q: %s", inputs, notes)
		}
	}
}
