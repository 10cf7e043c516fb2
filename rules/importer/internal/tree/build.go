package tree

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

// NewText returns a string.
func NewText(text string) *Node { return &Node{kind: String, text: text} }

// NewNumber returns a number.
func NewNumber(value float64) *Node {
	return &Node{kind: Number, text: strconv.FormatFloat(value, 'f', -1, 64)}
}

// NewBool returns a truth value.
func NewBool(value bool) *Node { return &Node{kind: Bool, text: strconv.FormatBool(value)} }

// NewList returns a list.
func NewList(items ...*Node) *Node { return &Node{kind: List, children: items} }

// NewMap returns a map of fields, each under its Key. A later one takes the place of an earlier one.
func NewMap(fields ...*Node) *Node {
	n := &Node{kind: Map}
	places := make(map[string]int, len(fields))
	for _, field := range fields {
		if i, seen := places[field.Key]; seen {
			n.children[i] = field
			continue
		}
		places[field.Key] = len(n.children)
		n.children = append(n.children, field)
	}
	return n
}

// Merge returns a map with the fields of all the maps, the last of each name winning.
func Merge(maps ...*Node) *Node {
	var fields []*Node
	for _, m := range maps {
		if m.Kind() == Map {
			fields = append(fields, m.children...)
		}
	}
	return NewMap(fields...)
}

// As returns a copy of the node under another key.
func (n *Node) As(key string) *Node {
	var named Node
	if n != nil {
		named = *n
	}
	named.Key = key
	return &named
}

// MapTexts returns a copy in which each string, at any depth, is what replace makes of it.
func (n *Node) MapTexts(replace func(*Node) *Node) *Node {
	if n == nil {
		return nil
	}
	if n.kind == String {
		return replace(n).As(n.Key)
	}
	changed := *n
	changed.children = slices.Clone(n.children)
	for i, child := range n.children {
		changed.children[i] = child.MapTexts(replace)
	}
	return &changed
}

// MoveTo puts the node, and all in it, on one line.
func (n *Node) MoveTo(line int) {
	n.Line = line
	for _, child := range n.children {
		child.MoveTo(line)
	}
}

// BroughtIn records that the node is the content of a file that is named on a line of the main one.
func (n *Node) BroughtIn(file string, line int) {
	if n == nil {
		return
	}
	n.Place, n.Line = file+":"+strconv.Itoa(n.Line), line
	for _, child := range n.children {
		if child.Place == "" {
			child.BroughtIn(file, line)
		}
	}
}

// JSON writes the node without spaces, and with its keys in their order.
func (n *Node) JSON() string {
	var out bytes.Buffer
	n.writeJSON(&out)
	return out.String()
}

func (n *Node) writeJSON(out *bytes.Buffer) {
	number, isNumber := n.Number()
	switch kind := n.Kind(); {
	case kind == Null:
		out.WriteString("null")
	case kind == Bool:
		out.WriteString(strconv.FormatBool(n.IsTrue()))
	case kind == Number && isNumber:
		out.WriteString(NewNumber(number).text)
	case kind == List:
		n.writeChildren(out, '[', ']')
	case kind == Map:
		n.writeChildren(out, '{', '}')
	default:
		writeString(out, n.text)
	}
}

func (n *Node) writeChildren(out *bytes.Buffer, start, end byte) {
	out.WriteByte(start)
	for i, child := range n.children {
		if i > 0 {
			out.WriteByte(',')
		}
		if n.kind == Map {
			writeString(out, child.Key)
			out.WriteByte(':')
		}
		child.writeJSON(out)
	}
	out.WriteByte(end)
}

func writeString(out *bytes.Buffer, text string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always has an encoding
	out.Truncate(out.Len() - len("\n"))
}
