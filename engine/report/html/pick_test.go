package html

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/report"
)

func casesOf(cases []report.Case) iter.Seq2[report.Case, error] {
	return func(yield func(report.Case, error) bool) {
		for _, c := range cases {
			if !yield(c, nil) {
				return
			}
		}
	}
}

func listed(t *testing.T, r *report.Report, options Options, ls *links) caseList {
	t.Helper()
	list, err := newCaseList(r, options, ls)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestASmallSliceIsHeldWholeBesideALargeOne(t *testing.T) {
	r, options := failures(5000, func(c *report.Case) {
		if c.By = map[string]string{"kind": "common"}; c.Row > 4990 {
			c.By["kind"] = "rare"
		}
	})
	var ls links
	rare := ls.to(10, inTest("many"), inSlice(report.Slice{Column: "kind", Value: "rare"}))
	common := ls.to(4990, inTest("many"), inSlice(report.Slice{Column: "kind", Value: "common"}))
	if listed(t, r, options, &ls); rare.Held != 10 || common.Held != maxCases || !common.Short() {
		t.Errorf("the page holds %d rare cases and %d common ones", rare.Held, common.Held)
	}
}

func TestALargeQuotaGetsTheBytesThatSmallOnesDoNotNeed(t *testing.T) {
	among := []*quota{{count: 500}}
	for range 40 {
		among = append(among, &quota{count: 5})
	}
	budget{maxCases, maxCaseText}.share(among)
	if large := among[0].room; large.cases != 500 || large.bytes < maxCaseText/3 {
		t.Errorf("got %+v", large)
	}
}

func TestEveryChangedCaseIsHeld(t *testing.T) {
	run := func(from, to int) (*report.Report, iter.Seq2[report.Case, error]) {
		var cases []report.Case
		for row := from; row < to; row++ {
			cases = append(cases, report.Case{Test: "t", Row: row, Verdict: report.Fail})
		}
		counts := report.Counts{Cases: 5000, Failed: len(cases), Passed: 5000 - len(cases)}
		return &report.Report{Rows: 5000, Tests: []report.Test{{Name: "t", Counts: counts}}}, casesOf(cases)
	}
	before, beforeCases := run(1, 3000)
	after, afterCases := run(31, 3057)
	var err error
	if after.Comparison, err = report.Compare(before, after, beforeCases, afterCases); err != nil {
		t.Fatal(err)
	}
	var ls links
	failing, mended := ls.to(57, newlyFailing()), ls.to(30, inTest("t"), fixed())
	if listed(t, after, Options{Cases: afterCases}, &ls); failing.Held != 57 || mended.Held != 30 {
		t.Errorf("the page holds %d newly failing cases and %d fixed ones", failing.Held, mended.Held)
	}
}

func TestAFixedCaseIsRedactedAsTheLaterRunIs(t *testing.T) {
	before, options := failures(2, func(c *report.Case) { c.Input = "a secret" })
	after := &report.Report{Tests: []report.Test{{Name: "many", Counts: report.Counts{Cases: 2, Failed: 1, Passed: 1}}}}
	afterCases := casesOf([]report.Case{{Test: "many", Row: 1, Verdict: report.Fail, Redacted: true}})
	var err error
	if after.Comparison, err = report.Compare(before, after, options.Cases, afterCases); err != nil {
		t.Fatal(err)
	}
	if page := drawn(t, after, Options{Cases: afterCases}); strings.Contains(page, "a secret") || !strings.Contains(page, `class="case fixed"`) {
		t.Error("the page has the baseline's text, or lacks the fixed case")
	}
}

func TestTheWorstUtteranceIsHeldOnce(t *testing.T) {
	r, options := failures(5000, func(c *report.Case) {
		c.Speech = &report.Speech{Words: &report.WordCounts{Deletions: 1 + 9*(c.Row/5000)}}
	})
	r.Rows, r.Details = 5000, &report.Details{Speech: &report.SpeechDetails{}}
	options.Rows = func(yield func(report.Case, error) bool) {
		for c := range options.Cases {
			if c.Test = ""; !yield(c, nil) {
				return
			}
		}
	}
	worst := slices.DeleteFunc(listed(t, r, options, &links{}).Cases, func(v *caseView) bool { return v.Speech.Errors < 10 })
	if len(worst) != 2 || worst[0].Repeat || !worst[1].Repeat {
		t.Errorf("want it as a case, and as a row that repeats the case: %+v", worst)
	}
}

func TestCausesOfDamagedEditsDoNotPanic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.IntRange(-1, 8)
		c := report.Case{Original: &report.Side{Input: rapid.StringN(0, 8, -1).Draw(t, "text")}}
		for range 3 {
			c.Edits = append(c.Edits, report.Edit{Column: number.Draw(t, "column") / 4, Start: number.Draw(t, "start"), End: number.Draw(t, "end"), Text: "é"})
		}
		for _, f := range causeFacets(&c) {
			if f.key == "edit" && !strings.Contains(f.value, "é") {
				t.Fatalf("%q lacks what the edit put in", f.value)
			}
		}
	})
}
