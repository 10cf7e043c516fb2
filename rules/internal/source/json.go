package source

import (
	"encoding/json"
	"fmt"
	"strconv"
)

type jsonReader struct {
	origin Origin
	err    *Error
}

func parseJSON(origin Origin, src []byte) (*Node, *Error) {
	parsed, err := ScanJSON(src, MaxDepth)
	if err != nil {
		return nil, err
	}
	reader := jsonReader{origin: origin}
	root := reader.node(parsed)
	if reader.err == nil && root.Kind != Table {
		reader.err = &Error{root.Line, `a suite is a JSON object, such as {"test": [...]}`}
	}
	return root, reader.err
}

func (r *jsonReader) node(parsed JSON) *Node {
	n := &Node{Origin: r.origin, Line: parsed.Line}
	switch parsed.Token {
	case json.Delim('{'):
		n = NewTable(r.origin, n.Line)
		for _, member := range parsed.Children {
			child := r.node(member)
			if first := n.Fields[member.Key]; first != nil && r.err == nil {
				r.err = &Error{child.Line, fmt.Sprintf("the key %q is also on line %d; keep one of them", member.Key, first.Line)}
			}
			n.Put(member.Key, child)
		}
	case json.Delim('['):
		n.Kind = List
		for _, element := range parsed.Children {
			n.Items = append(n.Items, r.node(element))
		}
	default:
		n.Value = jsonScalar(parsed.Token)
	}
	return n
}

func jsonScalar(token json.Token) any {
	written, isNumber := token.(json.Number)
	if !isNumber {
		return token
	}
	if whole, err := strconv.Atoi(string(written)); err == nil {
		return whole
	}
	// Past the range of a float64 this is infinite, which no key accepts.
	number, _ := written.Float64()
	return number
}
