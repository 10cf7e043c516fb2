package record

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decode builds the value of text that has been checked. A number is a float64, unless it is a whole
// number that a float64 would round, such as a long id: that stays text. It shares no memory with raw.
func decode(raw string) any {
	if raw[0] == '"' {
		return unescape(raw[1 : len(raw)-1])
	}
	if raw[0] == '{' || raw[0] == '[' {
		raw = strings.Clone(raw)
	}
	value, _ := build(raw, 0)
	return value
}

func build(text string, i int) (any, int) {
	var more bool
	switch text[i] {
	case '{':
		object := map[string]any{}
		for i, more, _ = enter(text, i, '}'); more; i, more, _ = advance(text, i, '}') {
			key, at, _ := scanKey(text, i)
			object[key], i = build(text, at)
		}
		return object, i
	case '[':
		list := []any{}
		for i, more, _ = enter(text, i, ']'); more; i, more, _ = advance(text, i, ']') {
			var item any
			item, i = build(text, i)
			list = append(list, item)
		}
		return list, i
	}
	end, _ := Skip(text, i)
	switch raw := text[i:end]; {
	case raw[0] == '"':
		return unquote(raw), end
	case raw == "true" || raw == "false":
		return raw == "true", end
	case isDigit(raw[len(raw)-1]):
		return decodeNumber(raw), end
	}
	return nil, end
}

func decodeNumber(raw string) any {
	n, err := strconv.ParseFloat(raw, 64)
	if err != nil || (n >= 1<<53 || n <= -1<<53) && !strings.ContainsAny(raw, ".eE") {
		return strings.Clone(raw)
	}
	return n
}

// unquote shares the memory of a string that has no escapes.
func unquote(raw string) string {
	if text := raw[1 : len(raw)-1]; strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return unescape(raw[1 : len(raw)-1])
}

// escaped holds what each letter but u means after a backslash.
var escaped = [256]byte{'n': '\n', '"': '"', '\\': '\\', 't': '\t', 'r': '\r', '/': '/', 'b': '\b', 'f': '\f'}

func unescape(rest string) string {
	var out strings.Builder
	out.Grow(len(rest))
	for rest != "" {
		if rest[0] != '\\' {
			i := strings.IndexByte(rest, '\\')
			if i < 0 {
				break
			}
			out.WriteString(rest[:i])
			rest = rest[i:]
		}
		escape := rest[1]
		if rest = rest[2:]; escape != 'u' {
			out.WriteByte(escaped[escape])
			continue
		}
		r := hex4(rest)
		rest = rest[4:]
		if utf16.IsSurrogate(r) && strings.HasPrefix(rest, `\u`) {
			if pair := utf16.DecodeRune(r, hex4(rest[2:])); pair != utf8.RuneError {
				r, rest = pair, rest[6:]
			}
		}
		out.WriteRune(r)
	}
	out.WriteString(rest)
	return out.String()
}

func hex4(s string) rune {
	return hexDigit(s[0])<<12 | hexDigit(s[1])<<8 | hexDigit(s[2])<<4 | hexDigit(s[3])
}
