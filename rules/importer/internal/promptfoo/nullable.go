package promptfoo

import (
	"slices"

	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// withNullTypes writes OpenAPI's nullable, which promptfoo's validator honours, as JSON Schema does: by the type null.
func withNullTypes(schema *tree.Node) *tree.Node {
	if schema.Kind() == tree.List {
		return tree.NewList(eachWithNullTypes(schema)...)
	}
	if schema.Kind() != tree.Map {
		return schema
	}
	keywords := slices.Clone(schema.Children())
	for i, keyword := range keywords {
		switch keyword.Key {
		case "const", "enum", "default", "examples": // these hold data
		case "properties", "patternProperties", "definitions", "$defs", "dependencies":
			if keyword.Kind() == tree.Map {
				keywords[i] = tree.NewMap(eachWithNullTypes(keyword)...).As(keyword.Key)
			}
		case "type":
			if schema.Get("nullable").IsTrue() {
				keywords[i] = orNull(keyword).As(keyword.Key)
			}
		default:
			keywords[i] = withNullTypes(keyword).As(keyword.Key)
		}
	}
	return tree.NewMap(keywords...)
}

func eachWithNullTypes(schemas *tree.Node) (changed []*tree.Node) {
	for _, schema := range schemas.Children() {
		changed = append(changed, withNullTypes(schema).As(schema.Key))
	}
	return changed
}

func orNull(types *tree.Node) *tree.Node {
	names := []*tree.Node{types}
	if types.Kind() == tree.List {
		names = slices.Clone(types.Children())
	}
	names = slices.DeleteFunc(names, func(name *tree.Node) bool { return name.Text() == "null" })
	return tree.NewList(append(names, tree.NewText("null"))...)
}
