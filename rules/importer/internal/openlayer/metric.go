package openlayer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
)

func isClassMetric(name string) bool {
	return slices.Contains([]string{"accuracy", "precision", "recall", "f1"}, name)
}

func (t *threshold) metric() rule {
	switch name := t.measurement; {
	case isClassMetric(name):
		return rule{gate: t.compareShare(name)}
	case name == "meanExactMatch":
		return rule{keys: asserting("output == expected"), gate: t.compareShare("pass_rate")}
	case name == "meanQuasiExactMatch" && t.task == "generation":
		return rule{gate: t.compareShare("exact_match")}
	case name == "meanEditDistance":
		return onTotals(t.compare("mean(edit_distance(output, expected))"))
	case name == "mae":
		return onTotals(t.compare("mean(abs(output - expected))"))
	case name == "mse":
		return onTotals(t.compare("mean((output - expected) ** 2)"))
	case name == "rmse":
		return onTotals(t.compare("mean((output - expected) ** 2) ** 0.5"))
	case strings.HasSuffix(name, "Latency"):
		return t.recorded("Latency", "(latency_ms ?? row.openlayer_latency ?? row.latency ?? nil)")
	case strings.HasSuffix(name, "Tokens"):
		return t.recorded("Tokens", column("openlayer_num_of_tokens"))
	case strings.HasSuffix(name, "Cost"):
		return t.recorded("Cost", column("openlayer_cost"))
	case name == "meanSemanticSimilarity":
		return rule{skip: name + " needs Openlayer's embedding model; the similarity task can test with one of your own"}
	case strings.HasPrefix(name, "context") || slices.Contains([]string{"correctness", "answerRelevancy", "faithfulness", "hallucination"}, name):
		return rule{skip: name + " is scored by Openlayer's own judge; write the criterion as judge(rubric, output)"}
	}
	return t.unsupported()
}

// recorded gates a number that only some data has. With none, the test has no cases and is skipped.
func (t *threshold) recorded(noun, number string) rule {
	r := t.total(noun, number)
	r.where = filled(number)
	return r
}

// filled is the condition that a cell is neither null nor empty.
func filled(cell string) string { return "trim(" + cell + ` ?? "") != ""` }

func (t *threshold) rubric() rule {
	var index int
	if _, err := fmt.Sscanf(t.measurement, "criteria%dMeanScore", &index); err != nil {
		return t.unsupported()
	}
	criteria := t.parameter("criteria_list").Children()
	if index < 0 || index >= len(criteria) || criteria[index].Get("criteria").Text() == "" {
		t.Mistake(t.node, "%s needs an entry number %d, counted from 0, with its criteria in criteria_list", t.measurement, index)
		return rule{}
	}
	rubric, text := criteria[index].Get("criteria").Text(), "output"
	if strings.Contains(strings.ToLower(rubric), "context") {
		text = `(row.context == nil ? "" : "Context: " + string(row.context) + "\n\nResponse: ") + output`
	}
	score := "judge(" + strconv.Quote(rubric) + ", " + text + ")"
	r := rule{keys: asserting(score + " >= 0.5"), gate: t.compareShare("pass_rate")}
	if !strings.EqualFold(criteria[index].Get("scoring").Text(), "Yes or No") {
		r = onTotals(t.compareShare("mean(" + score + ")"))
	}
	r.keys = append(draft.Table{{Key: "needs", Value: "judge"}}, r.keys...)
	return r
}
