package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Slots returns slots as values, also where a cell holds them as JSON. An empty cell has none. A key
// that an object repeats is a repeated entity, where a decoder would keep the last.
func Slots(given any) (any, error) {
	text, isText := given.(string)
	if !isText {
		return given, nil
	}
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	end, fault := Skip(text, 0)
	if fault = cmp.Or(fault, atEnd(text, end)); fault == nil {
		return gathered(text), nil
	}
	cure := `write it as in {"SIZE": "large"}, or {} for none`
	if strings.ContainsAny(text, "“”") || strings.HasPrefix(text, "{'") {
		cure = `put straight double quotes around names and values, as in {"SIZE": "large"}`
	}
	place := min(utf8.RuneCountInString(text[:fault.Offset])+1, utf8.RuneCountInString(text))
	return nil, fmt.Errorf("not valid JSON (%w at character %d); %s", fault, place, cure)
}

func gathered(raw string) any {
	switch raw[0] {
	case '[':
		items := []any{}
		for item := range (Member{Raw: raw}).Items {
			items = append(items, gathered(item.Raw))
		}
		return items
	case '{':
		members, _ := Scan(nil, raw)
		object := map[string]any{}
		for _, m := range members {
			v := gathered(m.Raw)
			if earlier, repeated := object[m.Key]; repeated {
				v = slices.Concat(asList(earlier), asList(v))
			}
			object[m.Key] = v
		}
		return object
	}
	return decode(raw)
}

func asList(v any) []any {
	if items, ok := v.([]any); ok {
		return items
	}
	return []any{v}
}
