package record

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/seek"
)

// maxDepth is the deepest nesting of arrays and objects.
const maxDepth = 200

// SyntaxError is a fault in JSON at a byte offset. Truncated says that the text ended inside a value.
type SyntaxError struct {
	Offset    int
	Cause     string
	Truncated bool
}

func (e *SyntaxError) Error() string { return e.Cause }

// Scan checks that text is one object, in one pass and without building values, and appends its members
// to dst. After a fault in a value, the last member has the rest of the text, and no value may be got. Valid UTF-8 is taken for
// granted. Python's NaN and Infinity are accepted, and read as null. A string is the column "text".
func Scan(dst Object, text string) (Object, *SyntaxError) {
	i := space(text, 0)
	if strings.HasPrefix(text[i:], `"`) {
		end, err := skipString(text, i)
		if err != nil {
			return dst, err
		}
		return append(dst, Member{Key: "text", Raw: text[i:end], Offset: i}), atEnd(text, end)
	}
	if i == len(text) || text[i] != '{' {
		return dst, unexpected(text, i, "an object")
	}
	i, more, err := enter(text, i, '}')
	for more {
		var key string
		var start int
		if key, start, err = scanKey(text, i); err != nil {
			break
		}
		if i, err = skip(text, start, 1); err != nil {
			return append(dst, Member{key, text[start:], start}), err
		}
		// Filled in place, since to copy a struct that was just written stalls the processor.
		dst = append(dst, Member{})
		m := &dst[len(dst)-1]
		m.Key, m.Raw, m.Offset = key, text[start:i], start
		i, more, err = advance(text, i, '}')
	}
	if err != nil {
		return dst, err
	}
	return dst, atEnd(text, i)
}

// atEnd checks that only white space follows offset i.
func atEnd(text string, i int) *SyntaxError {
	if i = space(text, i); i < len(text) {
		return unexpected(text, i, "nothing more")
	}
	return nil
}

// Skip checks the JSON value that starts at offset i, and returns the offset after it.
func Skip(text string, i int) (int, *SyntaxError) { return skip(text, i, 0) }

// space returns the first offset from i that holds no white space.
func space(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

// enter steps over the bracket at offset i: to the first item if there is one, else past the closer.
func enter(text string, i int, closer byte) (next int, more bool, err *SyntaxError) {
	i = space(text, i+1)
	if i == len(text) {
		return i, false, unexpected(text, i, "a value")
	}
	if text[i] == closer {
		return i + 1, false, nil
	}
	return i, true, nil
}

// advance steps from the end of an item: to the next item if there is one, else past the closer.
func advance(text string, i int, closer byte) (next int, more bool, err *SyntaxError) {
	i = space(text, i)
	switch {
	case i < len(text) && text[i] == ',':
		return space(text, i+1), true, nil
	case i < len(text) && text[i] == closer:
		return i + 1, false, nil
	}
	return i, false, unexpected(text, i, "a comma or "+string(closer))
}

// scanKey reads the key at offset i, and returns it with the offset of its value.
func scanKey(text string, i int) (string, int, *SyntaxError) {
	if i == len(text) || text[i] != '"' {
		return "", i, unexpected(text, i, "a key in double quotes")
	}
	// Nearly every key is short, has no escape, and has its colon next.
	if end := i + 1 + seek.Plain(text[i+1:]); strings.HasPrefix(text[end:], `":`) {
		return text[i+1 : end], space(text, end+2), nil
	}
	end, err := skipString(text, i)
	if err != nil {
		return "", i, err
	}
	colon := space(text, end)
	if colon == len(text) || text[colon] != ':' {
		return "", i, unexpected(text, colon, "a colon")
	}
	return unquote(text[i:end]), space(text, colon+1), nil
}

func skip(text string, i, depth int) (int, *SyntaxError) {
	if i == len(text) {
		return i, unexpected(text, i, "a value")
	}
	switch c := text[i]; {
	case c == '"':
		return skipString(text, i)
	case c == '{' || c == '[':
		return skipNested(text, i, depth+1)
	case isDigit(c) || c == '-' && !strings.HasPrefix(text[i:], "-I"):
		return skipNumber(text, i)
	}
	for _, word := range [...]string{"true", "false", "null", "NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(text[i:], word) {
			return i + len(word), nil
		}
		if strings.HasPrefix(word, text[i:]) {
			return i, unexpected(text, len(text), word)
		}
	}
	return i, unexpected(text, i, "a value")
}

func skipNested(text string, i, depth int) (int, *SyntaxError) {
	if depth > maxDepth {
		return i, &SyntaxError{Offset: i, Cause: fmt.Sprintf("nested more than %d deep, which is the limit", maxDepth)}
	}
	closer := byte(']')
	if text[i] == '{' {
		closer = '}'
	}
	i, more, err := enter(text, i, closer)
	for more {
		if closer == '}' {
			if _, i, err = scanKey(text, i); err != nil {
				break
			}
		}
		if i, err = skip(text, i, depth); err != nil {
			break
		}
		i, more, err = advance(text, i, closer)
	}
	return i, err
}

func skipString(text string, i int) (int, *SyntaxError) {
	for i++; ; {
		i += seek.InString(text[i:])
		switch {
		case i >= len(text):
			return i, unexpected(text, len(text), "a closing quote")
		case text[i] == '"':
			return i + 1, nil
		case text[i] == '\\' && i+1 < len(text) && escaped[text[i+1]] != 0:
			i += 2
		case text[i] == '\\':
			var err *SyntaxError
			if i, err = skipCodePoint(text, i); err != nil {
				return i, err
			}
		case text[i] < ' ':
			return i, &SyntaxError{Offset: i, Cause: fmt.Sprintf("a string holds %q, which must be escaped", text[i])}
		}
	}
}

func skipCodePoint(text string, i int) (int, *SyntaxError) {
	if i+1 == len(text) || text[i+1] != 'u' {
		return i, unexpected(text, i+1, `an escape such as \n or \\`)
	}
	for j := i + 2; j < i+6; j++ {
		if j == len(text) || hexDigit(text[j]) < 0 {
			return i, unexpected(text, j, `four hex digits after \u`)
		}
	}
	return i + 6, nil
}

func skipNumber(text string, i int) (int, *SyntaxError) {
	var err *SyntaxError
	if text[i] == '-' {
		i++
	}
	if i < len(text) && text[i] == '0' {
		i++
	} else if i, err = skipDigits(text, i); err != nil {
		return i, err
	}
	if i < len(text) && text[i] == '.' {
		if i, err = skipDigits(text, i+1); err != nil {
			return i, err
		}
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		if i++; i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
		return skipDigits(text, i)
	}
	return i, nil
}

func skipDigits(text string, start int) (int, *SyntaxError) {
	i := start
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	if i == start {
		return i, unexpected(text, i, "a digit")
	}
	return i, nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hexDigit(c byte) rune {
	switch lower := c | 0x20; {
	case isDigit(c):
		return rune(c - '0')
	case 'a' <= lower && lower <= 'f':
		return rune(lower-'a') + 10
	}
	return -1
}

func unexpected(text string, i int, want string) *SyntaxError {
	if i >= len(text) {
		return &SyntaxError{Offset: len(text), Cause: "the text ends where " + want + " should be", Truncated: true}
	}
	found, _ := utf8.DecodeRuneInString(text[i:])
	return &SyntaxError{Offset: i, Cause: fmt.Sprintf("found %q where %s should be", found, want)}
}
