// Package metric says how a metric is compared between two runs, for the totals that store its blocks
// and the comparison that reads them.
package metric

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// undefined stands for a block in which a metric has no value.
const undefined = "-"

// Decides reports whether a comparison rests on a metric: a task's main one, or one that a threshold
// uses. To test them all would raise the odds of a false alarm, and tell little more.
func Decides(name string, uses func(string) bool) bool {
	return uses(name) || slices.Contains([]string{"accuracy", "f1", "micro_f1", "pearson", "token_f1", "rougeL", "wer", "intent_accuracy", "slot_f1", "tool_call_accuracy"}, name)
}

// LowerIsBetter reports whether a metric counts mistakes.
func LowerIsBetter(name string) bool {
	mistakes := []string{"wer", "oracle_wer", "cer", "substitutions", "deletions", "insertions", "casing", "ece", "overconfidence", "aurc", "sensitivity",
		"unreadable_rate", "position_bias"}
	return strings.HasSuffix(name, "error_rate") || slices.Contains(mistakes, name)
}

// IsMeanShare reports whether a metric is the mean of a number from 0 to 1 for each row.
func IsMeanShare(name string) bool {
	return strings.HasSuffix(name, "accuracy") || strings.HasPrefix(name, "rouge") ||
		slices.Contains([]string{"exact_match", "token_f1", "sentence_error_rate", "unreadable_rate"}, name)
}

// RowsNeeded is how many rows a block should have for a metric to mean something in it. It is 0 where one will do.
func RowsNeeded(name string) int {
	if slices.Contains([]string{"pearson", "spearman", "aurc", "position_bias"}, name) {
		return 4
	}
	return 0
}

// Write returns a metric's value in each block, as a report stores it.
func Write[M ~map[string]float64](name string, blocks []M) string {
	words := make([]string, len(blocks))
	for i, block := range blocks {
		words[i] = undefined
		if value, defined := block[name]; defined {
			words[i] = strconv.FormatFloat(value, 'g', 4, 64)
		}
	}
	return strings.Join(words, " ")
}

// Read is the reverse of Write. A block with no value is NaN.
func Read(text string) (values []float64) {
	for word := range strings.FieldsSeq(text) {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsInf(value, 0) {
			value = math.NaN()
		}
		values = append(values, value)
	}
	return values
}
