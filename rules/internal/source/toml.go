package source

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/jostle/jostle/rules/internal/order"
)

func parseTOML(origin Origin, text string) (*Node, *Error) {
	places, deep := scanPlaces(text)
	if deep != nil {
		return nil, deep
	}
	var decoded map[string]any
	if _, err := toml.Decode(text, &decoded); err != nil {
		syntax, ok := errors.AsType[toml.ParseError](err)
		if !ok {
			return nil, &Error{0, "this is not valid TOML: " + err.Error()}
		}
		line := indexLines(text).line(syntax.Position.Start)
		return nil, &Error{line, "this is not valid TOML: " + syntax.Message + tomlCure(syntax.Message)}
	}
	return tomlNode(origin, decoded, places, 1), nil
}

func tomlCure(message string) string {
	switch {
	case strings.Contains(message, "escape"), strings.Contains(message, "hexadecimal digits"):
		return "; put text with a backslash, such as a regex or a path, in 'single quotes'"
	case strings.Contains(message, `\u00a0`):
		return "; that is a no-break space, so type a plain one"
	case strings.Contains(message, "got '`'"):
		return "; remove the Markdown fence"
	case strings.ContainsAny(message, "“”‘’"):
		return "; use straight quotes"
	case strings.Contains(message, "expected value"):
		return `; text goes in "quotes"`
	case strings.Contains(message, "'test' has already been defined"):
		return "; start each test with [[test]], in double brackets"
	case strings.Contains(message, "got ':'"):
		return "; write key = value"
	}
	return ""
}

// ParseValue reads a value from the command line: as TOML if it is TOML, else as text.
func ParseValue(origin Origin, typed string) *Node {
	n := &Node{Origin: origin, Value: typed}
	root, err := parseTOML(origin, "v = "+typed)
	if err != nil || len(root.Keys) != 1 {
		return n
	}
	parsed := root.Fields["v"]
	if _, quoted := parsed.Value.(string); parsed.Kind == Scalar && !quoted {
		if strings.Contains(typed, "#") {
			return n
		}
		parsed.Typed = typed
	}
	forgetLines(parsed)
	return parsed
}

func forgetLines(n *Node) {
	n.Line = 0
	for _, item := range n.Items {
		forgetLines(item)
	}
	for _, field := range n.Fields {
		forgetLines(field)
	}
}

// Of makes a tree of plain values.
func Of(origin Origin, plain any) *Node { return tomlNode(origin, plain, nil, 0) }

func tomlNode(origin Origin, decoded any, at *place, line int) *Node {
	if at == nil {
		at = &place{line: line}
	}
	n := &Node{Origin: origin, Line: at.line}
	switch v := decoded.(type) {
	case map[string]any:
		n = NewTable(origin, at.line)
		for key, field := range v {
			n.Fields[key] = tomlNode(origin, field, at.children[key], at.line)
		}
		n.Keys = slices.Collect(maps.Keys(v))
		order.By(n.Keys, func(a, b string) int {
			return cmp.Or(at.offsetOf(a)-at.offsetOf(b), strings.Compare(a, b))
		})
	case []map[string]any:
		n.Kind, n.Items = List, tomlItems(origin, v, at)
	case []any:
		n.Kind, n.Items = List, tomlItems(origin, v, at)
	case int64:
		n.Value = int(v)
	case time.Time:
		n.Value = dateText(v)
	default:
		n.Value = v
	}
	return n
}

func tomlItems[T any](origin Origin, decoded []T, at *place) []*Node {
	items := make([]*Node, len(decoded))
	for i, item := range decoded {
		items[i] = tomlNode(origin, item, at.children[strconv.Itoa(i)], at.line)
	}
	return items
}

// dateText writes a date as it was typed, since a suite has no use for dates but as text.
func dateText(t time.Time) string {
	switch t.Location().String() {
	case "date-local":
		return t.Format(time.DateOnly)
	case "time-local":
		return t.Format("15:04:05.999999999")
	case "datetime-local":
		return t.Format("2006-01-02T15:04:05.999999999")
	}
	return t.Format(time.RFC3339Nano)
}
