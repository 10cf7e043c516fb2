package text

import (
	"errors"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func TestFreeTextAgreement(t *testing.T) {
	const qa = "question-answering"
	for _, test := range []struct {
		task          string
		before, after any
		agrees        bool
	}{
		{"generation", "a b c d e f g h i j", "a b c d e f g x y z", true},
		{"generation", "a b c d e f g h i j", "a b c d e f w x y z", false},
		{"generation", "", "", false},
		{qa, "", "", true},
		{"generation", "", "words", false},
		{"generation", "?", "!", false},
		{"generation", nil, nil, false},
		{"generation", "", nil, false},
		{"generation", "Да, конечно", "да конечно!", true},
		{"generation", "Да, конечно", "Нет, никогда", false},
		{"generation", "今天天气很好，我们去公园", "今天天气很好，我们去公园吧", true},
		{"generation", "OK: 今天天气很好", "OK: 请稍后再试", false},
		{"generation", `{"a": 1, "b": [true]}`, ` {"b":[true],"a":1.0}`, true},
		{"generation", `{"a": 1}`, map[string]any{"a": 1}, true},
		{"generation", `{"to": "a b c d e f", "refund": true}`, `{"to": "a b c d e f", "refund": false}`, false},
		{"generation", `{"a": "b c d"}`, `{"a": "b c d"`, false},
		{"generation", `[9007199254740993]`, `[9007199254740992]`, false},
		{"generation", "5", 5.0, true},
		{"generation", "5", "-5", false},
		{qa, "The Denver Broncos", "denver broncos.", true},
		{qa, "Denver Broncos team", "Denver Broncos", true},
		{qa, "Denver Broncos", "Denver", false},
		{qa, "1.5 km", "15 km", false},
		{qa, "北京", "南京", false},
		{qa, "北京。", "北京", true},
		{"summarization", "Sunny.", "sunny", true},
		{"summarization", "a b c d e", "a b c x y", true},
		{"summarization", "a b c d e", "e d c b a", false},
	} {
		scorer := scorerFor(t, test.task, task.Config{})
		original := answeredRow(t, scorer, "", test.before, sdk.Answer{Output: test.before})
		variant := variantOf(t, scorer, original, sdk.Answer{Output: test.after})
		if scorer.Agrees(variant) != test.agrees || !blank(test.before) && scorer.Correct(variant) != test.agrees {
			t.Errorf("%s, %v and %v: want %t; %s", test.task, test.before, test.after, test.agrees, scorer.Explain(variant))
		}
	}
}

func TestSeveralReferences(t *testing.T) {
	scorer := scorerFor(t, "question-answering", task.Config{})
	for _, expected := range []string{
		`["Rome", "Paris"]`, `"[\"Rome\", \"Paris\"]"`, `{"text": ["Rome", "Paris"], "answer_start": [0, 9]}`, `[{"text": "Rome"}, {"text": "Paris"}]`,
	} {
		totals := totalOf(t, scorer, none, fromJSON(t, expected), "paris", fromJSON(t, expected), "in Rome")
		wantMetrics(t, totals.Metrics(), report.Metrics{"exact_match": 0.5, "token_f1": 5. / 6, "rouge1": 5. / 6, "rouge2": 0})
	}
	unanswerable := totalOf(t, scorer, none, []any{}, "", []any{}, "Paris", nil, "not labelled")
	unanswerable.Add(answeredRow(t, scorer, "", []any{}, sdk.Answer{Output: "", Err: errors.New("broke")}))
	wantMetrics(t, unanswerable.Metrics(), report.Metrics{"exact_match": 1. / 3})
}

func TestMetricsReadAnyScript(t *testing.T) {
	totals := totalOf(t, scorerFor(t, "summarization", task.Config{}), none, "кошка спит дома", "кошка спит", "猫在睡觉", "狗在跑步")
	wantMetrics(t, totals.Metrics(), report.Metrics{"rouge1": (0.8 + 0.25) / 2, "rouge2": 1. / 3, "exact_match": 0})
}

func TestAPolicyPaysNothingForMetricsThatItDoesNotUse(t *testing.T) {
	scorer := scorerFor(t, "generation", task.Config{Recorded: true})
	totals, item := scorer.NewTotals(none), &task.Item{Item: record.Item{Expected: "a b", Answer: sdk.Answer{Output: "a b"}}}
	allocations := testing.AllocsPerRun(10, func() {
		if scorer.Expect(item) == nil && scorer.Read(item) == nil {
			totals.Add(item)
		}
	})
	if allocations > 0 || len(totals.Metrics()) > 0 {
		t.Errorf("%v allocations, metrics %v", allocations, totals.Metrics())
	}
	wantMetrics(t, totalOf(t, scorer, all, "a b", "a b").Metrics(), report.Metrics{"rougeL": 1})
}

func BenchmarkOverlapMetrics(b *testing.B) {
	scorer := scorerFor(b, "summarization", task.Config{})
	reference := strings.Repeat("The council voted on Tuesday to close the old bridge. ", 10)
	output := strings.Repeat("On Tuesday, the old bridge was closed by a vote. ", 10)
	totals := scorer.NewTotals(all)
	for b.Loop() {
		totals.Add(answeredRow(b, scorer, "", reference, sdk.Answer{Output: output}))
	}
}
