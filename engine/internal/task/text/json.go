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

// bracketed returns the outermost stretches of prose that may be an object or a list. Each has a
// string in it, as a citation such as [1] has not.
func bracketed(prose string) (stretches []string) {
	for {
		start := strings.IndexAny(prose, "{[")
		if start < 0 {
			return stretches
		}
		end, err := record.Skip(prose, start)
		if err != nil {
			end = endOfBrackets(prose, start)
		}
		if strings.ContainsAny(prose[start:end], `"'`) {
			stretches = append(stretches, prose[start:end])
		}
		prose = prose[end:]
	}
}

func endOfBrackets(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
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
