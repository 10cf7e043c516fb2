package text

import (
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/exact"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

type classTotals struct {
	config *task.Config
	// needsPositive says that a threshold names a metric that, with two classes, is about one of them.
	needsPositive bool
	// needsProbabilities says that a threshold names a metric of the scores.
	needsProbabilities bool

	Rows        int         `json:"rows"`
	Correct     int         `json:"correct"`
	Labels      labelTable  `json:"labels"`
	Confusion   confusion   `json:"confusion"`
	Calibration calibration `json:"calibration"`
	Risk        riskCurve   `json:"risk"`
	Pairs       int         `json:"pairs"`
	Sensitivity exact.Sum   `json:"sensitivity"`
	// Improper counts the answers with a score that is no probability. One such leaves the metrics of
	// the scores undefined, since the others are then likely to be logits that happen to be small.
	Improper int  `json:"improper,omitempty"`
	Gaps     gaps `json:"gaps,omitzero"`
}

func (s *classifier) NewTotals(uses func(string) bool) task.Totals {
	return &classTotals{
		config:             &s.config,
		needsPositive:      uses("f1") || uses("precision") || uses("recall"),
		needsProbabilities: slices.ContainsFunc([]string{"ece", "overconfidence", "aurc", "sensitivity"}, uses),
		Risk:               riskCurve{keepAll: uses("aurc")},
	}
}

func (t *classTotals) Add(item *task.Item) {
	answered, ok := item.Memo.(label)
	ok = ok && item.Answer.Err == nil
	if ok && !hasProbabilities(item) {
		t.Improper++
	}
	if value, defined := sensitivity(item); ok && defined {
		t.Pairs++
		t.Sensitivity.Add(value)
	} else if isPair(item) && !item.Broke() {
		t.Gaps.UnscoredPairs++
	}
	expected, labelled := item.Truth.(label)
	if !labelled {
		return
	}
	if lacksGoldLabel(expected, answered) {
		t.Gaps.NoGold++
		return
	}
	t.addGaps(item, expected)
	correct := 0
	if ok && answered.key == expected.key {
		correct = 1
	}
	t.Rows++
	t.Correct += correct
	t.Labels.Expected.add(expected, 1, correct)
	if !ok {
		return
	}
	t.Confusion.add(expected.key, t.Labels.addAnswered(t.config, item, answered), 1)
	if score, scored := item.Score.(float64); scored && isProbability(score) {
		score = min(score, 1)
		t.Calibration.add(score, correct)
		t.Risk.add(score, correct)
	}
}

func (t *classTotals) Merge(totals task.Totals) {
	other := totals.(*classTotals)
	t.Rows += other.Rows
	t.Correct += other.Correct
	t.Labels.merge(&other.Labels)
	t.Confusion.merge(&other.Confusion)
	t.Calibration.merge(&other.Calibration)
	t.Risk.merge(&other.Risk)
	t.Pairs += other.Pairs
	t.Improper += other.Improper
	t.Gaps.merge(other.Gaps)
	t.Sensitivity.Merge(&other.Sensitivity)
}

func (t *classTotals) Rename(rename task.Renamer) {
	changed := t.Labels.rename(rename)
	if !t.Labels.complete() {
		// No matrix is shown, and its keys are not among those that were renamed.
		t.Confusion = confusion{TooMany: true}
	}
	t.Confusion.rename(changed)
}

// positive returns the key of the class that two-class metrics are about.
func (t *classTotals) positive() (string, bool) {
	keys, named := t.Labels.keys(), labelKey(t.config.Data.Positive)
	if len(t.Labels.Expected.ByKey) == 2 {
		keys = keys[:2]
	}
	alias := task.Alias(named)
	i := slices.IndexFunc(keys, func(key string) bool {
		return named == "" && polarity(key) > 0 || named != "" && (key == named || key == alias)
	})
	if i < 0 {
		return "", false
	}
	return keys[i], true
}

func (t *classTotals) Metrics() report.Metrics {
	metrics := report.Metrics{}
	if t.Pairs > 0 && t.Improper == 0 && t.pairCoverage().enough() {
		metrics["sensitivity"] = t.Sensitivity.Value() / float64(t.Pairs)
	}
	if t.Rows == 0 {
		return metrics
	}
	metrics["accuracy"] = ratio(t.Correct, t.Rows)
	if bins := t.Calibration.bins(); len(bins) > 0 && t.Improper == 0 && t.scoreCoverage().enough() {
		metrics["ece"], metrics["overconfidence"] = calibrationErrors(bins)
		metrics["aurc"], _ = t.Risk.curve()
	}
	if !t.Labels.complete() {
		return metrics
	}
	score := t.Labels.macro()
	metrics["macro_f1"] = score.F1
	if len(t.Labels.Expected.ByKey) <= 2 {
		key, known := t.positive()
		if !known {
			return metrics
		}
		score = t.Labels.score(key)
	}
	metrics["precision"], metrics["recall"], metrics["f1"] = score.Precision, score.Recall, score.F1
	for _, name := range t.overlooking() {
		delete(metrics, name)
	}
	return metrics
}

func (t *classTotals) Details() *report.Details {
	if t.Rows == 0 {
		return nil
	}
	details := &report.Details{Confusion: t.Confusion.matrix(&t.Labels), Labels: t.Labels.scores()}
	if t.Improper == 0 {
		details.Calibration = t.Calibration.bins()
		_, details.RiskCoverage = t.Risk.curve()
	}
	return details
}

func (t *classTotals) Warnings(general []string) []string {
	return t.warnOfStrayLabel(t.warnOfGaps(general))
}

// warnOfStrayLabel points out a label that the model seems to spell in a way of its own.
func (t *classTotals) warnOfStrayLabel(general []string) []string {
	c := t.Confusion.matrix(&t.Labels)
	if t.Rows == 0 || c == nil || len(c.Labels) <= 2 {
		return general
	}
	expected, answered := make([]int, len(c.Labels)), make([]int, len(c.Labels))
	for i, row := range c.Counts {
		for j, count := range row {
			expected[i], answered[j] = expected[i]+count, answered[j]+count
		}
	}
	stray, missed := slices.Index(expected, 0), slices.Index(answered, 0)
	if stray < 0 || missed < 0 || 2*c.Counts[missed][stray] <= expected[missed] {
		return general
	}
	return append(general, fmt.Sprintf("the model answers %q, which the data never expects, and never answers %q; if they are one label, map it with labels", c.Labels[stray], c.Labels[missed]))
}

func (t *classTotals) Check() error {
	expected := &t.Labels.Expected
	if expected.TooMany {
		return fmt.Errorf("the expected column has %v, too many for classes; name the column of labels with expected in [data]", expected)
	}
	if t.Labels.Answered.TooMany && t.Correct == 0 {
		return fmt.Errorf("the outputs are %v, and none is the expected label (%v); "+
			"ask for the label alone in the prompt, and map other words to it with labels = { ... } in [model]", &t.Labels.Answered, expected)
	}
	if err := t.Labels.mismatch(t.config.Recorded); err != nil {
		return err
	}
	if t.Improper > 0 && t.needsProbabilities {
		return fmt.Errorf("%d of the rows have a score outside 0 to 1, and ece, overconfidence, aurc and sensitivity need probabilities; "+
			"apply a softmax to logits, or divide percentages by 100", t.Improper)
	}
	if _, known := t.positive(); known || len(expected.ByKey) != 2 {
		return nil
	}
	if named := t.config.Data.Positive; named != "" {
		return fmt.Errorf("positive = %s in [data] is not one of the data's labels (%v); name one of them", record.Shown(named), expected)
	}
	if t.needsPositive {
		return fmt.Errorf("with two classes (%v), precision, recall and f1 are about one of them; "+
			"name it in [data], as in positive = %s, or use macro_f1", expected, record.Shown(expected.get(expected.keys()[1]).Name))
	}
	return nil
}
