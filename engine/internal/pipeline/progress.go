package pipeline

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/jostle/jostle/engine/internal/task"
)

const (
	// leastChance keeps the log-odds of a model that is quite sure finite.
	leastChance = 1e-12
	// leastLead keeps a row that is nearly a tie from making every change look vast.
	leastLead = 0.05
	// notableShift is the change of a number, as a share of it, that is taken for another answer until a verdict shows better.
	notableShift = 0.2
)

// progress says how far a variant has moved the model from the original's answer: 0 is not at all, and
// 1 is where another answer takes over. Without scores it is 0.
func progress(item *task.Item) float64 {
	original := item.Original
	before, scoredBefore := original.Score.(float64)
	after, scoredAfter := item.Score.(float64)
	_, isNumber := original.Answer.Output.(float64)
	var moved float64
	switch {
	case item.Sets != nil:
		moved = nearestToCutoff(original.Answer.Scores, item.Answer.Scores, item.Sets.Cutoff())
	case len(original.Answer.Scores) > 1 && len(item.Answer.Scores) > 1:
		label := leader(original.Answer.Scores)
		asChances := areChances(original.Answer.Scores) && areChances(item.Answer.Scores)
		moved = lost(lead(original.Answer.Scores, label, asChances), lead(item.Answer.Scores, label, asChances))
	case !scoredBefore || !scoredAfter:
	case isNumber && original.Answer.Output == original.Score:
		moved = math.Abs(after-before) / (notableShift * max(math.Abs(before), 1))
	case reflect.DeepEqual(item.Answer.Output, original.Answer.Output):
		moved = lost(logOdds(before), logOdds(after))
	default:
		moved = max(lost(logOdds(before), -logOdds(after)), 1)
	}
	if math.IsNaN(moved) || math.IsInf(moved, 0) {
		return 0
	}
	return moved
}

// nearestToCutoff is the progress of the label that has gone furthest towards the other side of the cutoff. Until one
// is across, a retreat of the label that began nearest counts against it, which labels that stand still would hide.
func nearestToCutoff(before, after map[string]float64, cutoff float64) float64 {
	margin := func(score float64) float64 { return score - cutoff }
	if areChances(before) && areChances(after) {
		margin = func(score float64) float64 { return logOdds(score) - logOdds(cutoff) }
	}
	most, nearest, retreat := 0.0, math.Inf(1), 0.0
	for _, label := range slices.Sorted(maps.Keys(before)) {
		now, isScored := after[label]
		if !isScored {
			continue
		}
		side := math.Copysign(1, margin(before[label]))
		distance := side * margin(before[label])
		moved := lost(distance, side*margin(now))
		if most = max(most, moved); distance < nearest {
			nearest, retreat = distance, min(moved, 0)
		}
	}
	if most >= 1 {
		return most
	}
	return most + retreat
}

func lost(before, after float64) float64 { return (before - after) / max(before, leastLead) }

func logOdds(chance float64) float64 {
	return math.Log(max(chance, leastChance) / max(1-chance, leastChance))
}

func leader(scores map[string]float64) (best string) {
	top := math.Inf(-1)
	for label, score := range scores {
		if score > top || score == top && label < best {
			best, top = label, score
		}
	}
	return best
}

func areChances(scores map[string]float64) bool {
	for _, score := range scores {
		if score < 0 || score > 1 {
			return false
		}
	}
	return true
}

// lead is how far a label is ahead of its best rival: in log-odds, in which the effects of edits tend to add up.
func lead(scores map[string]float64, label string, asChances bool) float64 {
	rival := math.Inf(-1)
	for other, score := range scores {
		if other != label {
			rival = max(rival, score)
		}
	}
	if !asChances {
		return scores[label] - rival
	}
	return math.Log(max(scores[label], leastChance) / max(rival, leastChance))
}
