package text

import (
	"math"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func TestSimilarityScales(t *testing.T) {
	cosine, toFive := map[string]any{"similarity": "cosine"}, []float64{0, 5}
	for name, test := range map[string]struct {
		data            suite.Data
		meta            map[string]any
		expected        any
		near, edge, far float64
	}{
		"nothing given":      {suite.Data{}, nil, 0.5, 0.5, 0.6, 0.61},
		"guessed from value": {suite.Data{}, nil, "4,0", 4, 4.5, 4.6},
		"the data's scale":   {suite.Data{Scale: toFive}, nil, 0.5, 0.5, 1, 1.1},
		"a cosine":           {suite.Data{Scale: toFive}, cosine, "4", 0.8, 0.9, 0.95},
		"both given":         {suite.Data{Scale: []float64{1, 5}, OutputScale: []float64{0, 100}}, nil, 3, 50, 40, 39},
	} {
		scorer := scorerFor(t, "similarity", task.Config{Data: test.data})
		original := answeredRow(t, scorer, "", test.expected, sdk.Answer{Output: test.near, Meta: test.meta})
		for output, want := range map[float64]bool{test.near: true, test.edge: true, test.far: false} {
			variant := variantOf(t, scorer, original, sdk.Answer{Output: output, Meta: test.meta})
			if scorer.Agrees(variant) != want || scorer.Correct(variant) != want {
				t.Errorf("%s, %g: want %t; %s", name, output, want, scorer.Explain(variant))
			}
		}
	}
}

func TestACosineIsNotRescaledByAGuess(t *testing.T) {
	scorer := scorerFor(t, "similarity", task.Config{})
	item := answeredRow(t, scorer, "", 4, sdk.Answer{Output: 0.8, Meta: map[string]any{"similarity": "cosine"}})
	if scorer.Correct(item) || !strings.Contains(scorer.Explain(item), "scale and output_scale in [data]") {
		t.Error(scorer.Explain(item))
	}
}

func TestSimilarityRefusals(t *testing.T) {
	scorer := scorerFor(t, "similarity", task.Config{Data: suite.Data{Scale: []float64{0, 1}}})
	wantError(t, scorer.Expect(&task.Item{Item: record.Item{Expected: "high"}}), "not a number")
	wantError(t, scorer.Expect(&task.Item{Item: record.Item{Expected: "4"}}), "outside 0 to 1")
	wantError(t, scorer.Read(&task.Item{Item: record.Item{Answer: sdk.Answer{Output: "NaN"}}}), "not a number")
	_, err := newSimilarity(task.Config{Data: suite.Data{Scale: []float64{5, 0}}})
	wantError(t, err, "scale = [0, 5]")
}

func TestCorrelations(t *testing.T) {
	scorer := scorerFor(t, "similarity", task.Config{})
	wantMetrics(t, totalOf(t, scorer, none, 1, 1e9+3, 2, 1e9+2, 3, 1e9+1).Metrics(), report.Metrics{"pearson": -1, "spearman": -1})
	wantMetrics(t, totalOf(t, scorer, none, 1, 1, 2, 1, 3, 100).Metrics(), report.Metrics{"spearman": math.Sqrt(0.75)})
	wantMetrics(t, totalOf(t, scorer, none, 1, 0.1, 2, 0.1, 3, 0.1).Metrics(), report.Metrics{"pearson": math.NaN(), "spearman": math.NaN()})

	flat, full := scorer.NewTotals(none), scorer.NewTotals(all)
	for i := range maxRankedRows + 1 {
		item := answeredRow(t, scorer, "", float64(i), sdk.Answer{Output: float64(i)})
		flat.Add(item)
		full.Add(item)
	}
	wantMetrics(t, full.Metrics(), report.Metrics{"spearman": 1})
	wantMetrics(t, flat.Metrics(), report.Metrics{"pearson": 1, "spearman": math.NaN()})
}
