package slot

import (
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// respelling is what edits made of a slot's words, and where they now lie, in code points.
type respelling struct {
	was, now   string
	start, end int
}

// Rewrite returns an annotation of a text as one of the edited text. It reports false if nothing in it changed.
// Canonical values stay, since they are what the words mean.
func (r Reader) Rewrite(annotation any, text, edited string, edits []sdk.Edit) (_ any, changed bool, err error) {
	// By way of text, for a copy to change.
	if annotation, err = record.Slots(record.Written(annotation)); err != nil {
		return nil, false, err
	}
	before := record.Written(annotation)
	state := reading{Reader: r, text: text, rewrites: true}
	slots := state.group(annotation)
	if state.err != nil {
		return nil, false, state.err
	}
	Locate(slots, text)
	walk(slots, func(s *Slot) {
		if s.place.End == 0 {
			return
		}
		span := edit.Follow(s.place, edits)
		now, start := edited[span.Start:span.End], utf8.RuneCountInString(edited[:span.Start])
		s.respell(respelling{text[s.place.Start:s.place.End], now, start, start + utf8.RuneCountInString(now)})
	})
	return annotation, record.Written(annotation) != before, nil
}

// applyTo respells a value, or that one of its choices, which is the slot's words.
func (c respelling) applyTo(value any) any {
	written, isText := record.Text(value)
	if !isText || c.was == c.now {
		return value
	}
	if c.isOld(written) {
		return c.now
	}
	choices := strings.Split(written, "|")
	for i, choice := range choices {
		if c.isOld(choice) {
			choices[i] = c.now
			return strings.Join(choices, "|")
		}
	}
	return value
}

func (c respelling) isOld(words string) bool {
	return strings.EqualFold(strings.TrimSpace(words), strings.TrimSpace(c.was))
}

func (c respelling) applyToKeys(object map[string]any, keys ...string) {
	for _, key := range keys {
		if value, has := object[key]; has {
			object[key] = c.applyTo(value)
		}
	}
}

// respellNamed changes the mention at an index of those that an object has under a key.
func respellNamed(parent map[string]any, key string, index int) func(respelling) {
	return func(c respelling) {
		items, isList := parent[key].([]any)
		switch object, isObject := asList(parent[key])[index].(map[string]any); {
		case isObject:
			c.applyToKeys(object, "literal")
		case isList:
			items[index] = c.applyTo(items[index])
		default:
			parent[key] = c.applyTo(parent[key])
		}
	}
}

// respellListed changes an entity that carries its own name. A value that only repeats its words follows them.
func respellListed(object map[string]any, hasOffsets bool) func(respelling) {
	return func(c respelling) {
		c.applyToKeys(object, "literal", "text", "value")
		if hasOffsets {
			object["start"], object["end"] = c.start, c.end
		}
	}
}
