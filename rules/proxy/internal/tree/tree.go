// Package tree reads and edits JSON in which nothing may be in doubt. It opens only the values that
// are asked for, and writes the others as they came.
//
// A value of the wrong kind, or a key that another parser might read differently, abandons the
// reading: the accessors panic, and Try turns that into an error. No error quotes a value.
package tree

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
)

type refusal struct{ error }

// Refuse abandons the reading, as far as Try.
func Refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// Try runs read, and returns why it was abandoned.
func Try(read func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	read()
	return nil
}

// Node is a value. Nil stands for one that is absent, and reads as null.
type Node struct {
	// raw is the value's text. Once the node is open, only its first byte counts.
	raw     string
	open    bool
	members []Member
	items   []*Node
}

// Member is a key of an object, with its value.
type Member struct {
	Key   string
	Value *Node
}

// Valid reports whether text is one JSON value. Python's NaN and Infinity count.
func Valid(text string) bool {
	text = trim(text)
	end, err := record.Skip(text, 0)
	return err == nil && end == len(text) && utf8.ValidString(text)
}

func trim(text string) string { return strings.Trim(text, " \t\r\n") }

// Parse reads an object.
func Parse(text string) *Node {
	n := &Node{raw: trim(text)}
	if !n.IsObject() || !utf8.ValidString(text) {
		Refuse("it is not a JSON object in UTF-8")
	}
	n.Members()
	return n
}

// Raw makes a node of text that is known to be JSON.
func Raw(text string) *Node { return &Node{raw: trim(text)} }

// Of makes a node of a string, an int, nil, a node or a list of nodes.
func Of(value any) *Node {
	switch v := value.(type) {
	case *Node:
		return v
	case []*Node:
		return &Node{raw: "[", open: true, items: v}
	case string:
		return &Node{raw: quote(v)}
	case int:
		return &Node{raw: strconv.Itoa(v)}
	case nil:
		return nil
	}
	panic(fmt.Sprintf("tree: no node for a %T", value))
}

