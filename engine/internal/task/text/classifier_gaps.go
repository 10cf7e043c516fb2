package text

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
)

// gaps counts the rows that some metric of classes cannot count as wrong. Answers that broke are not
// among them: those are errors, which max_error_rate bounds.
type gaps struct {
	// Blank rows have no label for an output, and BlankNegatives are those not of the positive class.
	Blank          int `json:"blank,omitempty"`
	BlankNegatives int `json:"blank_negatives,omitempty"`
	Unscored       int `json:"unscored,omitempty"`
	UnscoredPairs  int `json:"unscored_pairs,omitempty"`
	NoGold         int `json:"no_gold,omitempty"`
}

func (g *gaps) merge(other gaps) {
	g.Blank += other.Blank
	g.BlankNegatives += other.BlankNegatives
	g.Unscored += other.Unscored
	g.UnscoredPairs += other.UnscoredPairs
	g.NoGold += other.NoGold
}

// lacksGoldLabel knows the "-" of SNLI and MNLI, by an answer that shows the task. Elsewhere it may be a class.
func lacksGoldLabel(expected, answered label) bool {
	return expected.key == "-" && (answered.key == "entailment" || answered.key == "neutral" || answered.key == "contradiction")
}

func (t *classTotals) addGaps(item *task.Item, expected label) {
	if item.Broke() {
		return
	}
	if _, scored := item.Score.(float64); !scored || item.Answer.Err != nil {
		t.Gaps.Unscored++
	}
	if !unanswered(item) {
		return
	}
	t.Gaps.Blank++
	named := labelKey(t.config.Data.Positive)
	if isPositive := expected.key == named || named == "" && polarity(expected.key) > 0; !isPositive {
		t.Gaps.BlankNegatives++
	}
}

func (t *classTotals) scoreCoverage() coverage { return covering(t.Gaps.Unscored, t.Rows) }

func (t *classTotals) pairCoverage() coverage {
	return covering(t.Gaps.UnscoredPairs, t.Gaps.UnscoredPairs+t.Pairs)
}

// overlooking names the metrics that too many blank outputs escape. No blank is a false positive, so
// precision overlooks them all, and the F1 of one class those of the other.
func (t *classTotals) overlooking() (metrics []string) {
	if !abstaining(t.Gaps.Blank, t.Rows).enough() {
		metrics = append(metrics, "precision")
	}
	if len(t.Labels.Expected.ByKey) <= 2 && !abstaining(t.Gaps.BlankNegatives, t.Rows).enough() {
		metrics = append(metrics, "f1")
	}
	return metrics
}

func (t *classTotals) warnOfGaps(warnings []string) []string {
	if t.needsPositive {
		metrics := "precision"
		if undefined := t.overlooking(); len(undefined) > 0 {
			metrics = strings.Join(undefined, " and ")
		}
		warnings = abstaining(t.Gaps.Blank, t.Rows).warn(warnings, "label for an output", metrics)
	}
	if t.needsProbabilities && t.Gaps.Unscored < t.Rows {
		warnings = t.scoreCoverage().warn(warnings, "score", "ece, overconfidence and aurc")
	}
	if t.Gaps.NoGold > 0 {
		warnings = append(warnings, fmt.Sprintf(`the metrics leave out %d of %d rows, whose label "-" means that they have none`, t.Gaps.NoGold, t.Gaps.NoGold+t.Rows))
	}
	for _, key := range [...]string{"-", "-1", "?", "n/a", "nan"} {
		expected := t.Labels.Expected.get(key)
		neverAnswered := t.Labels.complete() && len(t.Labels.Answered.ByKey) > 0 && t.Labels.Answered.ByKey[key] == nil
		if expected.Count > 0 && neverAnswered && len(t.Labels.Expected.ByKey) > 2 {
			warnings = append(warnings, fmt.Sprintf("%q counts as a class, which %d of %d rows expect and the model never answers; if it means that a row has no label, leave those out with where", expected.Name, expected.Count, t.Rows))
		}
	}
	return warnings
}
