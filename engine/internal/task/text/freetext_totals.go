package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/exact"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/task/internal/contrast"
	"github.com/jostle/jostle/engine/internal/task/internal/overlap"
	"github.com/jostle/jostle/engine/report"
)

// overlapScores are one item's values, in the order of overlapMetrics.
type overlapScores [5]float64

func (s *freeText) NewTotals(uses func(string) bool) task.Totals {
	policy := s.config.Recorded && s.measure == byRougeL
	used := func(metric task.Metric) bool { return uses(metric.Name) }
	textsMeasured := slices.ContainsFunc(overlapMetrics(), used) || !policy && !s.config.CallsExpected
	callsMeasured := slices.ContainsFunc(callMetrics(), used) || !policy || s.config.CallsExpected
	if !s.config.HasExpected || !textsMeasured && !callsMeasured {
		return &noTotals{}
	}
	return &overlapTotals{scorer: s, textsMeasured: textsMeasured}
}

// rowScores are the best over an item's references, for each metric.
type rowScores struct {
	best overlapScores
	// falseMatch says that the exact match holds only because it drops a number's sign, point or stroke.
	falseMatch bool
}

// scores returns nil for an item that has no reference, and zeros for one that was not answered.
func (s *freeText) scores(item *task.Item) *rowScores {
	if known, ok := item.Memo.(*rowScores); ok && item.Answer.Err == nil {
		return known
	}
	output := readReply(item.Answer.Output)
	references := s.references(item, output.text)
	if len(references) == 0 {
		return nil
	}
	row := new(rowScores)
	if item.Answer.Err != nil || output.missing != "" {
		return row
	}
	readings, trueMatch := []string{output.text}, false
	if code, leadIn := presented(output.text); leadIn != "" {
		readings = append(readings, code)
	}
	for _, reference := range slices.DeleteFunc(references, func(r reply) bool { return r.missing != "" }) {
		for _, reading := range readings {
			scores := s.score(reading, reference.text)
			row.best.raise(scores)
			trueMatch = trueMatch || scores[0] == 1 && !numbersDiffer(reading, reference.text)
		}
	}
	row.falseMatch = row.best[0] == 1 && !trueMatch
	item.Memo = row
	return row
}

func (best *overlapScores) raise(scores overlapScores) {
	for i, score := range scores {
		best[i] = max(best[i], score)
	}
}

func (s *freeText) score(output, reference string) overlapScores {
	m := overlap.Borrow()
	defer m.Release()
	style := overlap.StyleFor(output, reference)
	m.A, m.B = overlap.Answer(m.A, output, style), overlap.Answer(m.B, reference, style)
	match, tokenF1 := 0.0, m.TokenF1(m.A, m.B)
	if slices.Equal(m.A, m.B) || sameContainer(output, reference) {
		match, tokenF1 = 1, 1
	}
	if !s.config.Language.IsEnglish() {
		// The published way cuts a word at each accented letter.
		style = overlap.Universal
	}
	m.A, m.B = overlap.Words(m.A, output, style), overlap.Words(m.B, reference, style)
	return overlapScores{match, tokenF1, m.Rouge1(m.A, m.B), m.Rouge2(m.A, m.B), m.RougeL(m.A, m.B)}
}

func sameContainer(a, b string) bool {
	x, _ := parseJSON(a)
	if !isContainer(x) {
		return false
	}
	y, _ := parseJSON(b)
	return equalJSON(x, y)
}

// numbersDiffer is for texts that are equal but for their punctuation.
func numbersDiffer(a, b string) bool {
	if a == b || !strings.ContainsAny(a+b, "0123456789+") || sameContainer(a, b) {
		return false
	}
	x, _ := contrast.Read(a)
	y, _ := contrast.Read(b)
	return contrast.Find(x, y) != ""
}

type overlapTotals struct {
	noTotals
	scorer        *freeText
	textsMeasured bool
	Rows          int                             `json:"rows"`
	Sums          [len(overlapScores{})]exact.Sum `json:"sums"`
	// FalseMatches counts the rows whose exact match overlooks another number.
	FalseMatches int        `json:"false_matches,omitempty"`
	Calls        callTotals `json:"calls,omitzero"`
}

func (t *overlapTotals) Add(item *task.Item) {
	t.Calls.add(t.scorer, item)
	if !t.textsMeasured {
		return
	}
	if scores := t.scorer.scores(item); scores != nil {
		t.Rows++
		for i, score := range scores.best {
			t.Sums[i].Add(score)
		}
		if scores.falseMatch {
			t.FalseMatches++
		}
	}
}

func (t *overlapTotals) Merge(totals task.Totals) {
	if other, ok := totals.(*overlapTotals); ok {
		t.Rows += other.Rows
		t.Calls.merge(other.Calls)
		t.FalseMatches += other.FalseMatches
		for i := range t.Sums {
			t.Sums[i].Merge(&other.Sums[i])
		}
	}
}

func (t *overlapTotals) Metrics() report.Metrics {
	metrics := t.Calls.metrics()
	if t.Rows > 0 {
		for i, metric := range overlapMetrics() {
			metrics[metric.Name] = t.Sums[i].Value() / float64(t.Rows)
		}
	}
	return metrics
}

func (t *overlapTotals) Warnings(general []string) []string {
	if t.FalseMatches == 0 {
		return general
	}
	return append(general, fmt.Sprintf("exact_match drops punctuation, as SQuAD's does, and so counts %d of %d rows whose number or sign is not the expected one; "+
		"a test without a threshold compares those too", t.FalseMatches, t.Rows))
}

// noTotals stands in where there is nothing to measure.
type noTotals struct{}

func (*noTotals) Add(*task.Item)           {}
func (*noTotals) Merge(task.Totals)        {}
func (*noTotals) Metrics() report.Metrics  { return report.Metrics{} }
func (*noTotals) Details() *report.Details { return nil }
func (*noTotals) Check() error             { return nil }
