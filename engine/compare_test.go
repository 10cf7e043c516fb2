package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

func compared(t *testing.T, before, after *result) *report.Comparison {
	t.Helper()
	first, second := t.TempDir(), t.TempDir()
	before.save(t, first)
	after.save(t, second)
	earlier, err := report.Read(first)
	must(t, err)
	c, err := report.Compare(earlier, after.Report, report.Cases(first), report.Cases(second))
	must(t, err)
	return c
}

// asFirstRelease takes from a run what the first release did not store.
func asFirstRelease(r *result) *result {
	r.Blocks = nil
	for i := range r.Tests {
		r.Tests[i].Blocks, r.Tests[i].Definition = nil, nil
	}
	return r
}

func changeOf(c *report.Comparison, metric string) report.Change {
	for _, m := range c.Metrics {
		if m.Name == metric {
			return m.Change
		}
	}
	return ""
}

func rowsOf(count int, row func(i int) string) (lines []string) {
	for i := range count {
		lines = append(lines, row(i))
	}
	return lines
}

func TestAModelThatCollapsesIsWorseThoughSteadier(t *testing.T) {
	const text = classifier + "[[test]]\nperturb = 'uppercase'\nmin_pass_rate = 0"
	constant := answering(func(string) sdk.Answer { return sdk.Answer{Output: "negative"} })
	after := run(t, text, reviews(200), constant(), engine.Options{})
	for _, stored := range []func(*result) *result{func(r *result) *result { return r }, asFirstRelease} {
		c := compared(t, stored(run(t, text, reviews(200), keyword(), engine.Options{})), after)
		if test := c.Tests[0]; test.Fixed != 100 || test.Change != report.Worse || changeOf(c, "accuracy") != report.Worse || !c.Regressed() {
			t.Errorf("got %+v", c)
		}
	}
}

func TestWordErrorsThatGrowOnFailedRowsAreWorse(t *testing.T) {
	transcribe := func(heard string) *result {
		return run(t, "task = 'asr'\n[[test]]\nthreshold = 'wer < 1'", rowsOf(24, func(i int) string {
			return line("reference", fmt.Sprint("play track number ", i), "hypothesis", fmt.Sprint([]string{heard, "play track number "}[i%2], i))
		}), nil, engine.Options{})
	}
	slip, garble := "play truck number ", "pray truck lumber "
	for _, before := range []*result{transcribe(slip), asFirstRelease(transcribe(slip))} {
		c := compared(t, before, transcribe(garble))
		if test := c.Tests[0]; test.NewlyFailing != 0 || test.Change != report.Worse || changeOf(c, "wer") != report.Worse || !c.Regressed() {
			t.Errorf("got %+v", c)
		}
	}
	if c := compared(t, transcribe(garble), transcribe(slip)); c.Tests[0].Change != report.Better || c.Regressed() {
		t.Errorf("the other way round: got %+v", c)
	}
}

func TestACorrelationThatFallsOrIsLostIsARegression(t *testing.T) {
	score := func(predict func(i int) int) *result {
		return run(t, "task = 'similarity'\n[[test]]\nthreshold = 'rows > 0'", rowsOf(48, func(i int) string {
			return line("score", float64(i)/10, "output", float64(predict(i))/10)
		}), nil, engine.Options{})
	}
	good := score(func(i int) int { return i })
	if c := compared(t, good, score(func(i int) int { return i * 29 % 47 })); changeOf(c, "pearson") != report.Worse {
		t.Errorf("got %+v", c)
	}
	if c := compared(t, good, score(func(int) int { return 20 })); !c.Regressed() || fmt.Sprint(c.Lost) != "[pearson]" {
		t.Errorf("got %+v", c)
	}
}

func TestEquallyGoodModelsAreRarelyCalledDifferent(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(3, 4)), 0
	guess := func() *result {
		return run(t, "task = 'classification'\n[[test]]\nthreshold = 'accuracy > 0'", rowsOf(100, func(i int) string {
			return line("label", i%2, "output", (i+random.IntN(5)/4)%2)
		}), nil, engine.Options{Jobs: 1})
	}
	for range 60 {
		if change := changeOf(compared(t, guess(), guess()), "accuracy"); change == report.Worse || change == report.Better {
			alarms++
		}
	}
	if alarms > 6 {
		t.Errorf("%d false alarms in 60", alarms)
	}
}

func TestAChangedTestIsNotPaired(t *testing.T) {
	const spaces = "perturb = 'add_spaces'\n"
	plugin := func(greeting string) string {
		return "\n[plugins.old]\npath = '../plugins/testdata/abi1.wasm'\nconfig.greeting = '" + greeting + "'"
	}
	for _, c := range []struct{ before, after, reason string }{
		{spaces, spaces + "params.max_spaces = 1", "params"},
		{spaces, spaces + "max_edits = 1", "max_edits"},
		{spaces + "protect = 'good'", spaces + "protect = 'food'", "protect"},
		{"assert = 'score > 0.9'", "assert = 'score > 0.6'", "assert"},
		{"operator = 'contains'\nvalue = 'pos'", "operator = 'contains'\nvalue = 'tive'", "value"},
		{"perturb = 'old.mark'" + plugin("Hi"), "perturb = 'old.mark'" + plugin("Ho"), "plugin old"},
		{"assert = 'old.greet(output) != \"\"'" + plugin("Hi"), "assert = 'old.greet(output) != \"\"'" + plugin("Ho"), "plugin old"},
		{spaces + plugin("Hi"), spaces + plugin("Ho"), ""},
		{spaces, spaces + "params.max_spaces = 3\nmin_pass_rate = 0.5\nmessage = 'spaces'", ""},
	} {
		of := func(test string) *result {
			return run(t, classifier+"[[test]]\nname = 'one'\n"+test, reviews(20), keyword(), engine.Options{})
		}
		got := compared(t, of(c.before), of(c.after)).Tests[0]
		unpaired := got.Change == report.Unpaired && got.Fixed == 0 && strings.HasSuffix(got.Note, ": "+c.reason)
		if c.reason != "" && !unpaired || c.reason == "" && got.Change != report.Same {
			t.Errorf("%q to %q: got %s, %q", c.before, c.after, got.Change, got.Note)
		}
	}
}

func TestNoThresholdIsJudgedOnAnUnfitBaseline(t *testing.T) {
	const text = classifier + "[[test]]\nname = 'gate'\nthreshold = 'accuracy >= (baseline.accuracy ?? 0) - 0.01'\n[[test]]\nthreshold = 'accuracy > 0'"
	for reason, baseline := range map[string]*report.Report{
		"a partial run":  {Partial: "interrupted"},
		"only shard 0/2": {Shard: "0/2", Metrics: report.Metrics{"accuracy": 0.1}},
		"a dry run":      {DryRun: true},
		"cases broke":    {Tests: []report.Test{{Name: "old name", Verdict: report.Error, Counts: report.Counts{Errors: 20}}}},
		"broke":          {Tests: []report.Test{{Name: "gate", Verdict: report.Error, Counts: report.Counts{Errors: 20}}}},
	} {
		r := run(t, text, reviews(20), keyword(), engine.Options{Baseline: baseline})
		if r.Verdict != report.Error || !strings.Contains(r.Tests[0].Reason, reason) || r.Tests[1].Verdict != report.Pass {
			t.Errorf("%s: got %+v", reason, r.Tests)
		}
	}
}
