// Package tree reads YAML or JSON into values that keep their order and their lines.
package tree

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/internal/source"
)

// MaxNodes and MaxDepth bound a document, with its YAML aliases written out.
const (
	MaxNodes = 1_000_000
	MaxDepth = 64
)

// Kind is the type of a node.
type Kind int

// The kinds. A node that is absent is Null.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
)

// Node is a value. Its methods accept nil, so that a path can be followed without checks.
type Node struct {
	// Key is the node's name in a map, and Line that of the key, or else of the value.
	Key  string
	Line int
	// Place is the file and line of a node that another file brought in. Line is then that of the reference.
	Place string

	kind     Kind
	text     string
	children []*Node
}

// Kind returns the node's type.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// IsScalar reports whether the node is a string, a number or a truth value.
func (n *Node) IsScalar() bool { return n.Kind() == String || n.Kind() == Number || n.Kind() == Bool }

// Text returns a scalar as it was written, and "" for any other node.
func (n *Node) Text() string {
	if !n.IsScalar() {
		return ""
	}
	return n.text
}

// SetText makes the node a string.
func (n *Node) SetText(text string) { n.kind, n.text, n.children = String, text, nil }

// Number returns a finite number, also one that was written in quotes.
func (n *Node) Number() (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Text()), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// IsTrue reports whether the node is true.
func (n *Node) IsTrue() bool { return strings.EqualFold(n.Text(), "true") }

// Children returns the items of a list or the values of a map.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Get returns a map's value for a key, or nil.
func (n *Node) Get(key string) *Node {
	if n.Kind() == Map {
		for _, child := range n.children {
			if child.Key == key {
				return child
			}
		}
	}
	return nil
}

// Error is a mistake on one line.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// budget enforces the limits on one document.
type budget struct{ nodes int }

func (b *budget) spend(line, depth int) error {
	if b.nodes++; b.nodes > MaxNodes {
		return &Error{line, fmt.Sprintf("the file has more than %d values, aliases included; split it", MaxNodes)}
	}
	if depth > MaxDepth {
		return &Error{line, source.TooDeep(MaxDepth)}
	}
	return nil
}

func (n *Node) checkKeys() error {
	lines := make(map[string]int, len(n.children))
	for _, child := range n.children {
		if line, seen := lines[child.Key]; seen {
			return &Error{child.Line, fmt.Sprintf("the key %q is already on line %d; keep one of them", child.Key, line)}
		}
		lines[child.Key] = child.Line
	}
	return nil
}
