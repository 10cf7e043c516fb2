package tree

import (
	"encoding/json"
	"strconv"

	"github.com/jostle/jostle/rules/internal/source"
)

// ReadJSON reads JSON, which may have comments and trailing commas.
func ReadJSON(src []byte) (*Node, error) {
	value, err := source.ScanJSON(src, MaxDepth)
	if err != nil {
		return nil, (*Error)(err)
	}
	return new(jsonReader).read(&value, 0)
}

type jsonReader struct{ budget }

func (r *jsonReader) read(from *source.JSON, depth int) (*Node, error) {
	node := &Node{Key: from.Key, Line: from.Line}
	if err := r.spend(node.Line, depth); err != nil {
		return nil, err
	}
	for i := range from.Children {
		child, err := r.read(&from.Children[i], depth+1)
		if err != nil {
			return nil, err
		}
		node.children = append(node.children, child)
	}
	switch token := from.Token.(type) {
	case json.Delim:
		if token == '{' {
			node.kind = Map
			return node, node.checkKeys()
		}
		node.kind = List
	case string:
		node.kind, node.text = String, token
	case json.Number:
		node.kind, node.text = Number, string(token)
	case bool:
		node.kind, node.text = Bool, strconv.FormatBool(token)
	default:
		node.text = "null"
	}
	return node, nil
}
