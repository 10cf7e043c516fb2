package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/sdk"
)

// The places in Item.Extra. A task has no names for those that it does not read.
const (
	extraSpeaker = iota
	extraAnnotation
	extraFoundSlots
	extraOrigin
	extraReference
	extraHypothesis
	extraOffset
	extraDuration
)

func speechTasks() []Task {
	audio := singles("codedWvnm", "audio", "audio_filepath", "audio_path", "wav", "path", "file_name", "file")
	intent := []string{"intent", "expected_intent", "expected", "label"}
	foundIntent := []string{"predicted_intent", "output", "prediction"}
	extra := [][]string{
		extraSpeaker:    {"speaker", "speaker_id"},
		extraAnnotation: {"annotation", "annotations", "slots", "expected_slots"},
		extraFoundSlots: {"predicted_slots", "predicted_annotation", "predicted_entities"},
		extraOrigin:     {"origin"},
		extraReference:  {"transcription", "reference", "transcript", "text", "sentence"},
		extraHypothesis: {"hypothesis", "predicted_transcription", "pred_text"},
		extraOffset:     {"offset"},
		extraDuration:   {"duration"},
	}
	recognition := slices.Clone(extra)
	clear(recognition[extraAnnotation:extraOffset])
	return []Task{
		{
			Name: "asr", Inputs: audio, Extra: recognition, Gives: []string{"transcript"},
			Expected: []string{"transcription", "reference", "expected", "transcript", "text", "sentence"},
			Output:   slices.Concat(extra[extraHypothesis], []string{"output", "prediction"}),
			expect:   expectTranscript,
			read:     func(item *Item) error { return readTranscript(item, &item.Answer) },
		},
		{
			Name: "nlu", Inputs: singles("transcription", "text", "utterance", "input", "sentence"), Expected: intent, Output: foundIntent,
			Extra: extra[:extraReference], Gives: []string{"intent", "slots", "entities"}, Answers: extra[extraFoundSlots],
			expect: expectIntent, read: readMeaning,
		},
		{
			Name: "asr-nlu", Inputs: audio, Expected: intent, Output: foundIntent, Extra: extra,
			Gives: []string{"transcript", "intent", "slots", "entities"}, Answers: slices.Concat(extra[extraFoundSlots], extra[extraHypothesis]),
			expect: expectIntent, read: readBothStages,
		},
	}
}

func (item *Item) extra(place int) any {
	if place < len(item.Extra) {
		return item.Extra[place]
	}
	return nil
}

// expectTranscript reads a missing reference as empty: such a row is scored, never dropped.
func expectTranscript(item *Item) error {
	item.Expected = firstSet(item.Expected, "")
	return nil
}

// expectIntent leaves nil to a row that expects nothing at all.
func expectIntent(item *Item) error {
	if !blank(item.Expected) {
		return nil
	}
	annotation, _ := Slots(item.extra(extraAnnotation))
	hasSlots := !slices.Contains([]string{"", "{}", "[]"}, Written(annotation))
	if item.Expected = nil; hasSlots || item.extra(extraReference) != nil {
		item.Expected = ""
	}
	return nil
}

func readTranscript(item *Item, heard *sdk.Answer) error {
	transcript := firstSet(heard.Output, "")
	if _, ok := scalar(transcript); !ok {
		return fmt.Errorf("the transcript must be text, but is %s", Shown(transcript))
	}
	item.Transcript, item.Score = transcript, heard.Meta["confidence"]
	return nil
}

func readBothStages(item *Item) error {
	if item.Heard == nil {
		item.Heard = &sdk.Answer{Output: item.extra(extraHypothesis)}
	}
	if err := readTranscript(item, item.Heard); err != nil {
		return err
	}
	return readMeaning(item)
}

// readMeaning takes an output that is an intent, or an object or JSON text with intent and slots.
func readMeaning(item *Item) (err error) {
	answer := &item.Answer
	intent, slots, confidence := answer.Output, answer.Slots, answer.Meta["confidence"]
	if item.Recorded {
		slots = item.extra(extraFoundSlots)
	} else if isEmpty := intent == nil && slots == nil && answer.Entities == nil; isEmpty {
		return errors.New(`the model answered null; give an intent, or "" for none`)
	}
	if intent, err = withoutReasoning(intent); err != nil {
		return fmt.Errorf("in the output, %w", err)
	}
	if cell, ok := intent.(string); ok && strings.HasPrefix(cell, "{") {
		if intent, err = Slots(cell); err != nil {
			return fmt.Errorf("the output is %w", err)
		}
	}
	object, _ := intent.(map[string]any)
	if inner, has := object["intent"]; has {
		intent, slots = inner, firstSet(slots, object["slots"], object["entities"])
		object, _ = intent.(map[string]any)
	}
	if name, has := object["name"]; has {
		intent, confidence = name, firstSet(confidence, object["confidence"])
	}
	name, ok := scalar(firstSet(intent, ""))
	if !ok {
		return fmt.Errorf("the output must be the name of an intent, but is %s", Shown(answer.Output))
	}
	if score, scored := answer.Scores[name]; scored {
		confidence = score
	}
	if answer.Slots, err = Slots(slots); err != nil {
		return fmt.Errorf("the answer's slots: %w", err)
	}
	item.Intent, item.Score = strings.Join(strings.Fields(name), " "), confidence
	return nil
}

func firstSet(values ...any) any {
	for _, value := range values {
		if value != nil {
			return value
		}
	}
	return nil
}
