package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
)

func TestUnreadOutputsCannotHideWhereNothingIsExpected(t *testing.T) {
	const (
		entity    = `{"text": "Ann", "entities": [[0, 3, "PER"]], "prediction": [[0, 3, "PER"]]}`
		invented  = `{"text": "Rain", "entities": [], "prediction": {"PER": ["Zed"]}}`
		slot      = `{"text": "Oslo", "intent": "go", "slots": {"c": "Oslo"}, "predicted_intent": "go", "predicted_slots": {"c": "Oslo"}}`
		badSlots  = `{"text": "hi", "intent": "greet", "slots": {}, "predicted_intent": "greet", "predicted_slots": "{'c': 'hi'}"}`
		words     = `{"transcription": "a b", "hypothesis": "a b", "intent": "go", "predicted_intent": "go"}`
		badWords  = `{"transcription": "", "hypothesis": {"text": "thanks"}, "intent": "go", "predicted_intent": "go"}`
		badIntent = `{"transcription": "", "hypothesis": "", "intent": "go", "predicted_intent": "go", "predicted_slots": "{"}`
	)
	for _, c := range []struct {
		task, threshold, good, bad string
		unread                     int
		want                       report.Verdict
		warns                      bool
	}{
		{"ner", "f1 >= 0.99", entity, invented, 11, report.Error, true},
		{"ner", "macro_f1 >= 0.99", entity, invented, 11, report.Error, true},
		{"ner", "f1 >= 0.99", entity, invented, 10, report.Pass, true},
		{"nlu", "slot_f1 >= 0.99", slot, badSlots, 11, report.Error, true},
		{"nlu", "slot_error_rate == 0", slot, badSlots, 11, report.Error, true},
		{"nlu", "slot_f1 >= 0.99", slot, badSlots, 10, report.Pass, true},
		{"asr", "wer == 0", words, badWords, 2, report.Error, true},
		{"asr", "wer == 0", words, badWords, 1, report.Pass, true},
		{"asr", "sentence_error_rate == 0", words, badWords, 1, report.Fail, true},
		{"asr-nlu", "cer == 0", words, badWords, 2, report.Error, true},
		{"asr-nlu", "wer == 0", words, badIntent, 2, report.Pass, false},
	} {
		lines := append(slices.Repeat([]string{c.good}, 20-c.unread), slices.Repeat([]string{c.bad}, c.unread)...)
		r := run(t, fmt.Sprintf("task = %q\n[[test]]\nthreshold = %q", c.task, c.threshold), lines, nil, engine.Options{})
		if warns := strings.Contains(fmt.Sprint(r.Warnings), "rows have no expected"); r.Tests[0].Verdict != c.want || warns != c.warns {
			t.Errorf("%s, %s, %d unread: %s with %v and %q", c.task, c.threshold, c.unread, r.Tests[0].Verdict, r.Metrics, r.Warnings)
		}
	}
}
