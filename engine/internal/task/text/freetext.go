package text

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/task/internal/overlap"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
)

// measure is what decides whether two free texts agree.
type measure int

const (
	byRougeL measure = iota
	byRouge2
	byTokenF1
)

func (m measure) String() string { return [...]string{"ROUGE-L", "ROUGE-2", "token F1"}[m] }

func (m measure) bound() float64 { return [...]float64{0.7, 0.5, 0.8}[m] }

func (m measure) of(a, b string) float64 {
	if strings.TrimSpace(a) == strings.TrimSpace(b) {
		return 1
	}
	meter := overlap.Borrow()
	defer meter.Release()
	cut := overlap.Words
	if m == byTokenF1 {
		cut = overlap.Answer
	}
	meter.A, meter.B = cut(meter.A, a, overlap.Universal), cut(meter.B, b, overlap.Universal)
	switch {
	case len(meter.A) > 0 && slices.Equal(meter.A, meter.B):
		return 1 // also for one word, which has no pairs
	case m == byRougeL:
		return meter.RougeL(meter.A, meter.B)
	case m == byRouge2:
		return meter.Rouge2(meter.A, meter.B)
	}
	return meter.TokenF1(meter.A, meter.B)
}

// freeText scores generation, question answering and summarization. It does no work until it is asked
// for a verdict or a metric, since a policy needs neither.
type freeText struct {
	task.Plain
	measure measure
	config  task.Config
}

func newFreeText(m measure) func(task.Config) (task.Scorer, error) {
	return func(config task.Config) (task.Scorer, error) { return &freeText{measure: m, config: config}, nil }
}

// references returns the right answers to an item, or none if it is not labelled.
func (s *freeText) references(item *task.Item) []string {
	if blank(item.Expected) {
		return nil
	}
	several, ok := item.Expected.([]any)
	if !ok {
		return []string{record.Written(item.Expected)}
	}
	// Where the output is a list too, the expected list is one JSON value.
	output, _ := parseJSON(record.Written(item.Answer.Output))
	if _, listed := output.([]any); listed {
		return []string{record.Written(several)}
	}
	if len(several) == 0 && s.measure == byTokenF1 {
		return []string{""} // a question that has no answer
	}
	var references []string
	for _, reference := range several {
		if reference != nil {
			references = append(references, record.Written(reference))
		}
	}
	return references
}

func (s *freeText) Correct(item *task.Item) bool {
	return item.Answer.Output != nil && s.closest(item, s.references(item)) >= s.measure.bound()-tolerance
}

func (s *freeText) Agrees(item *task.Item) bool {
	before := item.Original.Answer.Output
	return before != nil && item.Answer.Output != nil && !s.silent(item) &&
		s.closest(item, []string{record.Written(before)}) >= s.measure.bound()-tolerance
}

// silent reports an empty output, except to a question, which may have no answer.
func (s *freeText) silent(item *task.Item) bool {
	return s.measure != byTokenF1 && blank(item.Answer.Output)
}

// differentJSON is the closeness of texts that must be equal as JSON and are not.
const differentJSON = -1

func (s *freeText) closest(item *task.Item, references []string) float64 {
	output, best := record.Written(item.Answer.Output), float64(differentJSON)
	got, gotJSON := parseJSON(output)
	for _, reference := range references {
		want, wantJSON := parseJSON(reference)
		switch {
		case gotJSON && wantJSON && equalJSON(got, want):
			return 1
		case gotJSON && wantJSON, isContainer(got), isContainer(want):
		default:
			best = max(best, s.measure.of(output, reference))
		}
	}
	return best
}

func (s *freeText) Explain(item *task.Item) string {
	references, other := s.references(item), "the expected answer"
	if item.Original != nil {
		if item.Original.Answer.Output == nil {
			return "the original's output is null"
		}
		references, other = []string{record.Written(item.Original.Answer.Output)}, "the original's output"
	}
	switch closeness := s.closest(item, references); {
	case item.Answer.Output == nil:
		return "the output is null or missing"
	case len(references) == 0:
		return "the row has no expected answer"
	case s.silent(item):
		return emptyOutput
	case closeness == differentJSON && !strings.ContainsAny(record.Written(item.Answer.Output)+references[0], "{["):
		return "the output is not the same number as " + other
	case closeness == differentJSON:
		return "the output is not the same JSON value as " + other
	default:
		return fmt.Sprintf("%v with %s is %.3g, below %g", s.measure, other, closeness, s.measure.bound())
	}
}

func (s *freeText) Describe(item *task.Item, c *report.Case) { describeScores(item, c) }

// parseJSON reads an object, a list or a number. Any other text is prose, even if it is in quotes.
func parseJSON(text string) (value any, ok bool) {
	text = strings.TrimSpace(text)
	if text == "" || !strings.Contains("{[-0123456789", text[:1]) || !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil
}

func isContainer(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

func equalJSON(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equalJSON)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equalJSON)
	case json.Number:
		b, ok := b.(json.Number)
		if !ok || a == b || !strings.ContainsAny(string(a+b), ".eE") {
			return ok && a == b // long identifiers differ in digits that a float64 loses
		}
		x, errX := a.Float64()
		y, errY := b.Float64()
		return errX == nil && errY == nil && x == y
	}
	return a == b
}
