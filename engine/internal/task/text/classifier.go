package text

import (
	"fmt"
	"math"
	"slices"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// classifier keeps the expected label in Item.Truth and the answered one in Item.Memo.
type classifier struct {
	task.Plain
	config task.Config
}

func newClassifier(config task.Config) (task.Scorer, error) { return &classifier{config: config}, nil }

func (*classifier) Expect(item *task.Item) error {
	if expected, ok := readLabel(item.Expected); ok {
		item.Truth = expected
	}
	return nil
}

func (*classifier) Read(item *task.Item) error {
	item.Memo, _ = readLabel(item.Answer.Output)
	return nil
}

func sameLabel(a, b any) bool {
	x, okX := a.(label)
	y, okY := b.(label)
	return okX && okY && x.key == y.key
}

func (*classifier) Correct(item *task.Item) bool { return sameLabel(item.Memo, item.Truth) }

func (*classifier) Agrees(item *task.Item) bool {
	return !unanswered(item) && sameLabel(item.Memo, item.Original.Memo)
}

// unanswered reports an output that is empty or no label, or that has only reasoning.
func unanswered(item *task.Item) bool {
	answered, _ := item.Memo.(label)
	return answered.key == "" || item.Answer.Err != nil
}

func (*classifier) Explain(item *task.Item) string {
	switch {
	case item.Original != nil && unanswered(item):
		return emptyOutput
	case item.Original != nil:
		return fmt.Sprintf("the label changed from %s to %s", shownLabel(item.Original), shownLabel(item))
	case item.Truth == nil:
		return "the row has no expected label"
	}
	return fmt.Sprintf("expected %s, got %s", record.Shown(item.Expected), shownLabel(item))
}

func shownLabel(item *task.Item) string {
	if text, isText := item.Answer.Output.(string); isText {
		answer, _ := record.FinalAnswer(text)
		return record.Shown(answer)
	}
	return record.Shown(item.Answer.Output)
}

func (*classifier) Describe(item *task.Item, c *report.Case) { describeScores(item, c) }

func describeScores(item *task.Item, c *report.Case) {
	scoreOf := func(item *task.Item) *float64 {
		if score, ok := record.Number(item.Score); ok {
			return &score
		}
		return nil
	}
	c.Score = scoreOf(item)
	if item.Original != nil && c.Original != nil {
		c.Original.Score = scoreOf(item.Original)
	}
}

// entropy is in nats. It is undefined unless there are probabilities for two labels or more.
func entropy(scores map[string]float64) (float64, bool) {
	shares := make([]float64, 0, 8)
	for _, score := range scores {
		if !isProbability(score) {
			return 0, false
		}
		shares = append(shares, score)
	}
	slices.Sort(shares) // a map's order would change the rounding
	var total, nats float64
	for _, share := range shares {
		total += share
	}
	for _, share := range shares {
		if share > 0 {
			nats -= float64(share / total * math.Log(share/total))
		}
	}
	return nats, len(shares) > 1 && total > 0
}

func isProbability(score float64) bool { return score >= 0 && score <= 1+1e-6 }

// hasProbabilities is also true of an answer without scores.
func hasProbabilities(item *task.Item) bool {
	for _, score := range item.Answer.Scores {
		if !isProbability(score) {
			return false
		}
	}
	score, scored := item.Score.(float64)
	return !scored || isProbability(score)
}

// sensitivity is reliability-checklist's measure, for a variant that differs from its original.
func sensitivity(item *task.Item) (float64, bool) {
	if !isPair(item) {
		return 0, false
	}
	before, okBefore := entropy(item.Original.Answer.Scores)
	after, okAfter := entropy(item.Answer.Scores)
	if !okBefore || !okAfter {
		return 0, false
	}
	value := math.Abs(before - after)
	if !sameLabel(item.Memo, item.Original.Memo) {
		classes := max(len(item.Answer.Scores), len(item.Original.Answer.Scores))
		value += 2 * (math.Log(float64(classes)) - max(before, after))
	}
	return value, true
}

// isPair reports whether an item is a changed variant of an original that was answered.
func isPair(item *task.Item) bool {
	return item.Original != nil && item.Original.Answer.Err == nil && edited(item)
}

func edited(item *task.Item) bool {
	for _, edits := range item.Edits {
		if len(edits) > 0 {
			return true
		}
	}
	return false
}
