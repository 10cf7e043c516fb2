package speech

import (
	"fmt"
	"strings"

	"sync/atomic"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/engine/internal/speech/slot"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// stages says which of recognition and understanding a task has.
type stages struct{ hears, understands bool }

type scorer struct {
	task.Plain
	stages
	config task.Config
	rules  *adjudicate.Rules
	slots  slot.Reader
	// scoresWords and scoresSlots say that the data has references and annotations.
	scoresWords, scoresSlots bool
	// unasked numbers the transcripts that a dry run makes up.
	unasked atomic.Int64
}

// truth is what a row expects. meaning is nil where it has neither intent nor slots.
type truth struct {
	reference adjudicate.Text
	meaning   *meaning
}

// reading is an answer made ready to compare. In each list the model's first choice comes first.
type reading struct {
	transcript       adjudicate.Text
	otherTranscripts []adjudicate.Text
	meanings         []meaning
	// unheard says that the transcript is empty because it failed or could not be read.
	unheard bool
	// alignment and graded are against the row's truth.
	alignment alignment
	graded    *grade
}

func (st stages) newScorer(config task.Config) (task.Scorer, error) {
	adjmap, err := readMap(config)
	if err != nil {
		return nil, err
	}
	rules, err := adjudicate.New(adjmap, config.Data.Normalize, config.Data.CaseSensitive)
	if err != nil {
		return nil, err
	}
	s := &scorer{stages: st, config: config, rules: rules, slots: slot.Reader{Rules: rules}}
	s.scoresSlots = s.has(extraAnnotation)
	if s.scoresWords = config.HasExpected; st.understands {
		s.scoresWords = s.has(extraReference) && (!config.Recorded || s.has(extraHypothesis))
	}
	return s, nil
}

// Lacks says which column a metric needs that the data does not have.
func (s *scorer) Lacks(metric string) string {
	switch ofSlots := strings.HasPrefix(metric, "slot_"); {
	case ofSlots && !s.scoresSlots:
		return "annotation"
	case ofSlots && s.config.Recorded && !s.has(extraFoundSlots):
		return "predicted_slots"
	case ofSlots || s.scoresWords || strings.Contains(metric, "intent") || metric == "nlu_accuracy" || !s.understands:
		return ""
	case !s.has(extraReference):
		return "transcription"
	}
	return "hypothesis"
}

func (s *scorer) has(extra int) bool {
	return extra < len(s.config.HasExtra) && s.config.HasExtra[extra]
}

func extra(item *task.Item, place int) any {
	if place < len(item.Extra) {
		return item.Extra[place]
	}
	return nil
}

// asText reads a missing value as empty: a row with no hypothesis is scored, never dropped.
func asText(value any) (string, bool) {
	if _, isList := value.([]any); isList || value == nil {
		return "", !isList
	}
	return record.Text(value)
}

func (s *scorer) words(what string, value any) (adjudicate.Text, error) {
	text, ok := asText(value)
	if !ok {
		return adjudicate.Text{}, fmt.Errorf("the %s must be text, but is %s", what, record.Shown(value))
	}
	return s.rules.Text(text)
}

// reference returns the row's transcription as it was given.
func (s *scorer) reference(item *task.Item) any {
	if s.understands {
		return extra(item, extraReference)
	}
	return item.Expected
}

// heard returns the recogniser's answer.
func (s *scorer) heard(item *task.Item) *sdk.Answer {
	switch {
	case !s.understands:
		return &item.Answer
	case item.Heard != nil:
		return item.Heard
	}
	return &sdk.Answer{}
}

// utterance returns the text that understanding was given.
func (s *scorer) utterance(item *task.Item) string {
	if s.hears {
		text, _ := asText(s.heard(item).Output)
		return text
	}
	if len(item.Inputs) == 0 {
		return ""
	}
	return item.Inputs[0]
}

func (s *scorer) Expect(item *task.Item) (err error) {
	t := new(truth)
	item.Truth = t
	if s.scoresWords {
		if t.reference, err = s.words("transcription", s.reference(item)); err != nil {
			return err
		}
	}
	if s.understands {
		t.meaning, err = s.expectMeaning(item)
	}
	return err
}

func (s *scorer) expectMeaning(item *task.Item) (m *meaning, err error) {
	name, ok := asText(item.Expected)
	if !ok {
		return nil, fmt.Errorf("the intent must be a name, but is %s", record.Shown(item.Expected))
	}
	m = new(meaning)
	if m.given, err = record.Slots(extra(item, extraAnnotation)); err != nil {
		return nil, fmt.Errorf("the annotation: %w", err)
	}
	text, _ := asText(extra(item, extraReference))
	if !s.hears {
		text = s.utterance(item)
	}
	if m.slots, err = s.slots.Read(m.given, text); err != nil {
		return nil, fmt.Errorf("the annotation: %w", err)
	}
	if m.intent, err = s.intent(name); err != nil || m.intent.Key == "" && len(m.slots) == 0 {
		return nil, err
	}
	if !s.hears {
		item.Spans = slot.Locate(m.slots, text)
	}
	return m, nil
}

func (s *scorer) Read(item *task.Item) error {
	r := new(reading)
	item.Memo = r
	if s.hears {
		if err := s.readTranscripts(r, s.heard(item)); err != nil {
			return err
		}
	}
	if !s.understands {
		return nil
	}
	top, err := s.readMeaning(&item.Item, s.utterance(item))
	if err != nil {
		return err
	}
	if item.Recorded {
		top.origin = originOf(extra(item, extraOrigin))
	}
	// Expressions see the intent as adjudicated, and entities as slots.
	r.meanings, item.Intent, item.Answer.Slots = []meaning{top}, top.intent.Shown, top.given
	for _, answer := range item.Answer.Alternatives {
		other := record.Item{Answer: answer}
		if err := record.TaskNamed("nlu").Read(&other); err != nil {
			return err
		}
		m, err := s.readMeaning(&other, s.utterance(item))
		if err != nil {
			return err
		}
		r.meanings = append(r.meanings, m)
	}
	return nil
}

func (s *scorer) readTranscripts(r *reading, heard *sdk.Answer) (err error) {
	if r.transcript, err = s.words("transcript", heard.Output); err != nil {
		return err
	}
	for _, alternative := range heard.Alternatives {
		other, err := s.words("transcript", alternative.Output)
		if err != nil {
			return err
		}
		r.otherTranscripts = append(r.otherTranscripts, other)
	}
	return nil
}

// view returns what the item expects and what it got. A failed call got nothing, except that a
// transcript still counts when only the understanding of it failed.
func (s *scorer) view(item *task.Item) (*truth, *reading) {
	t, _ := item.Truth.(*truth)
	if t == nil {
		t = new(truth)
	}
	r, _ := item.Memo.(*reading)
	if r != nil && item.Answer.Err == nil {
		return t, r
	}
	r = &reading{meanings: make([]meaning, 1)}
	if heard := s.heard(item); s.hears && (heard.Err != nil || s.readTranscripts(r, heard) != nil) {
		r.transcript, r.unheard = adjudicate.Text{}, true
	}
	return t, r
}
