// Package source reads TOML, and JSON with comments, into a tree that knows the line of every value.
package source

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxBytes is the size of the largest suite.
	MaxBytes = 4 << 20
	// MaxDepth is how deeply tables and lists may nest.
	MaxDepth = 32
)

// Origin is where a value was written, and the folder that its paths are relative to.
type Origin struct{ File, Dir string }

// Kind sorts nodes.
type Kind int

// The kinds of node.
const (
	Scalar Kind = iota
	List
	Table
)

// Node is a value with its place. In a table, that is the place of its key.
type Node struct {
	Origin
	Line int
	Kind Kind
	// Value is a scalar's nil, bool, int, float64 or string.
	Value any
	// Typed is what was typed for a scalar on the command line, where quotes are optional.
	Typed  string
	Items  []*Node
	Keys   []string
	Fields map[string]*Node
}

// Error is a text that cannot be read.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// TooDeep is the message for nesting past a limit.
func TooDeep(limit int) string {
	return fmt.Sprintf("tables and lists nest more than %d deep, which is the limit", limit)
}

// Parse reads a document, whose root is a table.
func Parse(origin Origin, src []byte) (*Node, *Error) {
	if len(src) > MaxBytes {
		return nil, &Error{0, fmt.Sprintf("the suite is larger than the limit of %d MiB; is this a data file?", MaxBytes>>20)}
	}
	src = PlainText(src)
	if !utf8.Valid(src) {
		return nil, &Error{InvalidLine(src), "the text is not UTF-8; save the file as UTF-8"}
	}
	start := bytes.TrimSpace(src)
	extension := strings.ToLower(filepath.Ext(origin.File))
	if extension == ".json" || extension == ".jsonc" ||
		bytes.HasPrefix(start, []byte("{")) || extension != ".toml" && bytes.HasPrefix(start, []byte("/")) {
		return parseJSON(origin, src)
	}
	return parseTOML(origin, string(src))
}

// PlainText undoes what editors add: a byte-order mark, UTF-16 and carriage returns.
func PlainText(src []byte) []byte {
	src, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), src)
	src = bytes.ReplaceAll(src, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(src, []byte("\r"), []byte("\n"))
}

// InvalidLine returns the first line that is not UTF-8.
func InvalidLine(src []byte) int {
	return 1 + slices.IndexFunc(bytes.Split(src, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) })
}

// NewTable returns an empty table.
func NewTable(origin Origin, line int) *Node {
	return &Node{Origin: origin, Line: line, Kind: Table, Fields: map[string]*Node{}}
}

// Put sets a key of a table, or removes it if child is nil.
func (n *Node) Put(key string, child *Node) {
	if child == nil {
		delete(n.Fields, key)
		n.Keys = slices.DeleteFunc(n.Keys, func(k string) bool { return k == key })
		return
	}
	if n.Fields[key] == nil {
		n.Keys = append(n.Keys, key)
	}
	n.Fields[key] = child
}

// KeysAt returns the keys of the table at a path of keys and of numbers of items, or nil.
func (n *Node) KeysAt(path ...string) []string {
	for _, name := range path {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.Items) {
			n = n.Items[i]
		} else if n = n.Fields[name]; n == nil {
			return nil
		}
	}
	return n.Keys
}

// AsList returns a list's items, or else the node as the only item.
func (n *Node) AsList() []*Node {
	if n.Kind == List {
		return n.Items
	}
	return []*Node{n}
}

// IsNull reports whether the node is JSON's null.
func (n *Node) IsNull() bool { return n.Kind == Scalar && n.Value == nil }

// Plain returns the value without its places.
func (n *Node) Plain() any {
	switch n.Kind {
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Plain()
		}
		return items
	case Table:
		fields := make(map[string]any, len(n.Fields))
		for key, field := range n.Fields {
			fields[key] = field.Plain()
		}
		return fields
	}
	return n.Value
}

// Place returns the file and, where there is one, the line.
func (n *Node) Place() string {
	if n.Line == 0 {
		return n.File
	}
	return fmt.Sprintf("%s:%d", n.File, n.Line)
}

// Path returns a path written at this node, ready to open.
func (n *Node) Path(path string) string {
	if path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(n.Dir, filepath.FromSlash(path))
}

// lineIndex holds the offset of each line break.
type lineIndex []int

func indexLines(text string) lineIndex {
	var breaks lineIndex
	for i := range len(text) {
		if text[i] == '\n' {
			breaks = append(breaks, i)
		}
	}
	return breaks
}

func (l lineIndex) line(offset int) int {
	before, _ := slices.BinarySearch(l, offset)
	return before + 1
}
