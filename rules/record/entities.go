package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

var errNoText = errors.New("entities are spans of a text, and the data has no input column; name it with input in [data]")

func expectEntities(item *Item) (err error) {
	if len(item.Inputs) == 0 {
		return errNoText
	}
	if item.Expected == nil {
		return nil
	}
	if item.Spans, err = Entities(item.Expected, item.Inputs[0]); err != nil {
		return fmt.Errorf("in the expected column, %w", err)
	}
	item.Spans = tidyEntities(item.Spans, item.Inputs[0])
	item.Expected = value.Entities(item.Spans, item.Inputs[0])
	return nil
}

func readFoundEntities(item *Item) error {
	if len(item.Inputs) == 0 {
		return errNoText
	}
	answer, text := &item.Answer, item.Inputs[0]
	_, listed := list(answer.Output)
	if item.Recorded || listed && len(answer.Entities) == 0 {
		entities, err := Entities(answer.Output, text)
		if err != nil {
			return fmt.Errorf("in the output, %w", err)
		}
		answer.Entities = entities
	}
	for _, entity := range answer.Entities {
		if entity.Start < 0 || entity.Start >= entity.End || entity.End > len(text) {
			return fmt.Errorf("the model's entity %s from %d to %d is not a span of the input", Shown(entity.Label), entity.Start, entity.End)
		}
	}
	answer.Entities = tidyEntities(slices.Clone(answer.Entities), text)
	if answer.Output == nil {
		answer.Output = value.Entities(answer.Entities, text)
	}
	return nil
}

// Entities reads a value as spans of a text, in bytes. The value is a list of {label, start, end} or
// [start, end, label] in code points, or has one tag for each word.
func Entities(cell any, text string) ([]sdk.Entity, error) {
	elements, ok := list(cell)
	if line, isText := cell.(string); isText && !ok && !strings.HasPrefix(strings.TrimSpace(line), "[") {
		elements, ok = list(strings.Fields(line))
	}
	if !ok {
		return nil, fmt.Errorf("%s is not a list of entities or of tags", Shown(cell))
	}
	if len(elements) == 0 {
		return nil, nil
	}
	if _, isTag := scalar(elements[0]); isTag {
		return readTags(elements, text)
	}
	offsets := make([]int, 0, len(text)+1)
	for offset := range text {
		offsets = append(offsets, offset)
	}
	offsets = append(offsets, len(text))
	entities := make([]sdk.Entity, len(elements))
	for i, element := range elements {
		name, start, end, ok := readEntity(element)
		if !ok {
			return nil, fmt.Errorf("%s is not an entity; give it a label, and a start and an end in whole numbers", Shown(element))
		}
		if start < 0 || start >= end || end >= float64(len(offsets)) {
			return nil, fmt.Errorf("the entity from %g to %g is not a span of the text's %d characters; "+
				"count characters from 0, not bytes or words", start, end, len(offsets)-1)
		}
		entities[i] = sdk.Entity{Label: name, Start: offsets[int(start)], End: offsets[int(end)]}
	}
	return entities, nil
}

func readEntity(element any) (name string, start, end float64, ok bool) {
	fields, _ := element.([]any)
	if object, isObject := element.(map[string]any); isObject {
		fields = []any{object["start"], object["end"], nil}
		for _, key := range [...]string{"entity", "type", "entity_group", "label"} {
			if object[key] != nil {
				fields[2] = object[key]
			}
		}
	}
	if len(fields) != 3 {
		return "", 0, 0, false
	}
	start, okStart := Number(fields[0])
	end, okEnd := Number(fields[1])
	name, _ = scalar(fields[2])
	name = strings.TrimSpace(name)
	return name, start, end, okStart && okEnd && name != "" && start == math.Trunc(start) && end == math.Trunc(end)
}

func readTags(tags []any, text string) ([]sdk.Entity, error) {
	words := strings.Fields(text)
	if len(words) != len(tags) {
		return nil, fmt.Errorf("there are %d tags for %d words; give one tag for each word, or entities with label, start and end", len(tags), len(words))
	}
	tagged, end := make([]sdk.Entity, len(words)), 0
	for i, word := range words {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		tag, _ := scalar(tags[i])
		if _, numbered := Number(tag); numbered || tag == "" {
			return nil, fmt.Errorf("the tag %s does not name a type; write tags such as O, B-PER and I-PER", Shown(tags[i]))
		}
		tagged[i] = sdk.Entity{Label: tag, Start: start, End: end}
	}
	return JoinTags(tagged), nil
}

// tidyEntities sorts entities in place, and drops repeats and the spaces at their ends, which some
// tokenizers count as part of a word.
func tidyEntities(entities []sdk.Entity, text string) []sdk.Entity {
	for i, entity := range entities {
		if rest := strings.TrimLeftFunc(text[entity.Start:entity.End], unicode.IsSpace); rest != "" {
			entities[i].Start = entity.End - len(rest)
			entities[i].End = entities[i].Start + len(strings.TrimRightFunc(rest, unicode.IsSpace))
		}
	}
	slices.SortFunc(entities, func(a, b sdk.Entity) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Label, b.Label))
	})
	return slices.Compact(entities)
}
