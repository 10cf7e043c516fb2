package text

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

type setTotals struct {
	scorer *multiLabeller

	Rows    int `json:"rows"`
	Correct int `json:"correct"`
	// Expected, Answered and Shared count labels, also where there are too many for the table.
	Expected int        `json:"expected"`
	Answered int        `json:"answered"`
	Shared   int        `json:"shared"`
	Labels   labelTable `json:"labels"`
	// Unread rows have an output that is no set, and UnreadEmpty are those of them that expect no label.
	Unread      int `json:"unread,omitempty"`
	UnreadEmpty int `json:"unread_empty,omitempty"`
	// ZeroAndOne counts the rows that expect just the labels 0 and 1, which no classes name.
	ZeroAndOne int `json:"zero_and_one,omitempty"`
}

func (s *multiLabeller) NewTotals(func(string) bool) task.Totals { return &setTotals{scorer: s} }

func (t *setTotals) Add(item *task.Item) {
	expected, labelled := item.Truth.(labelSet)
	if !labelled {
		return
	}
	if t.Rows++; t.Rows == 1 {
		// A class counts towards macro_f1 even if no row has it.
		for _, class := range t.scorer.classes {
			t.Labels.Expected.add(class, 0, 0)
		}
	}
	answered, isRead := item.Memo.(labelSet)
	if !isRead && !item.Broke() {
		if t.Unread++; len(expected) == 0 {
			t.UnreadEmpty++
		}
	}
	if t.scorer.Correct(item) {
		t.Correct++
	}
	if len(t.scorer.classes) == 0 && sameSet(expected, labelSet{{key: "0"}, {key: "1"}}) {
		t.ZeroAndOne++
	}
	t.Expected += len(expected)
	t.Answered += len(answered)
	for _, l := range expected {
		shared := 0
		if answered.has(l) {
			shared = 1
		}
		t.Shared += shared
		t.Labels.Expected.add(l, 1, shared)
	}
	for _, l := range answered {
		t.Labels.addAnswered(&t.scorer.config, item, l)
	}
}

func (t *setTotals) Merge(totals task.Totals) {
	other := totals.(*setTotals)
	t.Rows += other.Rows
	t.Correct += other.Correct
	t.Expected += other.Expected
	t.Answered += other.Answered
	t.Shared += other.Shared
	t.Labels.merge(&other.Labels)
	t.Unread += other.Unread
	t.UnreadEmpty += other.UnreadEmpty
	t.ZeroAndOne += other.ZeroAndOne
}

func (t *setTotals) Rename(rename task.Renamer) { t.Labels.rename(rename) }

func (t *setTotals) Metrics() report.Metrics {
	if t.Rows == 0 {
		return report.Metrics{}
	}
	metrics := report.Metrics{
		"accuracy":        ratio(t.Correct, t.Rows),
		"micro_precision": ratio(t.Shared, t.Answered),
		"micro_recall":    ratio(t.Shared, t.Expected),
		"micro_f1":        ratio(2*t.Shared, t.Expected+t.Answered),
	}
	if t.Expected+t.Answered == 0 {
		metrics["macro_f1"] = 0
	} else if t.Labels.complete() {
		metrics["macro_f1"] = t.Labels.macro().F1
	}
	for _, name := range t.overlooking() {
		delete(metrics, name)
	}
	return metrics
}

// overlooking names the metrics that too many unread outputs escape. None is a false positive, so
// precision overlooks them all, and F1 those of rows that expect no label.
func (t *setTotals) overlooking() (metrics []string) {
	if !abstaining(t.Unread, t.Rows).enough() {
		metrics = append(metrics, "micro_precision")
	}
	if !abstaining(t.UnreadEmpty, t.Rows).enough() {
		metrics = append(metrics, "micro_f1", "macro_f1")
	}
	return metrics
}

func (t *setTotals) Details() *report.Details {
	if scores := t.Labels.scores(); scores != nil {
		return &report.Details{Labels: scores}
	}
	return nil
}

func (t *setTotals) Warnings(general []string) []string {
	if !t.Labels.complete() {
		general = append(general, fmt.Sprintf("there are over %d different labels, which leaves macro_f1 undefined", maxLabels))
	}
	metrics := "micro_precision"
	if undefined := t.overlooking(); len(undefined) > 0 {
		metrics = strings.Join(undefined, ", ")
	}
	return abstaining(t.Unread, t.Rows).warn(general, "set of labels for an output", metrics)
}

func (t *setTotals) Check() error {
	if t.Rows > 1 && t.ZeroAndOne == t.Rows {
		return errors.New("every row expects both the labels 0 and 1; if these are flags, name them in order with classes = [...] under [data]")
	}
	return t.Labels.mismatch(t.scorer.config.Recorded)
}
