package sensitive

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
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
		slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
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

// findEscaped returns the spans of text that match once its escapes are read. An escape has several
// backslashes where JSON was quoted again.
func (s Set) findEscaped(text string) [][2]int {
	plain := make([]byte, 0, len(text))
	// from has the offset in text of each byte of plain.
	from := make([]int, 0, len(text)+1)
	for i := 0; i < len(text); {
		end := len(text) - len(strings.TrimLeft(text[i:], `\`))
		if end > i && end+5 <= len(text) && text[end] == 'u' {
			if code, err := strconv.ParseUint(text[end+1:end+5], 16, 16); err == nil {
				for plain = utf8.AppendRune(plain, rune(code)); len(from) < len(plain); {
					from = append(from, i)
				}
				i = end + 5
				continue
			}
		}
		for end = max(end, i+1); i < end; i++ {
			plain, from = append(plain, text[i]), append(from, i)
		}
	}
	from = append(from, len(text))
	spans := s.Find(string(plain))
	for i, span := range spans {
		spans[i] = [2]int{from[span[0]], from[span[1]]}
	}
	return spans
}
