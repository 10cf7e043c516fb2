package text

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/record"
)

// parseJSON reads an object, a list or a number, also as Python prints them. Any other text is prose,
// even if it is in quotes.
func parseJSON(text string) (value any, ok bool) {
	text = strings.TrimSpace(text)
	if text == "" || !strings.Contains("{[-0123456789", text[:1]) {
		return nil, false
	}
	if !json.Valid([]byte(text)) {
		if value = record.Held(text); !isContainer(value) {
			return nil, false
		}
		text = record.Written(value)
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
