package tree

import (
	"bytes"

	"github.com/tailscale/hujson"

	"github.com/jostle/jostle/rules/internal/source"
)

// ReadJSON reads JSON, which may have comments and trailing commas.
func ReadJSON(src []byte) (*Node, error) {
	value, err := source.ScanJSON(src, MaxDepth)
	if err != nil {
		return nil, (*Error)(err)
	}
	reader := jsonReader{src: src, line: 1}
	return reader.read(&value, 0)
}

type jsonReader struct {
	budget
	src          []byte
	offset, line int
}

// lineAt takes offsets in rising order.
func (r *jsonReader) lineAt(offset int) int {
	r.line += bytes.Count(r.src[r.offset:offset], []byte("\n"))
	r.offset = offset
	return r.line
}

func (r *jsonReader) read(from *hujson.Value, depth int) (*Node, error) {
	node := &Node{Line: r.lineAt(from.StartOffset)}
	if err := r.spend(node.Line, depth); err != nil {
		return nil, err
	}
	switch value := from.Value.(type) {
	case *hujson.Object:
		node.kind = Map
		for i := range value.Members {
			member := &value.Members[i]
			line := r.lineAt(member.Name.StartOffset)
			child, err := r.read(&member.Value, depth+1)
			if err != nil {
				return nil, err
			}
			child.Key, child.Line = member.Name.Value.(hujson.Literal).String(), line
			node.children = append(node.children, child)
		}
		return node, node.checkKeys()
	case *hujson.Array:
		node.kind = List
		for i := range value.Elements {
			child, err := r.read(&value.Elements[i], depth+1)
			if err != nil {
				return nil, err
			}
			node.children = append(node.children, child)
		}
	case hujson.Literal:
		node.text = value.String()
		switch value.Kind() {
		case '"':
			node.kind = String
		case '0':
			node.kind = Number
		case 't', 'f':
			node.kind = Bool
		}
	}
	return node, nil
}
