package sensitive

import (
	"strings"
	"unicode"
)

const fence = "```"

// cutFence takes the line that opens a code fence off the end of a text, and leaves its line break.
func cutFence(text string) (before string, fenced bool) {
	start := strings.LastIndex(text, fence)
	if start < 0 {
		return text, false
	}
	language, rest, ended := strings.Cut(text[start+len(fence):], "\n")
	isName := classesOf(strings.TrimSpace(language))&^(alnum|hexLetter) == 0
	if !ended || !isName || strings.TrimSpace(rest) != "" {
		return text, false
	}
	return text[:start] + "\n", true
}

// endsFence reports whether only the fence's end, or the text's, follows i.
func (s *scanner) endsFence(i int) bool {
	const mostBlanks = 16
	for range mostBlanks {
		r, size := s.runeAt(i)
		if !unicode.IsSpace(r) {
			break
		}
		i += size
	}
	return s.at(i) == 0 || s.reads(i, fence)
}