// Object makes an object of keys and values in turn.
func Object(pairs ...any) *Node {
	n := &Node{raw: "{", open: true, members: make([]Member, 0, len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		n.members = append(n.members, Member{pair[0].(string), Of(pair[1])})
	}
	return n
}

// List makes an array.
func List(items ...*Node) *Node { return Of(items) }

func (n *Node) startsWith(c byte) bool { return n != nil && n.raw != "" && n.raw[0] == c }

// IsNull is true of an absent value too.
func (n *Node) IsNull() bool { return n == nil || n.raw == "null" }

// IsText reports whether the value is a string.
func (n *Node) IsText() bool { return n.startsWith('"') }

// IsList reports whether the value is an array.
func (n *Node) IsList() bool { return n.startsWith('[') }

// IsObject reports whether the value is an object.
func (n *Node) IsObject() bool { return n.startsWith('{') }

// Members lists an object's members, and nothing for null.
func (n *Node) Members() []Member {
	switch {
	case n.IsNull():
		return nil
	case !n.IsObject():
		Refuse("a value that must be an object is not")
	case n.open:
		return n.members
	}
	var room [16]record.Member
	scanned, err := record.Scan(room[:0], n.raw)
	if err != nil {
		Refuse("its JSON is wrong at byte %d", err.Offset)
	}
	values, seen := make([]Node, len(scanned)), make(map[string]bool)
	n.open, n.members = true, make([]Member, len(scanned))
	for i, m := range scanned {
		if seen[m.Key] {
			Refuse("an object has a key twice")
		}
		seen[m.Key], values[i].raw, n.members[i] = true, m.Raw, Member{m.Key, &values[i]}
	}
	return n.members
}

// Items lists an array's items, and nothing for null.
func (n *Node) Items() []*Node {
	switch {
	case n.IsNull():
		return nil
	case !n.IsList():
		Refuse("a value that must be an array is not")
	case !n.open:
		n.open = true
		for item := range (record.Member{Raw: n.raw}).Items {
			n.items = append(n.items, &Node{raw: item.Raw})
		}
	}
	return n.items
}

// find refuses the key in another case, since Go's and .NET's parsers would take it for this one.
func (n *Node) find(key string) int {
	at := -1
	for i, m := range n.Members() {
		if m.Key == key {
			at = i
		} else if strings.EqualFold(m.Key, key) {
			Refuse("the key %q is written in another case", key)
		}
	}
	return at
}

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node {
	if i := n.find(key); i >= 0 {
		return n.members[i].Value
	}
	return nil
}

// Set gives a key of an object a value that Of takes.
func (n *Node) Set(key string, value any) *Node {
	if !n.IsObject() {
		Refuse("the object that must hold %q is missing", key)
	}
	if i := n.find(key); i >= 0 {
		n.members[i].Value = Of(value)
	} else {
		n.members = append(n.members, Member{key, Of(value)})
	}
	return n
}

// Take removes a key, and returns its value.
func (n *Node) Take(key string) *Node {
	i := n.find(key)
	if i < 0 {
		return nil
	}
	value := n.members[i].Value
	n.members = slices.Delete(n.members, i, i+1)
	return value
}

// Clone returns a new object with the same values.
func (n *Node) Clone() *Node { return &Node{raw: "{", open: true, members: slices.Clone(n.Members())} }

// Only returns a new object with those of the keys that this one has.
func (n *Node) Only(keys ...string) *Node {
	kept := n.Clone()
	kept.members = slices.DeleteFunc(kept.members, func(m Member) bool { return !slices.Contains(keys, m.Key) })
	return kept
}

// Become replaces the value in place.
func (n *Node) Become(other *Node) { *n = *other }

// Text returns a string's text, and "" for null.
func (n *Node) Text() string {
	if n.IsNull() {
		return ""
	}
	text := n.Escaped()
	if !strings.Contains(text, `\`) {
		return text
	}
	var decoded string
	if json.Unmarshal([]byte(n.raw), &decoded) != nil {
		Refuse("a string cannot be decoded")
	}
	return decoded
}

// Escaped returns what stands between a string's quotes, and "" for null.
func (n *Node) Escaped() string {
	if n.IsNull() {
		return ""
	}
	if !n.IsText() {
		Refuse("a value that must be a string is not")
	}
	return n.raw[1 : len(n.raw)-1]
}

// Index returns a whole number from 0, and 0 for null.
func (n *Node) Index() int {
	if n.IsNull() {
		return 0
	}
	i, err := strconv.Atoi(n.raw)
	if err != nil || i < 0 {
		Refuse("a value that must be a whole number is not")
	}
	return i
}

// String returns the value's JSON.
func (n *Node) String() string { return string(n.Append(nil)) }

// Append appends the value's JSON.
func (n *Node) Append(dst []byte) []byte {
	switch {
	case n == nil:
		return append(dst, "null"...)
	case !n.open:
		return append(dst, n.raw...)
	case n.IsList():
		dst = append(dst, '[')
		for i, item := range n.items {
			dst = item.Append(comma(dst, i))
		}
		return append(dst, ']')
	}
	dst = append(dst, '{')
	for i, m := range n.members {
		dst = m.Value.Append(append(appendQuoted(comma(dst, i), m.Key), ':'))
	}
	return append(dst, '}')
}

func comma(dst []byte, i int) []byte {
	if i == 0 {
		return dst
	}
	return append(dst, ',')
}

func quote(text string) string { return string(appendQuoted(make([]byte, 0, 64), text)) }

func appendQuoted(dst []byte, text string) []byte {
	needsCare := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if strings.ContainsFunc(text, needsCare) {
		quoted, _ := json.Marshal(text)
		return append(dst, quoted...)
	}
	return append(append(append(dst, '"'), text...), '"')
}
