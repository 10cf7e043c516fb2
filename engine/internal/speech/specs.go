// Package speech has the tasks asr, nlu and asr-nlu.
package speech

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/rules/record"
)

// The places in Item.Extra.
var (
	extraSpeaker, extraAnnotation, extraFoundSlots = place("speaker"), place("annotation"), place("predicted_slots")
	extraOrigin, extraReference, extraHypothesis   = place("origin"), place("transcription"), place("hypothesis")
	extraOffset, extraDuration                     = place("offset"), place("duration")
)

func place(column string) int {
	return slices.IndexFunc(record.TaskNamed("asr-nlu").Extra, func(usual []string) bool { return usual[0] == column })
}

// Specs returns the speech tasks.
func Specs() []task.Spec {
	recognition := []task.Metric{
		{Name: "wer", Doc: "Word error rate: substitutions, deletions and insertions over the words of all references. It can pass 1."},
		{Name: "cer", Doc: "Character error rate, counting one space between words."},
		{Name: "substitutions", Doc: "Words heard as other words."},
		{Name: "deletions", Doc: "Words of the references that were not heard."},
		{Name: "insertions", Doc: "Words heard that were not said."},
		{Name: "casing", Doc: "Words that differ only in case; they are errors only with case_sensitive."},
		{Name: "sentence_error_rate", Doc: "The share of rows with any word error."},
		{Name: "oracle_wer", Doc: "Word error rate of the best entry in each n-best list, where the model gives such lists."},
	}
	understanding := []task.Metric{
		{Name: "intent_accuracy", Doc: "The share of rows with the right intent, in any entry of an n-best list."},
		{Name: "top_intent_accuracy", Doc: "The same for the first entry alone, where the model gives n-best lists."},
		{Name: "intent_f1", Doc: "The mean F1 of the intents."},
		{Name: "slot_error_rate", Doc: "Wrong, missed and spurious slots over the expected ones. It can pass 1."},
		{Name: "slot_f1", Doc: "F1 over all mentions of slots."},
		{Name: "nlu_accuracy", Doc: "The share of rows whose intent and slots are all right."},
	}
	return []task.Spec{
		{Name: "asr", KeepsRows: true, Metrics: recognition, New: stages{hears: true}.newScorer},
		{Name: "nlu", KeepsRows: true, Metrics: understanding, New: stages{understands: true}.newScorer},
		{Name: "asr-nlu", KeepsRows: true, Metrics: slices.Concat(recognition, understanding), New: stages{hears: true, understands: true}.newScorer},
	}
}
