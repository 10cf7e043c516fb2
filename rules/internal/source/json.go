package source

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

type jsonReader struct {
	origin Origin
	lines  lineIndex
	err    *Error
}

// ScanJSON parses JSON that may have comments and trailing commas.
func ScanJSON(src []byte, maxDepth int) (hujson.Value, *Error) {
	if at := firstTooDeep(src, maxDepth); at >= 0 {
		return hujson.Value{}, &Error{1 + bytes.Count(src[:at], []byte("\n")), TooDeep(maxDepth)}
	}
	// The parser wants a last line comment to end with a line break.
	parsed, err := hujson.Parse(append(src[:len(src):len(src)], '\n'))
	if err != nil {
		var line, column int
		message := err.Error()
		if _, scanErr := fmt.Sscanf(message, "hujson: line %d, column %d:", &line, &column); scanErr == nil {
			message = strings.SplitN(message, ": ", 3)[2]
		}
		if strings.Contains(message, "invalid literal") && strings.Contains(message, `\`) {
			message += `; in JSON a backslash is written \\`
		}
		return parsed, &Error{min(line, 1+bytes.Count(src, []byte("\n"))), "this is not valid JSON: " + message}
	}
	return parsed, nil
}

func parseJSON(origin Origin, src []byte) (*Node, *Error) {
	parsed, err := ScanJSON(src, MaxDepth)
	if err != nil {
		return nil, err
	}
	reader := jsonReader{origin: origin, lines: indexLines(string(src))}
	root := reader.node(parsed)
	if reader.err == nil && root.Kind != Table {
		reader.err = &Error{root.Line, `a suite is a JSON object, such as {"test": [...]}`}
	}
	return root, reader.err
}

// firstTooDeep returns the offset of the first bracket past maxDepth, or -1. It runs before the
// parser, which recurses.
func firstTooDeep(src []byte, maxDepth int) int {
	depth := 0
	skipTo := func(at int, end string) int {
		if n := bytes.Index(src[at+2:], []byte(end)); n >= 0 {
			return at + 1 + n + len(end)
		}
		return len(src)
	}
	for at := 0; at < len(src); at++ {
		switch c := src[at]; {
		case c == '"':
			for at++; at < len(src) && src[at] != '"'; at++ {
				if src[at] == '\\' {
					at++
				}
			}
		case bytes.HasPrefix(src[at:], []byte("//")):
			at = skipTo(at, "\n")
		case bytes.HasPrefix(src[at:], []byte("/*")):
			at = skipTo(at, "*/")
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return at
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return -1
}

func (r *jsonReader) node(parsed hujson.Value) *Node {
	n := &Node{Origin: r.origin, Line: r.lines.line(parsed.StartOffset)}
	switch v := parsed.Value.(type) {
	case *hujson.Object:
		n = NewTable(r.origin, n.Line)
		for _, member := range v.Members {
			key, child := member.Name.Value.(hujson.Literal).String(), r.node(member.Value)
			child.Line = r.lines.line(member.Name.StartOffset)
			if first := n.Fields[key]; first != nil && r.err == nil {
				r.err = &Error{child.Line, fmt.Sprintf("the key %q is also on line %d; keep one of them", key, first.Line)}
			}
			n.Put(key, child)
		}
	case *hujson.Array:
		n.Kind = List
		for _, element := range v.Elements {
			n.Items = append(n.Items, r.node(element))
		}
	case hujson.Literal:
		n.Value = jsonScalar(v)
	}
	return n
}

func jsonScalar(literal hujson.Literal) any {
	switch literal.Kind() {
	case '"':
		return literal.String()
	case 't', 'f':
		return literal.Bool()
	case '0':
		if whole, err := strconv.Atoi(string(literal)); err == nil {
			return whole
		}
		// Past the range of a float64 this is infinite, which no key accepts.
		number, _ := strconv.ParseFloat(string(literal), 64)
		return number
	}
	return nil
}
