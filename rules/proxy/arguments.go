package proxy

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// checkJSON checks a side text that should be JSON, and may be cut short or be no JSON at all. Rules
// see it with its escapes undone: each string and number alone, as a tool would, and then the whole,
// where a key can tell what its value is. Valid JSON stays valid, so a masked number becomes a string.
func (r *reply) checkJSON(text string) string {
	d := decodeLoosely(text)
	original := slices.Clone(d.chars)
	var touched []stretch
	for _, value := range d.values {
		if chars := d.chars[value.start:value.end]; r.maskChars(chars, chars, []stretch{{0, len(chars), false}}) {
			touched = append(touched, value)
		}
	}
	// A mask on part of a value must not hide a match that needs the key too.
	if len(touched) > 0 {
		r.maskChars(d.chars, original, touched)
	}
	maskable := d.values
	if !d.valid {
		maskable = []stretch{{0, len(d.chars), false}}
	}
	if !r.maskChars(d.chars, d.chars, maskable) && len(touched) == 0 {
		return text
	}
	return d.spell(original)
}

// maskChars checks the text in from, and copies its masks to the stretches of to. It reports whether it had any.
func (r *reply) maskChars(to, from []rune, within []stretch) bool {
	text := string(from)
	passed := r.checkSide(text)
	if passed == text || r.blocked {
		return false
	}
	masked := []rune(passed)
	for _, s := range within {
		for i := s.start; i < s.end; i++ {
			if masked[i] != from[i] {
				to[i] = masked[i]
			}
		}
	}
	return true
}

// looseJSON is a text with JSON's escapes undone.
type looseJSON struct {
	text   string
	valid  bool
	chars  []rune
	values []stretch
}

// stretch is a range of characters: the inside of a string, or a number.
type stretch struct {
	start, end int
	number     bool
}

func decodeLoosely(text string) *looseJSON {
	d := &looseJSON{text: text, valid: tree.Valid(text)}
	var inString, inNumber bool
	for rest := text; rest != ""; {
		char, size := firstChar(rest)
		at, isQuote := len(d.chars), rest[0] == '"'
		d.chars, rest = append(d.chars, char), rest[size:]
		switch {
		case isQuote && !inString:
			inString, inNumber = true, false
			d.values = append(d.values, stretch{at + 1, at + 1, false})
		case isQuote:
			inString = false
		case inString || inNumber && strings.ContainsRune("0123456789.eE+-", char):
			d.values[len(d.values)-1].end++
		default:
			if inNumber = strings.ContainsRune("0123456789-", char); inNumber {
				d.values = append(d.values, stretch{at, at + 1, true})
			}
		}
	}
	return d
}

// spell writes the characters again. Those that are not masked keep their escapes.
func (d *looseJSON) spell(original []rune) string {
	quoteAt := map[int]bool{}
	for _, v := range d.values {
		if d.valid && v.number && !slices.Equal(d.chars[v.start:v.end], original[v.start:v.end]) {
			quoteAt[v.start], quoteAt[v.end] = true, true
		}
	}
	var out strings.Builder
	rest := d.text
	for i, char := range d.chars {
		if quoteAt[i] {
			out.WriteByte('"')
		}
		_, size := firstChar(rest)
		if char == original[i] {
			out.WriteString(rest[:size])
		} else {
			out.WriteRune(char)
		}
		rest = rest[size:]
	}
	if quoteAt[len(d.chars)] {
		out.WriteByte('"')
	}
	return out.String()
}

// jsonEscape matches one character that is written as an escape, or as a pair of them.
var jsonEscape = regexp.MustCompile(`^(?:\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\["\\/bfnrt])`)

func firstChar(text string) (char rune, size int) {
	if text[0] == '\\' {
		if escape := jsonEscape.FindString(text); escape != "" {
			char, _ = utf8.DecodeRuneInString(tree.Raw(`"` + escape + `"`).Text())
			return char, len(escape)
		}
	}
	return utf8.DecodeRuneInString(text)
}
