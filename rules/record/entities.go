package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/rules/internal/order"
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
	if item.Spans, err = readEntities(item.Expected, item.Inputs[0], item.Tokens); err != nil {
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
	if _, listed := list(answer.Output); item.Recorded || answer.Entities == nil || listed && len(answer.Entities) == 0 {
		entities, err := entitiesInOutput(item)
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

// entitiesInOutput reads an answer that has no entities of its own.
func entitiesInOutput(item *Item) ([]sdk.Entity, error) {
	text := item.Inputs[0]
	output, err := withoutReasoning(item.Answer.Output)
	if err != nil {
		return nil, err
	}
	if item.Recorded {
		return readEntities(output, text, item.Tokens)
	}
	if output == nil {
		// A Go adapter or a plugin has no other way to say that it found none.
		return nil, nil
	}
	line, isText := output.(string)
	_, isList := list(output)
	if _, isJSON := heldJSON(output); isText && !isList && !isJSON && !isLineOfTags(line) {
		return nil, notEntities(output)
	}
	// A model saw the text, and not the tokens that it was joined from.
	return Entities(output, text)
}

// withoutReasoning leaves a value that is no text as it is.
func withoutReasoning(output any) (any, error) {
	reply, isText := output.(string)
	if !isText {
		return output, nil
	}
	answer, reached := FinalAnswer(reply)
	if !reached {
		return nil, errors.New("the reasoning is cut off before any answer")
	}
	return answer, nil
}

// isLineOfTags tells tags from prose, which may have as many words as the input by chance.
func isLineOfTags(line string) bool {
	tags := strings.Fields(line)
	isWord := func(tag string) bool {
		prefix, _ := SplitTag(tag)
		return prefix == 0 && strings.ContainsFunc(tag, func(r rune) bool { return !unicode.IsUpper(r) && r != '_' })
	}
	return slices.Contains(tags, "O") || len(tags) > 0 && !slices.ContainsFunc(tags, isWord)
}

func notEntities(cell any) error {
	return fmt.Errorf("%s is not a list of entities or of tags", Shown(cell))
}

// Entities reads a value as spans of a text, in bytes. The value is a list of {label, start, end} or
// [start, end, label] in code points, has one tag for each word, or lists each type's mentions.
// Without an error the result is never nil, so that "none" can be told from no answer.
func Entities(cell any, text string) ([]sdk.Entity, error) { return readEntities(cell, text, nil) }

func readEntities(cell any, text string, tokens []any) ([]sdk.Entity, error) {
	if held, ok := heldJSON(cell); ok {
		cell = decode(held)
	}
	if object, ok := value.Plain(cell).(map[string]any); ok && len(object) > 0 {
		if inner, wraps := object["entities"]; wraps {
			return readEntities(inner, text, tokens)
		}
		return readMentions(object, text)
	}
	elements, ok := list(cell)
	if line, isText := cell.(string); isText && !strings.HasPrefix(strings.TrimSpace(line), "[") {
		elements, ok = list(strings.Fields(line))
	}
	if !ok {
		return nil, notEntities(cell)
	}
	if len(elements) == 0 {
		return []sdk.Entity{}, nil
	}
	if _, isTag := scalar(elements[0]); isTag {
		return readTags(elements, text, tokens)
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

// readTags gives a tag to each token where they are as many, since a token may hold a space, and else to each word.
func readTags(tags []any, text string, tokens []any) ([]sdk.Entity, error) {
	words := strings.Fields(text)
	if joined, _ := Text(tokens); len(tokens) == len(tags) && joined == text {
		words = words[:0]
		for _, token := range tokens {
			words = append(words, Written(token))
		}
	}
	if len(words) != len(tags) {
		return nil, fmt.Errorf("there are %d tags for %d words; give one tag for each word, or entities with label, start and end", len(tags), len(words))
	}
	tagged, end := make([]sdk.Entity, len(words)), 0
	for i, word := range words {
		from := min(end+min(i, 1), len(text))
		start := from + strings.Index(text[from:], word)
		end = start + len(word)
		tag, _ := scalar(tags[i])
		if _, numbered := Number(tag); numbered || !strings.ContainsFunc(tag, unicode.IsLetter) {
			return nil, fmt.Errorf("the tag %s does not name a type; write tags such as O, B-PER and I-PER", Shown(tags[i]))
		}
		tagged[i] = sdk.Entity{Label: strings.TrimSpace(tag), Start: start, End: end}
	}
	return slices.DeleteFunc(JoinTags(tagged), func(e sdk.Entity) bool { return blank(text[e.Start:e.End]) }), nil
}

// tidyEntities sorts entities in place, and drops repeats and the spaces at their ends, which some
// tokenizers count as part of a word. It joins spans that are labelled word by word.
func tidyEntities(entities []sdk.Entity, text string) []sdk.Entity {
	for i, entity := range entities {
		if rest := strings.TrimLeftFunc(text[entity.Start:entity.End], unicode.IsSpace); rest != "" {
			entities[i].Start = entity.End - len(rest)
			entities[i].End = entities[i].Start + len(strings.TrimRightFunc(rest, unicode.IsSpace))
		}
	}
	return inOrder(joinTaggedSpans(inOrder(entities), text))
}

func inOrder(entities []sdk.Entity) []sdk.Entity {
	order.By(entities, func(a, b sdk.Entity) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Label, b.Label))
	})
	return slices.Compact(entities)
}
