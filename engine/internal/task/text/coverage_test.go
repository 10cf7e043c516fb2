package text

import (
	"math"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// wantWarning takes "" for no warning.
func wantWarning(t *testing.T, totals task.Totals, part string) {
	t.Helper()
	if got := strings.Join(totals.(task.Warner).Warnings(nil), "\n"); !strings.Contains(got, part) || part == "" && got != "" {
		t.Errorf("got the warnings %q, want %q", got, part)
	}
}

// withBlanks merges a hundred recorded rows, of which the first are blank and the rest right.
func withBlanks(t *testing.T, name string, blanks int, row func(int) (any, sdk.Answer)) task.Totals {
	scorer := scorerFor(t, name, task.Config{Recorded: true})
	totals := scorer.NewTotals(all)
	for i := range 100 {
		expected, answer := row(i)
		if i < blanks {
			answer = sdk.Answer{Output: map[string]any{"ner": "no idea"}[name]}
		}
		one := scorer.NewTotals(all)
		one.Add(answeredRow(t, scorer, "Ann", expected, answer))
		totals.Merge(one)
	}
	return totals
}

func TestACorrelationOfFewRowsIsUndefined(t *testing.T) {
	row := func(i int) (any, sdk.Answer) { return float64(i), sdk.Answer{Output: float64(i)} }
	for blanks, want := range map[int]struct {
		value   float64
		warning string
	}{
		0: {1, ""}, 5: {1, "5 of 100 rows have no number for an output, and are left out"},
		6: {math.NaN(), "undefined"}, 97: {math.NaN(), "97 of 100 rows"},
	} {
		totals := withBlanks(t, "similarity", blanks, row)
		wantMetrics(t, totals.Metrics(), report.Metrics{"pearson": want.value, "spearman": want.value})
		wantWarning(t, totals, want.warning)
	}
}

func TestNoMetricOfLabelsRestsOnTheFewRowsAnswered(t *testing.T) {
	undefined := math.NaN()
	class := func(i int) (any, sdk.Answer) {
		name := map[bool]string{true: "yes", false: "no"}[i >= 97]
		return name, sdk.Answer{Output: name, Scores: map[string]float64{name: 1}}
	}
	most := withBlanks(t, "classification", 97, class)
	wantMetrics(t, most.Metrics(), report.Metrics{"accuracy": 0.03, "precision": undefined, "f1": undefined, "ece": undefined, "overconfidence": undefined, "aurc": undefined})
	wantWarning(t, most, "leaves precision and f1 undefined")
	few := withBlanks(t, "classification", 2, class)
	wantMetrics(t, few.Metrics(), report.Metrics{"accuracy": 0.98, "precision": 1, "f1": 1, "ece": 0})
	wantWarning(t, few, "2 of 100 rows have no score")

	entities := withBlanks(t, "ner", 97, func(int) (any, sdk.Answer) { return []any{"B-PER"}, sdk.Answer{Output: []any{"B-PER"}} })
	wantMetrics(t, entities.Metrics(), report.Metrics{"precision": undefined, "recall": 0.03})
	texts := withBlanks(t, "summarization", 97, func(int) (any, sdk.Answer) { return "a b", sdk.Answer{Output: "a b"} })
	wantMetrics(t, texts.Metrics(), report.Metrics{"exact_match": 0.03, "token_f1": 0.03, "rouge1": 0.03, "rouge2": 0.03, "rougeL": 0.03})
}

func TestRowsWithoutAGoldLabel(t *testing.T) {
	scorer := scorerFor(t, "classification", task.Config{})
	inference := totalOf(t, scorer, none, "neutral", "neutral", "entailment", "entailment", "-", "neutral")
	wantMetrics(t, inference.Metrics(), report.Metrics{"accuracy": 1, "macro_f1": 1})
	wantWarning(t, inference, `1 of 3 rows, whose label "-"`)

	signs := totalOf(t, scorer, none, "+", "+", "-", "+", "-", "-", "0", "0")
	wantMetrics(t, signs.Metrics(), report.Metrics{"accuracy": 0.75})
	wantWarning(t, signs, "")

	wantWarning(t, totalOf(t, scorer, none, 0, 0, 1, 1, 2, 2, -1, 0), `"-1" counts as a class`)
}
