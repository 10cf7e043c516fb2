package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// tagger scores named entities. Item.Truth has a labelled row's entities as spans of the original text.
type tagger struct {
	task.Plain
	config task.Config
}

func newTagger(config task.Config) (task.Scorer, error) { return &tagger{config: config}, nil }

func (*tagger) Expect(item *task.Item) error {
	if item.Expected != nil {
		item.Truth = item.Spans
	}
	return nil
}

// inCodePoints converts tidy entities for a report.
func inCodePoints(entities []sdk.Entity, text string) []report.Entity {
	converted := make([]report.Entity, len(entities))
	offset, start := 0, 0
	for i, entity := range entities {
		start += utf8.RuneCountInString(text[offset:entity.Start])
		offset = entity.Start
		converted[i] = report.Entity{Label: entity.Label, Start: start, End: start + utf8.RuneCountInString(text[entity.Start:entity.End])}
	}
	return converted
}

// answered returns an item's entities, or none if its answer broke.
func answered(item *task.Item) []sdk.Entity {
	if item.Answer.Err != nil {
		return nil
	}
	return item.Answer.Entities
}

// alignmentOf leads from the original text to the item's own.
func alignmentOf(item *task.Item) alignment {
	if item.Original == nil || len(item.Edits) == 0 {
		return align(item.Inputs[0], item.Inputs[0], nil)
	}
	return align(item.Original.Inputs[0], item.Inputs[0], item.Edits[0])
}

func (*tagger) Correct(item *task.Item) bool {
	want, labelled := item.Truth.([]sdk.Entity)
	return labelled && alignmentOf(item).match(want, answered(item)).equal()
}

func (*tagger) Agrees(item *task.Item) bool {
	return alignmentOf(item).match(answered(item.Original), answered(item)).equal()
}

func (*tagger) Explain(item *task.Item) string {
	want, labelled := item.Truth.([]sdk.Entity)
	missed, extra := "missed", "wrongly found"
	if item.Original != nil {
		want, missed, extra = answered(item.Original), "lost", "gained"
	} else if !labelled {
		return "the row has no expected entities"
	}
	a := alignmentOf(item)
	m := a.match(want, answered(item))
	var parts []string
	if len(m.missed) > 0 {
		parts = append(parts, missed+" "+listEntities(m.missed, a.before))
	}
	if len(m.extra) > 0 {
		parts = append(parts, extra+" "+listEntities(m.extra, a.after))
	}
	return strings.Join(parts, "; ")
}

func listEntities(entities []sdk.Entity, text string) string {
	var names []string
	for i, entity := range entities {
		if i == maxListedLabels {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(entities)-i)
		}
		names = append(names, entity.Label+" "+record.Shown(text[entity.Start:entity.End]))
	}
	return strings.Join(names, ", ")
}

func (*tagger) Describe(item *task.Item, c *report.Case) {
	c.Entities = inCodePoints(answered(item), item.Inputs[0])
	if item.Original != nil && c.Original != nil {
		c.Original.Entities = inCodePoints(answered(item.Original), item.Original.Inputs[0])
	}
}

func (s *tagger) NewTotals(uses func(string) bool) task.Totals {
	gated := slices.ContainsFunc(ner().Metrics, func(metric task.Metric) bool { return uses(metric.Name) })
	return &entityTotals{config: &s.config, gated: gated}
}

type entityTotals struct {
	config   *task.Config
	gated    bool
	Expected int        `json:"expected"`
	Answered int        `json:"answered"`
	Correct  int        `json:"correct"`
	Labels   labelTable `json:"labels"`
	// Rows counts the labelled rows, and Unread those whose recorded output could not be read.
	// UnreadEmpty are those among them that expect no entity.
	Rows        int `json:"rows,omitempty"`
	Unread      int `json:"unread,omitempty"`
	UnreadEmpty int `json:"unread_empty,omitempty"`
}

func (t *entityTotals) Add(item *task.Item) {
	want, labelled := item.Truth.([]sdk.Entity)
	if !labelled {
		return
	}
	m := alignmentOf(item).match(want, answered(item))
	if t.Rows++; item.Recorded && item.Answer.Err != nil {
		t.Unread++
		if len(want) == 0 {
			t.UnreadEmpty++
		}
	}
	t.Correct += len(m.found)
	t.Expected += len(m.found) + len(m.missed)
	t.Answered += len(m.found) + len(m.extra)
	count := func(side *labelCounts, entities []sdk.Entity, correct int) {
		for _, entity := range entities {
			kind, _ := readLabel(entity.Label)
			side.add(kind, 1, correct)
		}
	}
	count(&t.Labels.Expected, m.found, 1)
	count(&t.Labels.Expected, m.missed, 0)
	count(&t.Labels.Answered, m.found, 0)
	for _, entity := range m.extra {
		kind, _ := readLabel(entity.Label)
		t.Labels.addAnswered(t.config, item, kind)
	}
}

func (t *entityTotals) Merge(totals task.Totals) {
	other := totals.(*entityTotals)
	t.Rows += other.Rows
	t.Unread += other.Unread
	t.UnreadEmpty += other.UnreadEmpty
	t.Expected += other.Expected
	t.Answered += other.Answered
	t.Correct += other.Correct
	t.Labels.merge(&other.Labels)
}

func (t *entityTotals) Rename(rename task.Renamer) { t.Labels.rename(rename) }

func (t *entityTotals) Metrics() report.Metrics {
	if t.Expected+t.Answered == 0 {
		return report.Metrics{}
	}
	metrics := report.Metrics{
		"precision": ratio(t.Correct, t.Answered),
		"recall":    ratio(t.Correct, t.Expected),
		"f1":        ratio(2*t.Correct, t.Expected+t.Answered),
	}
	if t.Labels.complete() {
		metrics["macro_f1"] = t.Labels.macro().F1
	}
	for _, o := range t.overlooked() {
		o.Undefine(metrics)
	}
	return metrics
}

// overlooked follows from an unread output being no false positive: precision overlooks them all, and F1
// those of rows that expect no entity.
func (t *entityTotals) overlooked() [2]Overlooked {
	return [...]Overlooked{
		{LeftOut: t.Unread, Rows: t.Rows, MayAbstain: true, Lacking: "output that can be read", Metrics: []string{"precision"}},
		{LeftOut: t.UnreadEmpty, Rows: t.Rows, MayAbstain: true, Lacking: "expected entity and no output that can be read", Metrics: []string{"f1", "macro_f1"}},
	}
}

func (t *entityTotals) Warnings(general []string) []string {
	if !t.gated {
		return general
	}
	for _, o := range t.overlooked() {
		general = o.Warn(general)
	}
	return general
}

func (t *entityTotals) Details() *report.Details {
	if scores := t.Labels.scores(); len(scores) > 0 {
		return &report.Details{Labels: scores}
	}
	return nil
}

// Check minds the types only where a threshold names a metric. A CoNLL file always has tags, and a
// model with other types can still be tested on its sentences.
func (t *entityTotals) Check() error {
	if !t.gated {
		return nil
	}
	return t.Labels.mismatch(t.config.Recorded)
}
