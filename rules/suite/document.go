package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/internal/value"
)

// MaxBytes is the size of the largest suite.
const MaxBytes = source.MaxBytes

// Document is a suite that has been read but not checked.
type Document struct {
	// Dir is the folder that the document's paths are relative to.
	Dir  string
	root *source.Node
	// included is nil until Include has run.
	included *included
}

// Parse reads a suite: as JSON with comments if name ends in .json or .jsonc or src starts with a
// brace, else as TOML. An error is of type Mistakes.
func Parse(name string, src []byte) (*Document, error) {
	origin := source.Origin{File: name, Dir: filepath.Dir(name)}
	root, err := source.Parse(origin, src)
	if err != nil {
		return nil, Mistakes{{name, err.Line, err.Message}}
	}
	return &Document{Dir: origin.Dir, root: root}, nil
}

// NewDocument makes a suite of Go values, as JSON would have them. Its mistakes have no lines.
func NewDocument(name string, tables map[string]any) *Document {
	origin := source.Origin{File: name, Dir: filepath.Dir(name)}
	return &Document{Dir: origin.Dir, root: source.Of(origin, value.Deep(tables))}
}

// Set replaces the value at a dotted key, such as model.name. After test comes a test's name or its
// number from 1. The value is read as TOML, or else as text; a path is relative to the working folder.
func (d *Document) Set(key, value string) error {
	origin := source.Origin{File: "--set " + key, Dir: "."}
	node := source.ParseValue(origin, value)
	if key == "matrix" && node.Kind == source.Table && len(node.Keys) == 0 {
		node = nil // matrix={} leaves one run
	}
	return d.put(origin, key, node)
}

func (d *Document) put(origin source.Origin, key string, value *source.Node) error {
	parts := strings.Split(key, ".")
	if slices.Contains(parts, "") || len(parts) > source.MaxDepth {
		return Mistakes{{origin.File, 0, "the key must be names joined by dots, such as model.name"}}
	}
	at := d.root
	for len(parts) > 1 {
		next := at.Fields[parts[0]]
		if next == nil || next.IsNull() {
			next = source.NewTable(origin, 0)
			at.Put(parts[0], next)
		}
		name := parts[0]
		if parts = parts[1:]; next.Kind == source.List {
			var problem string
			if next, parts, problem = pickItem(next, name, parts); problem != "" {
				return Mistakes{{origin.File, 0, problem}}
			}
		}
		if next.Kind != source.Table {
			return Mistakes{{origin.File, 0, fmt.Sprintf("%s is not a table, so it has no keys; set it as a whole", name)}}
		}
		at = next
	}
	at.Put(parts[0], value)
	return nil
}

// pickItem finds the table that parts start with, by a name that may itself hold dots, or by number.
func pickItem(list *source.Node, listName string, parts []string) (item *source.Node, rest []string, problem string) {
	var names []string
	for _, item := range list.Items {
		if item.Fields["name"] == nil {
			continue
		}
		name := fmt.Sprint(item.Fields["name"].Value)
		names = append(names, name)
		if rest, ok := strings.CutPrefix(strings.Join(parts, "."), name+"."); ok {
			return item, strings.Split(rest, "."), ""
		}
	}
	if n, err := strconv.Atoi(parts[0]); err == nil && n >= 1 && n <= len(list.Items) && len(parts) > 1 {
		return list.Items[n-1], parts[1:], ""
	}
	problem = fmt.Sprintf("write %s.NAME.KEY, or %[1]s.N.KEY with N from 1 to %d", listName, len(list.Items))
	if nearest := near.Name(parts[0], names); nearest != "" {
		problem += fmt.Sprintf("; did you mean %q?", nearest)
	}
	return nil, nil, problem
}

// UseModel replaces the document's [model] by that of from, whose paths stay relative to from.
func (d *Document) UseModel(from *Document) { d.root.Put("model", from.root.Fields["model"]) }

// ModelType returns the type in the document's [model], or "" if it gives none.
func (d *Document) ModelType() string {
	if model := d.root.Fields["model"]; model != nil {
		return textAt(model, "type")
	}
	return ""
}

// Plugins returns the [plugins.NAME] tables, which a host loads to make the catalogue for Compile.
// After Include it has the included ones too, and has fetched and verified those that need it.
func (d *Document) Plugins() ([]Plugin, error) { return d.fetchedPlugins() }
