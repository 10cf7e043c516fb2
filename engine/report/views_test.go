package report_test

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func mixedRun() *report.Report {
	return &report.Report{Version: 1, Task: "classification", Verdict: report.Error, Rows: 200, Data: report.Data{Files: []string{"a.csv", "b.csv"}}, Tests: []report.Test{
		{Name: "passes", Verdict: report.Pass, Counts: counts(90, 10), MinPassRate: new(0.7), StoppedAt: 100},
		{Name: "fails", Verdict: report.Fail, Counts: counts(50, 50), Reason: "too few passed", Samples: []report.Case{
			{Row: 9, Verdict: report.Fail, File: "b.csv", Line: 3},
		}},
		{Name: "breaks", Verdict: report.Error, Counts: report.Counts{Errors: 3}, Reason: "the model died"},
		{Name: "warns", Verdict: report.Fail, Severity: "warning", Counts: counts(1, 1)},
		{Name: "reports", Verdict: report.Pass, Threshold: "true", Metrics: report.Metrics{"cer": 0.1, "wer": 0.25}},
		{Name: "skips", Verdict: report.Skip, Reason: "nothing changed"},
		{Name: "repeats", Verdict: report.Pass, Repeat: 2, Threshold: "true", Counts: counts(97, 3)},
	}}
}

func TestEveryViewTellsWhatCountsDoNot(t *testing.T) {
	views := draw(t, mixedRun())
	for _, name := range []string{"text", "markdown", "junit", "html"} {
		wantAll(t, name, views[name], "stopped early after 100 rows", "too few passed", "the model died", "nothing changed",
			"disagrees with itself in 3.0%", "≥ 70%", "row 9 (b.csv:3)", "wer 0.250")
	}
}

func TestUnfinishedRunsNeverLookPassed(t *testing.T) {
	passing := []report.Test{{Name: "t", Verdict: report.Pass, Counts: counts(5, 0)}}
	for want, r := range map[string]*report.Report{
		"did not finish": {Verdict: report.Pass, Partial: "interrupted", Tests: passing},
		"one shard":      {Shard: "1/4", Tests: []report.Test{{Name: "t", Counts: counts(5, 0)}}},
	} {
		views := draw(t, r)
		for _, name := range []string{"text", "markdown", "junit", "html"} {
			wantAll(t, name, views[name], want)
			if view := views[name]; strings.Contains(view, "PASSED") || strings.Contains(view, "Passed:") {
				t.Errorf("%s shows a pass:\n%s", name, view)
			}
		}
	}
}

func TestJUnitCounts(t *testing.T) {
	skipped := &report.Report{Verdict: report.Skip, Tests: []report.Test{{Verdict: report.Skip}}}
	partial := &report.Report{Partial: "interrupted", Tests: []report.Test{{Verdict: report.Pass}}}
	for r, want := range map[*report.Report][4]int{mixedRun(): {7, 1, 1, 1}, skipped: {2, 0, 1, 1}, partial: {2, 0, 1, 0}} {
		var document struct {
			Suite struct {
				Tests    int `xml:"tests,attr"`
				Failures int `xml:"failures,attr"`
				Errors   int `xml:"errors,attr"`
				Skipped  int `xml:"skipped,attr"`
			} `xml:"testsuite"`
		}
		view := draw(t, r)["junit"]
		if err := xml.Unmarshal([]byte(view), &document); err != nil {
			t.Fatal(err)
		}
		s := document.Suite
		declared := [4]int{s.Tests, s.Failures, s.Errors, s.Skipped}
		found := [4]int{strings.Count(view, "<testcase "), strings.Count(view, "<failure "), strings.Count(view, "<error "), strings.Count(view, "<skipped ")}
		if declared != want || found != want {
			t.Errorf("declares %v and holds %v, want %v:\n%s", declared, found, want, view)
		}
	}
}

