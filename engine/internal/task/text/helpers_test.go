package text

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func scorerFor(t fataler, name string, config task.Config) task.Scorer {
	t.Helper()
	config.HasExpected = true
	for _, spec := range Specs() {
		if spec.Name == name {
			scorer, err := spec.New(config)
			must(t, err)
			return reader{scorer, record.TaskNamed(name), config.Recorded}
		}
	}
	t.Fatalf("no task %s", name)
	return nil
}

// reader puts the task's reading of a row before the scorer's, as the pipeline does.
type reader struct {
	task.Scorer
	reading  *record.Task
	recorded bool
}

func (r reader) Expect(item *task.Item) error {
	if err := r.reading.Expect(&item.Item); err != nil {
		return err
	}
	return r.Scorer.Expect(item)
}

func (r reader) Read(item *task.Item) error {
	item.Recorded = r.recorded
	if err := r.reading.Read(&item.Item); err != nil {
		return err
	}
	return r.Scorer.Read(item)
}

// answeredRow takes a row through the scorer as the pipeline does.
func answeredRow(t fataler, scorer task.Scorer, input string, expected any, answer sdk.Answer) *task.Item {
	t.Helper()
	item := &task.Item{Item: record.Item{Inputs: []string{input}, Expected: expected, Answer: answer}}
	must(t, scorer.Expect(item))
	if answer.Err == nil {
		item.Answer.Err = scorer.Read(item)
	}
	return item
}

func variantOf(t fataler, scorer task.Scorer, original *task.Item, answer sdk.Answer, edits ...sdk.Edit) *task.Item {
	t.Helper()
	text := original.Inputs[0]
	for i := len(edits) - 1; i >= 0; i-- {
		text = text[:edits[i].Start] + edits[i].Text + text[edits[i].End:]
	}
	item := &task.Item{
		Item:     record.Item{Inputs: []string{text}, Expected: original.Expected, Answer: answer},
		Original: original, Edits: [][]sdk.Edit{edits}, Truth: original.Truth,
	}
	must(t, scorer.Read(item))
	return item
}

func all(string) bool  { return true }
func none(string) bool { return false }

// totalOf adds up pairs of an expected value and an output.
func totalOf(t fataler, scorer task.Scorer, uses func(string) bool, pairs ...any) task.Totals {
	t.Helper()
	totals := scorer.NewTotals(uses)
	for i := 0; i < len(pairs); i += 2 {
		totals.Add(answeredRow(t, scorer, "text", pairs[i], sdk.Answer{Output: pairs[i+1]}))
	}
	return totals
}

// wantMetrics takes NaN for a metric that must be undefined.
func wantMetrics(t *testing.T, got, want report.Metrics) {
	t.Helper()
	for name, value := range want {
		if have, defined := got[name]; defined == math.IsNaN(value) || math.Abs(have-value) > 1e-9 {
			t.Errorf("%s = %v (defined: %t), want %v", name, have, defined, value)
		}
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if part == "" && err != nil || part != "" && (err == nil || !strings.Contains(err.Error(), part)) {
		t.Errorf("got error %v, want %q", err, part)
	}
}

func asJSON(t fataler, values ...any) string {
	t.Helper()
	data, err := json.Marshal(values)
	must(t, err)
	return string(data)
}

func fromJSON(t fataler, text string) (value any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}
