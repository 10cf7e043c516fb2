package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// JSON is a value of a JSON text, with its place.
type JSON struct {
	// Key is set for a member of an object, and Line is then the key's.
	Key  string
	Line int
	// Token is a string, a json.Number, a bool, nil, or the json.Delim that opens the Children.
	Token    json.Token
	Children []JSON
}

// ScanJSON parses JSON that may have comments and trailing commas.
func ScanJSON(src []byte, maxDepth int) (JSON, *Error) {
	lines := indexLines(string(src))
	strict, tooDeep := makeStrict(src, maxDepth)
	if tooDeep >= 0 {
		return JSON{}, &Error{lines.line(tooDeep), TooDeep(maxDepth)}
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(strict, new(json.RawMessage))); ok {
		message := fmt.Sprint("this is not valid JSON: ", fault)
		if strings.Contains(message, "escape") {
			message += `; in JSON a backslash is written \\`
		}
		return JSON{}, &Error{lines.line(max(int(fault.Offset)-1, 0)), message}
	}
	tokens := json.NewDecoder(bytes.NewReader(strict))
	tokens.UseNumber()
	return readJSON(tokens, lines), nil
}

// readJSON reads the next value of a text that is known to be valid.
func readJSON(tokens *json.Decoder, lines lineIndex) JSON {
	token, _ := tokens.Token()
	v := JSON{Token: token, Line: lines.line(int(tokens.InputOffset()) - 1)}
	if _, opens := token.(json.Delim); !opens {
		return v
	}
	for tokens.More() {
		child := readJSON(tokens, lines)
		if token == json.Delim('{') {
			key := child
			child = readJSON(tokens, lines)
			child.Key, child.Line = key.Token.(string), key.Line
		}
		v.Children = append(v.Children, child)
	}
	_, _ = tokens.Token()
	return v
}

// makeStrict puts spaces for comments and trailing commas, so that offsets stay. It also returns the
// offset of the first bracket past maxDepth, or -1.
func makeStrict(src []byte, maxDepth int) (strict []byte, tooDeep int) {
	strict = bytes.Clone(src)
	// last is the last byte of any meaning, and comma the offset of that if it is a comma after a value.
	depth, last, comma := 0, byte('['), -1
	for at := 0; at < len(src); at++ {
		length, closed := commentLength(src[at:])
		if !closed {
			break // The parser says so.
		}
		if length > 0 {
			copy(strict[at:], bytes.Repeat([]byte(" "), length))
			at += length - 1
			continue
		}
		c := src[at]
		switch c {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			for at++; at < len(src) && src[at] != '"'; at++ {
				if src[at] == '\\' {
					at++
				}
			}
		case '[', '{':
			if depth++; depth > maxDepth {
				return nil, at
			}
		case ']', '}':
			if depth--; comma >= 0 {
				strict[comma] = ' '
			}
		}
		if comma = -1; c == ',' && strings.IndexByte("[{,:", last) < 0 {
			comma = at
		}
		last = c
	}
	return strict, -1
}

// commentLength is 0 unless the text starts with a comment.
func commentLength(text []byte) (length int, closed bool) {
	if bytes.HasPrefix(text, []byte("//")) {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return len(line), true
	}
	if rest, opens := bytes.CutPrefix(text, []byte("/*")); opens {
		inside, _, closed := bytes.Cut(rest, []byte("*/"))
		return len(inside) + len("/**/"), closed
	}
	return 0, true
}
