package record

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/value"
)

// Number reads a finite number, or text that is one. Text may have a decimal comma, but not where it
// could as well separate thousands, as in 2,500.
func Number(v any) (float64, bool) { return value.Number(value.Plain(v)) }

// Text returns a value as input text: a string as it is, a number or a truth value written out, and a
// list of strings joined by spaces. It reports false for nil, an object and any other list.
func Text(v any) (string, bool) {
	words, isList := value.Plain(v).([]any)
	if !isList {
		return scalar(v)
	}
	parts := make([]string, len(words))
	for i, word := range words {
		var isText bool
		if parts[i], isText = word.(string); !isText {
			return "", false
		}
	}
	return strings.Join(parts, " "), true
}

// Written returns any value as text: a string as it is, nothing for nil, and the rest as JSON.
func Written(v any) string {
	if text, isText := v.(string); isText || v == nil {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(v) != nil {
		return fmt.Sprint(v)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

const maxShownBytes = 80

// Shown describes a value for a message. A long one is named by its length, since a report can mask a
// secret only if it sees all of it.
func Shown(v any) string {
	if v == nil {
		return "null"
	}
	text := Written(v)
	if len(text) > maxShownBytes {
		return fmt.Sprintf("a value of %d characters", utf8.RuneCountInString(text))
	}
	if _, isText := v.(string); isText {
		return strconv.Quote(text)
	}
	return text
}

// scalar writes out a string, a number or a truth value.
func scalar(v any) (string, bool) { return value.Text(value.Plain(v)) }

func blank(v any) bool {
	text, isText := v.(string)
	return v == nil || isText && strings.TrimSpace(text) == ""
}

// Held returns the list or the object that a cell holds, as JSON or as Python prints it, and any other value as it is.
func Held(v any) any {
	if held, ok := heldJSON(v); ok {
		return decode(held)
	}
	if text, isText := v.(string); isText {
		if held, ok := heldPython(text); ok {
			return held
		}
	}
	return v
}

// list returns the items of a list, also of one that a cell holds.
func list(v any) ([]any, bool) {
	items, isList := value.Plain(Held(v)).([]any)
	return items, isList
}

// heldJSON returns the object or the list that a text holds, checked.
func heldJSON(v any) (string, bool) {
	text, _ := v.(string)
	if text = strings.TrimSpace(text); text == "" || text[0] != '{' && text[0] != '[' {
		return "", false
	}
	end, err := Skip(text, 0)
	return text, err == nil && end == len(text)
}