func TestMarkdownFitsACommentAndKeepsFailures(t *testing.T) {
	r := everyField(strings.Repeat("語`", 2000))
	r.Partial = ""
	for i := range 2000 {
		r.Tests = append(r.Tests, report.Test{Name: fmt.Sprint("passes ", i), Verdict: report.Pass, Counts: counts(1, 0)})
	}
	r.Tests = append(r.Tests, report.Test{Name: "the last", Verdict: report.Fail})
	for range 30 {
		r.Tests = append(r.Tests, r.Tests[0])
	}
	view := draw(t, r)["markdown"]
	wantAll(t, "markdown", view, "| `the last` |", "more tests", "left out for length")
	if len(view) > 60000 || strings.Count(view, "<details") != strings.Count(view, "</details>") {
		t.Errorf("%d bytes, or a section left open", len(view))
	}
}

// FuzzViews draws whatever a damaged report.json may hold.
func FuzzViews(f *testing.F) {
	for _, r := range []*report.Report{mixedRun(), everyField("x")} {
		f.Add([]byte(draw(f, r)["json"]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var r report.Report
		if json.Unmarshal(data, &r) == nil {
			xmlElements(t, draw(t, &r)["junit"])
		}
	})
}

func TestEveryViewTellsWhatTheVerdictRestsOn(t *testing.T) {
	passed := func(name string, cases int, likeness float64, output string) report.Test {
		least := &report.Case{Row: 7, Verdict: report.Pass, Input: "a question", Output: output, Expected: "the reference"}
		return report.Test{Name: name, Verdict: report.Pass, Counts: counts(40, 0), Overlap: &report.Overlap{Cases: cases, LeastAlike: least, Likeness: likeness}}
	}
	views := draw(t, &report.Report{
		Verdict: report.Pass, Tests: []report.Test{passed("near", 30, 0.9, "a near answer"), passed("far", 4, 0.61, "a far answer")},
		Data: report.Data{Assumed: []report.Assumption{{Role: "output", Value: "answer"}, {Role: "encoding", Value: "windows-1252"}}},
	})
	for _, name := range []string{"text", "markdown", "junit", "html"} {
		wantAll(t, name, strings.Join(strings.Fields(views[name]), " "), "assumed: output = answer, encoding = windows-1252",
			"34 cases passed on word overlap alone", "30 passed on overlap alone", "[judge]", "the least alike (0.61), in far", "a far answer")
	}
}

func TestEveryViewShowsAMetricAgainstItsGate(t *testing.T) {
	metrics := report.Metrics{"accuracy": 0.7996}
	views := draw(t, &report.Report{Verdict: report.Fail, Metrics: metrics, Tests: []report.Test{{
		Name: "right", Verdict: report.Fail, Counts: counts(1999, 501), Metrics: metrics,
		Threshold: "accuracy >= 0.8", Reason: "accuracy >= 0.8 does not hold: accuracy is 0.7996",
		Bounds: []report.Bound{{Name: "accuracy", Value: 0.7996, Operator: ">=", Against: "0.8", Limit: 0.8}},
	}}})
	for _, name := range []string{"text", "markdown", "junit", "html"} {
		wantAll(t, name, views[name], "accuracy is 0.7996 and must be ≥ 0.8: 0.0004 short")
		if _, body, _ := strings.Cut(views[name], "</style>"); strings.Contains(cmp.Or(body, views[name]), "0.800") {
			t.Errorf("%s rounds the metric up to its gate:\n%s", name, views[name])
		}
	}
}

func TestWhatWentWrongIsNamedBeforeTheTable(t *testing.T) {
	r := &report.Report{Verdict: report.Fail}
	for i := range 21 {
		r.Tests = append(r.Tests, report.Test{Name: fmt.Sprint("fine ", i), Verdict: report.Pass, Counts: counts(5, 0)})
	}
	r.Tests = append(r.Tests, report.Test{Name: "the last", Verdict: report.Fail, Counts: counts(4, 1)})
	failed := draw(t, r)
	r.Verdict, r.Tests[21].Verdict = report.Pass, report.Pass
	r.Comparison = &report.Comparison{Tests: []report.TestChange{{Name: "the last", Change: report.Worse}}}
	worse := draw(t, r)
	for _, name := range []string{"text", "markdown", "html"} {
		for _, view := range []string{failed[name], worse[name]} {
			top, _, _ := strings.Cut(view, "fine 0")
			wantAll(t, name, top, "the last")
		}
		wantAll(t, name, strings.ToLower(worse[name]), "passed, but worse")
	}
}
