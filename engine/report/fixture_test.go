package report_test

import (
	"iter"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/html"
	"github.com/jostle/jostle/engine/report/junit"
	"github.com/jostle/jostle/engine/report/markdown"
	"github.com/jostle/jostle/engine/report/text"
)

func sequence(cases ...report.Case) iter.Seq2[report.Case, error] {
	return func(yield func(report.Case, error) bool) {
		for _, c := range cases {
			if !yield(c, nil) {
				return
			}
		}
	}
}

func counts(passed, failed int) report.Counts {
	rate := float64(passed) / float64(passed+failed)
	return report.Counts{
		Cases: passed + failed, Passed: passed, Failed: failed,
		PassRate: &rate, Interval: &[2]float64{max(0, rate-0.05), min(1, rate+0.05)},
	}
}

// everyField returns a report that has s in every place that a user's or a plugin's text can reach.
func everyField(s string) *report.Report {
	end := len([]rune(s))
	edits := []report.Edit{{Start: 0, End: 1, Text: s}, {Start: 2, End: 3, Text: "c"}}
	samples := []report.Case{
		{
			Test: s, Row: 1, Verdict: report.Fail, ID: s, File: s, Message: s, Input: s + " c " + s, Output: s, Edits: edits,
			Original: &report.Side{Input: "a b " + s, Output: map[string]any{s: s}},
			Minimal:  &report.Minimal{Input: s + " b " + s, Output: s, Edits: edits[:1]},
		},
		{Test: s, Row: 2, Verdict: report.Fail, Input: []any{s, s}, Output: s, Span: &report.Span{Column: s, Text: s, End: end}},
		{
			Test: s, Row: 3, Verdict: report.Fail, Input: s, Expected: s, Entities: []report.Entity{{Label: s, End: end}},
			Speech: &report.Speech{
				Audio: s, Speaker: s, Intent: s, ExpectedIntent: "x" + s,
				Alignment: []report.AlignedWord{{Op: s, Expected: s, Actual: s}}, Slots: []report.Slot{{Name: s, Op: s, Expected: s, Actual: s}},
			},
		},
	}
	metrics := report.Metrics{s: 0.5}
	model := &report.Model{Type: s, Name: s, Calls: 1}
	return &report.Report{
		Version: 1, Suite: s, Task: s, Verdict: report.Fail, Partial: s, Rows: 3, Model: model, Metrics: metrics, Warnings: []string{s},
		Data:       report.Data{Files: []string{s, s}, Inputs: []string{s, s}, Assumed: []report.Assumption{{Role: s, Value: s}}},
		Provenance: report.Provenance{Jostle: s, Plugins: []report.Part{{Name: s, Version: s, Digest: s}}, Packs: []report.Part{{Name: s, Digest: s}}},
		Details: &report.Details{
			Confusion: &report.Confusion{Labels: []string{s}, Counts: [][]int{{1}}}, Labels: []report.LabelScore{{Label: s}},
			Speech: &report.SpeechDetails{
				Speakers: []report.Speaker{{Name: s, Metrics: metrics}}, Slots: &report.SlotTotals{Slots: []report.SlotScore{{Name: s}}},
			},
		},
		Tests: []report.Test{
			{
				Name: s, Perturb: []string{s}, Verdict: report.Fail, Reason: s, Threshold: s, Counts: counts(1, 3), Metrics: metrics, Totals: metrics,
				Sweep: &report.Sweep{Name: s, Key: s}, Causes: []report.Cause{{Kind: "edit", From: s, To: s, Cases: 2, Failed: 1}},
				Slices: []report.Slice{{Column: s, Value: s, Counts: counts(1, 3)}}, Samples: samples,
				Overlap: &report.Overlap{Cases: 1, LeastAlike: &samples[0]},
			},
			{Name: s + s, Verdict: report.Skip, Reason: s},
		},
		Comparison: &report.Comparison{
			Before: report.Run{Name: s, Model: model}, After: report.Run{Name: s}, Notes: []string{s},
			Metrics: []report.MetricChange{{Name: s, After: 1, Change: report.Worse, PValue: new(0.0)}},
			Tests:   []report.TestChange{{Name: s, Change: report.Change(s), Note: s, NewlyFailingSamples: samples, FixedSamples: samples}},
		},
	}
}

// draw returns every view of a report, by name.
func draw(t interface{ Fatal(...any) }, r *report.Report) map[string]string {
	writers := map[string]func(*strings.Builder) error{
		"json":     func(w *strings.Builder) error { return r.WriteJSON(w) },
		"text":     func(w *strings.Builder) error { return text.Write(w, r, text.Options{}) },
		"junit":    func(w *strings.Builder) error { return junit.Write(w, r, junit.Options{}) },
		"markdown": func(w *strings.Builder) error { return markdown.Write(w, r, markdown.Options{}) },
		"html":     func(w *strings.Builder) error { return html.Write(w, r, html.Options{}) },
		"junit comparison": func(w *strings.Builder) error {
			return junit.Write(w, r, junit.Options{ComparisonOnly: true})
		},
	}
	views := map[string]string{}
	for name, write := range writers {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(name, err)
		}
		views[name] = out.String()
	}
	return views
}

func wantAll(t *testing.T, name, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.3000s", name, want, got)
		}
	}
}
