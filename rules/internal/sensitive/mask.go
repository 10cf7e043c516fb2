package sensitive

import (
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/order"
)

// Mask puts a star for each code point of what the set matches, also where it is written with
// JSON's \u escapes.
func (s Set) Mask(text string) string {
	if s == 0 {
		return text
	}
	spans := s.Find(text)
	if strings.Contains(text, `\u`) {
		spans = append(spans, s.findEscaped(text)...)
		order.Spans(spans)
	}
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, span := range spans {
		if span[1] > done {
			start := max(span[0], done)
			masked.WriteString(text[done:start])
			masked.WriteString(strings.Repeat("*", utf8.RuneCountInString(text[start:span[1]])))
			done = span[1]
		}
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// WithStarsOf joins two maskings of one text.
func WithStarsOf(text, other string) string {
	chars := []rune(text)
	for i, char := range []rune(other) {
		if char == '*' && i < len(chars) {
			chars[i] = char
		}
	}
	return string(chars)
}

// findEscaped returns the spans of text that match once its escapes are read.
func (s Set) findEscaped(text string) [][2]int {
	plain, from := unescaped(text)
	spans := s.Find(plain)
	for i, span := range spans {
		spans[i] = [2]int{from[span[0]], from[span[1]]}
	}
	return spans
}
