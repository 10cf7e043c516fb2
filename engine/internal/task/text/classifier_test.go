package text

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func TestLabelsAsPeopleWriteThem(t *testing.T) {
	groups := [][]any{
		{1, 1.0, int64(1), json.Number("1.0"), "1", "1.0", " 1.00 ", "1,0", "+1", true, "TRUE"},
		{0, "0.0", false, "False"},
		{-1, "-1.0"},
		{"positive", "Positive ", "\u00a0POSITIVE"},
		{"straße", "STRASSE"},
		{"café", "CAFE\u0301"},
		{"10"}, {"1,000"}, {"1.1"}, {"1.10"}, {"01"}, {"好"}, {"坏"},
		{strings.Repeat("a", 500)}, {strings.Repeat("a", 501)},
	}
	seen := map[string]bool{}
	for _, group := range groups {
		key := labelKey(group[0])
		if seen[key] {
			t.Errorf("%v is taken for another label", group[0])
		}
		seen[key] = true
		for _, spelling := range group {
			if labelKey(spelling) != key {
				t.Errorf("%#v is not taken for %#v", spelling, group[0])
			}
		}
	}
}

func TestClassMetrics(t *testing.T) {
	undefined := math.NaN()
	for name, test := range map[string]struct {
		positive string
		pairs    []any
		want     report.Metrics
		check    string
	}{
		"inferred positive": {"", []any{"1.0", 1, "1", 0, 0, 0, "0", 0}, report.Metrics{"precision": 1, "recall": 0.5, "f1": 2. / 3, "macro_f1": 11. / 15}, ""},
		"named positive":    {"0", []any{1, 1, 1, 0, 0, 0, 0, 0}, report.Metrics{"precision": 2. / 3, "recall": 1}, ""},
		"a stray third answer": {"", []any{"pos", "pos", "pos", "unsure", "neg", "neg"},
			report.Metrics{"f1": 2. / 3, "macro_f1": 5. / 9}, ""},
		"three classes":    {"", []any{0, 0, 1, 1, 2, 1}, report.Metrics{"f1": 5. / 9, "precision": 0.5, "recall": 2. / 3}, ""},
		"unreadable":       {"", []any{1, 1, 1, nil, 0, []any{}}, report.Metrics{"accuracy": 1. / 3, "precision": 1, "recall": 0.5}, ""},
		"unlabelled":       {"", []any{1, 1, " ", 0, nil, 0}, report.Metrics{"accuracy": 1, "ece": undefined}, ""},
		"one wrong row":    {"", []any{"positive", "negative"}, report.Metrics{"accuracy": 0}, ""},
		"no positive":      {"", []any{"spam", "spam", "ham", "ham"}, report.Metrics{"f1": undefined, "macro_f1": 1}, `positive = "spam"`},
		"unknown positive": {"spamm", []any{"spam", "spam", "ham", "ham"}, report.Metrics{"f1": undefined}, `"spamm" in [data] is not one of`},
		"never match":      {"", []any{1, "POSITIVE", 0, "NEGATIVE"}, nil, `labels = { "NEGATIVE" = "0", "POSITIVE" = "1" }`},
		"no guess":         {"", []any{"a", "x", "b", "x"}, nil, `labels = { "x" = "..." }`},
	} {
		t.Run(name, func(t *testing.T) {
			scorer := scorerFor(t, "classification", task.Config{Data: suite.Data{Positive: test.positive}})
			totals := totalOf(t, scorer, all, test.pairs...)
			wantMetrics(t, totals.Metrics(), test.want)
			wantError(t, totals.Check(), test.check)
		})
	}
}

func TestConfidenceMetrics(t *testing.T) {
	scorer := scorerFor(t, "classification", task.Config{})
	totals := scorer.NewTotals(all)
	for _, row := range []struct {
		expected string
		score    float64
	}{{"yes", 0.95}, {"no", 0.95}, {"yes", 0.65}, {"yes", 1}} {
		totals.Add(answeredRow(t, scorer, "", row.expected, sdk.Answer{Scores: map[string]float64{"YES": row.score, "NO": 1 - row.score}}))
	}
	// The risks are 0, then 1/4 and 1/3 over the tie, then 1/4.
	wantMetrics(t, totals.Metrics(), report.Metrics{
		"ece": 0.75*0.3 + 0.25*0.35, "overconfidence": 0.75 * 2.9 / 3 * 0.3, "aurc": (0.25 + 1./3 + 0.125) / 4,
	})
	if got := asJSON(t, totals.Details().Confusion); got != `[{"labels":["no","yes"],"counts":[[0,1],[0,3]]}]` {
		t.Error(got)
	}
}

func TestSensitivity(t *testing.T) {
	scorer := scorerFor(t, "classification", task.Config{})
	answer := func(p float64) sdk.Answer { return sdk.Answer{Scores: map[string]float64{"a": p, "b": 1 - p}} }
	original := answeredRow(t, scorer, "x", nil, answer(1))
	totals := scorer.NewTotals(all)
	totals.Add(variantOf(t, scorer, original, answer(1)))
	totals.Add(variantOf(t, scorer, original, answer(0.5), sdk.Edit{Text: "y"}))
	flipped := variantOf(t, scorer, original, answer(0), sdk.Edit{Text: "z"})
	totals.Add(flipped)
	wantMetrics(t, totals.Metrics(), report.Metrics{"sensitivity": 1.5 * math.Ln2})
	if scorer.Agrees(flipped) || scorer.Explain(flipped) != `the label changed from "a" to "b"` {
		t.Error(scorer.Explain(flipped))
	}
}

func TestFreeTextForALabelKeepsTotalsSmall(t *testing.T) {
	scorer := scorerFor(t, "classification", task.Config{})
	totals := totalOf(t, scorer, none, 1, 1, 0, 0)
	for i := range 3 * maxLabels {
		answer := sdk.Answer{Output: fmt.Sprint("Let me think about it ", i), Meta: map[string]any{"confidence": float64(i) / (3 * maxLabels)}}
		totals.Add(answeredRow(t, scorer, "", i%2, answer))
		if i == 100 {
			if got := totals.Details().Confusion.Labels; len(got) != 3 || got[2] != "(other)" {
				t.Errorf("labels %q", got)
			}
		}
	}
	if size := len(asJSON(t, totals)); size > 100_000 {
		t.Errorf("the totals take %d bytes", size)
	}
	wantMetrics(t, totals.Metrics(), report.Metrics{"accuracy": 2. / (3*maxLabels + 2), "f1": math.NaN()})
}
