// Package reply turns the JSON values that a model sends into an answer, and refuses those of the
// wrong shape.
package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// MaxBytes is the longest reply that is read.
const MaxBytes = 16 << 20

const excerptRunes = 200

// Decode reads JSON as data files are read: a whole number too long for a float64, such as an id, stays text.
func Decode(data []byte) (value any, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	if _, isNumber := value.(float64); !isNumber && !mayHoldLongNumber(data) {
		return value, nil
	}
	if object, syntax := record.Scan(nil, `{"v":`+string(data)+"}"); syntax == nil {
		value, _, _ = object.Get("v")
	}
	return value, nil
}

// mayHoldLongNumber looks for a value that starts with more digits than a float64 is sure to keep.
func mayHoldLongNumber(data []byte) bool {
	const longDigits = 16
	digits := 0
	for i, c := range data {
		if digits++; c < '0' || c > '9' {
			digits = 0
		}
		if digits != longDigits {
			continue
		}
		before := bytes.TrimRight(bytes.TrimSuffix(data[:i+1-longDigits], []byte("-")), " \t\r\n")
		if len(before) > 0 && strings.IndexByte(":,[", before[len(before)-1]) >= 0 {
			return true
		}
	}
	return false
}

// Fields are the parts of a reply, as encoding/json decodes them.
type Fields struct {
	Output, Scores, Entities, Slots, Meta, Alternatives any
	Extras
}

// Named takes the fields from an object that has them under their own names.
func Named(object map[string]any) Fields {
	extras := Extras{ToolCalls: object["tool_calls"], Refusal: object["refusal"]}
	if usage, ok := object["usage"].(map[string]any); ok {
		extras.Usage = usage
	}
	return Fields{first(object, "output", "embedding"), object["scores"], object["entities"], object["slots"], object["meta"], object["alternatives"], extras}
}

// ScoresSuffice reports whether a reply of scores alone is an answer in the task.
func ScoresSuffice(task string) bool { return task == "classification" || task == record.MultiLabel }

// Answer checks the fields. The offsets of entities count code points of the first input, or for a
// recording of its transcript.
func (f Fields) Answer(request *sdk.Request) sdk.Answer {
	var text string
	if request.Audio != nil {
		text, _ = f.Output.(string)
	} else if len(request.Inputs) > 0 {
		text = request.Inputs[0]
	}
	scores, scoresErr := readScores(f.Scores)
	entities, entitiesErr := readEntities(f.Entities, text)
	meta, isObject := f.Meta.(map[string]any)
	var metaErr error
	if f.Meta != nil && !isObject {
		metaErr = fmt.Errorf("meta must be an object, but is %s", Show(f.Meta))
	}
	if err := errors.Join(scoresErr, entitiesErr, metaErr, f.check()); err != nil {
		return sdk.Answer{Err: fmt.Errorf("the model's reply is wrong: %w", err)}
	}
	alternatives, err := readAlternatives(f.Alternatives, request)
	if err != nil {
		return sdk.Answer{Err: err}
	}
	answer := sdk.Answer{Output: f.Output, Scores: scores, Entities: entities, Slots: f.Slots, Meta: meta, Alternatives: alternatives}
	f.AddTo(&answer)
	return answer
}

// readAlternatives takes a list of further replies, or of their outputs alone.
func readAlternatives(value any, request *sdk.Request) (answers []sdk.Answer, err error) {
	list, ok := value.([]any)
	if value != nil && !ok {
		return nil, fmt.Errorf("the model's reply is wrong: alternatives must be a list, but is %s", Show(value))
	}
	for _, item := range list {
		fields := Fields{Output: item}
		if object, _ := item.(map[string]any); object["output"] != nil {
			fields = Named(object)
			fields.Alternatives = nil
		}
		answer := fields.Answer(request)
		if answer.Err != nil {
			return nil, answer.Err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// readScores takes an object of numbers, or the list of label and score that many servers send.
func readScores(value any) (map[string]float64, error) {
	if value == nil {
		return nil, nil
	}
	wrong := func() error {
		return fmt.Errorf(`scores must give a number for each label, as in {"positive": 0.9}, but is %s`, Show(value))
	}
	byLabel, ok := value.(map[string]any)
	if list, isList := value.([]any); isList {
		byLabel, ok = make(map[string]any, len(list)), true
		for _, item := range list {
			object, _ := item.(map[string]any)
			label, named := first(object, "label", "name").(string)
			if !named {
				return nil, wrong()
			}
			byLabel[label] = first(object, "score", "confidence")
		}
	}
	if !ok {
		return nil, wrong()
	}
	scores := make(map[string]float64, len(byLabel))
	for label, score := range byLabel {
		if scores[label], ok = score.(float64); !ok {
			return nil, wrong()
		}
	}
	return scores, nil
}

func readEntities(value any, text string) ([]sdk.Entity, error) {
	if value == nil {
		return nil, nil
	}
	entities, err := record.Entities(value, text)
	// An empty list is the model's word that there are none.
	return append([]sdk.Entity{}, entities...), err
}

func first(object map[string]any, keys ...string) any {
	for _, key := range keys {
		if value, ok := object[key]; ok {
			return value
		}
	}
	return nil
}

// Show writes a value as JSON, short enough for a message.
func Show(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return Excerpt(fmt.Sprint(value))
	}
	return Excerpt(string(text))
}

// Excerpt makes a model's text fit for a message: short, on one line, and with nothing that a
// terminal would act on.
func Excerpt(text string) string { return Clip(text, excerptRunes) }

// Clip is Excerpt with a given length.
func Clip(text string, runes int) string {
	var clipped strings.Builder
	for _, r := range strings.TrimSpace(text) {
		if runes--; runes < 0 {
			return clipped.String() + "…"
		}
		if unicode.IsSpace(r) {
			r = ' '
		} else if unicode.IsControl(r) {
			r = utf8.RuneError
		}
		clipped.WriteRune(r)
	}
	return clipped.String()
}
