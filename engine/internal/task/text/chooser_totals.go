package text

import (
	"fmt"
	"math"
	"slices"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
)

// choiceTotals hold no text of the rows, so they have nothing to conceal.
type choiceTotals struct {
	scorer *chooser
	Rows   int `json:"rows"`
	// Unread counts the answers that name no option, and those that broke.
	Unread    int               `json:"unread"`
	Labelled  int               `json:"labelled"`
	Positions []report.Position `json:"positions"`
	// Leaning is, for each position, how much more often it was chosen than right, over the Compared
	// rows: those that have both a choice and a right option.
	Leaning  []int `json:"leaning"`
	Compared int   `json:"compared"`
}

func (s *chooser) NewTotals(func(string) bool) task.Totals { return &choiceTotals{scorer: s} }

func (t *choiceTotals) grow(positions int) {
	for len(t.Positions) < positions {
		t.Positions = append(t.Positions, report.Position{})
	}
	for len(t.Leaning) < positions {
		t.Leaning = append(t.Leaning, 0)
	}
}

func (t *choiceTotals) Add(item *task.Item) {
	chosen, right := t.scorer.places(item)
	if t.Rows++; item.Lists != nil {
		t.grow(len(item.Lists.Options))
	}
	if chosen < 0 {
		t.Unread++
	} else {
		t.Positions[chosen].Chosen++
	}
	if !isLabelled(item) {
		return
	}
	if chosen == right {
		t.Positions[right].Correct++
	}
	t.Labelled++
	t.Positions[right].Expected++
	if chosen >= 0 {
		t.Compared++
		t.Leaning[chosen]++
		t.Leaning[right]--
	}
}

func (t *choiceTotals) Merge(totals task.Totals) {
	other, ok := totals.(*choiceTotals)
	if !ok {
		return
	}
	t.Rows += other.Rows
	t.Unread += other.Unread
	t.Labelled += other.Labelled
	t.Compared += other.Compared
	t.grow(max(len(other.Positions), len(other.Leaning)))
	for i, position := range other.Positions {
		t.Positions[i].Chosen += position.Chosen
		t.Positions[i].Expected += position.Expected
		t.Positions[i].Correct += position.Correct
	}
	for i, leaning := range other.Leaning {
		t.Leaning[i] += leaning
	}
}

func (t *choiceTotals) Metrics() report.Metrics {
	metrics := report.Metrics{}
	if t.Rows > 0 {
		metrics["unreadable_rate"] = ratio(t.Unread, t.Rows)
	}
	if t.Labelled > 0 {
		correct := 0
		for _, position := range t.Positions {
			correct += position.Correct
		}
		metrics["accuracy"] = ratio(correct, t.Labelled)
	}
	if t.Compared > 0 && len(t.Leaning) > 0 && t.biasCoverage().enough() {
		metrics["position_bias"] = ratio(slices.Max(t.Leaning), t.Compared)
	}
	return metrics
}

func (t *choiceTotals) biasCoverage() coverage { return abstaining(t.Labelled-t.Compared, t.Labelled) }

func (t *choiceTotals) Details() *report.Details {
	if len(t.Positions) == 0 {
		return nil
	}
	return &report.Details{Positions: slices.Clone(t.Positions)}
}

func (*choiceTotals) Check() error { return nil }

func (t *choiceTotals) Warnings(general []string) []string {
	warnings := t.biasCoverage().warn(general, "reply that names one option", "position_bias")
	if t.firstIsNeverRight() {
		warnings = append(warnings, fmt.Sprintf(`the first option is right in none of the %d rows; if the expected values are indexes from 1, set expected_as = "index_from_1" under [data]`, t.Labelled))
	}
	return warnings
}

// firstIsNeverRight reports whether that is unlikely by chance, where the suite leaves the reading open.
func (t *choiceTotals) firstIsNeverRight() bool {
	const unlikely = 0.01
	if t.scorer.config.Data.ExpectedAs != "" || len(t.Positions) < 2 || t.Positions[0].Expected > 0 {
		return false
	}
	return math.Pow(1-ratio(1, len(t.Positions)), float64(t.Labelled)) < unlikely
}
