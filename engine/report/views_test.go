package report_test

import (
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
