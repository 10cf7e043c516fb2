package suite

import (
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/source"
)

const maxCells = 64

// Cell is one combination of the values of a [matrix].
type Cell struct {
	// Name is unique in the matrix, and can name a folder.
	Name string
	// Set has the value of each key that the cell sets, with credentials hidden.
	Set map[string]any
	// Document is the suite with those values, and without its [matrix].
	Document *Document
}

// axis is a key of [matrix] with its values.
type axis struct {
	key     string
	at      *source.Node
	choices []choice
}

// choice is one value of an axis, which may set several keys.
type choice struct {
	label    string
	settings []setting
}

type setting struct {
	key   string
	value *source.Node
}

// Cells returns every combination of the [matrix], the last key changing fastest, or nil if the
// document has none. An error is of type Mistakes.
func (d *Document) Cells() ([]Cell, error) {
	matrix := d.root.Fields["matrix"]
	if matrix == nil || matrix.IsNull() {
		return nil, nil
	}
	var c collector
	axes := c.axes(matrix)
	if err := c.err(); err != nil {
		return nil, err
	}
	combinations := [][]choice{nil}
	for _, a := range axes {
		if len(combinations)*len(a.choices) > maxCells {
			c.mistake(a.at, "with %s the matrix has more than %d cells, which is the limit", a.key, maxCells)
			return nil, c.err()
		}
		var longer [][]choice
		for _, start := range combinations {
			for _, next := range a.choices {
				longer = append(longer, append(slices.Clone(start), next))
			}
		}
		combinations = longer
	}
	cells := make([]Cell, len(combinations))
	for i, choices := range combinations {
		var err error
		if cells[i], err = d.cell(choices); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

func (d *Document) cell(choices []choice) (Cell, error) {
	var labels []string
	var settings []setting
	for _, chosen := range choices {
		labels, settings = append(labels, chosen.label), append(settings, chosen.settings...)
	}
	// A whole table goes in first, so that it does not replace a key within it.
	slices.SortStableFunc(settings, func(a, b setting) int { return strings.Count(a.key, ".") - strings.Count(b.key, ".") })
	document := *d
	document.root = copyTables(d.root)
	document.root.Put("matrix", nil)
	cell := Cell{Name: cellName(labels), Set: map[string]any{}, Document: &document}
	for _, s := range settings {
		if _, twice := cell.Set[s.key]; twice {
			return cell, Mistakes{{s.value.File, s.value.Line, "the matrix sets " + s.key + " twice in one cell"}}
		}
		if err := document.put(s.value.Origin, s.key, copyTables(s.value)); err != nil {
			return cell, err
		}
		cell.Set[s.key] = withoutCredentials(s.key, s.value.Plain())
	}
	return cell, nil
}

// copyTables copies all that Set could change.
func copyTables(n *source.Node) *source.Node {
	if n.Kind == source.Scalar {
		return n
	}
	copied := *n
	copied.Items, copied.Keys, copied.Fields = slices.Clone(n.Items), slices.Clone(n.Keys), maps.Clone(n.Fields)
	for i, item := range n.Items {
		copied.Items[i] = copyTables(item)
	}
	for key, field := range n.Fields {
		copied.Fields[key] = copyTables(field)
	}
	return &copied
}

func (c *collector) axes(matrix *source.Node) (axes []axis) {
	if len(matrix.Keys) == 0 {
		c.mistake(matrix, `matrix must be a table of lists, as in "model.name" = ["small", "large"]`)
		return nil
	}
	for _, s := range dottedKeys("", matrix) {
		a := axis{key: s.key, at: s.value}
		if a.at.Kind != source.List || len(a.at.Items) == 0 {
			c.mistake(a.at, `%s in [matrix] must be a list of one value or more, as in ["small", "large"]`, a.key)
			continue
		}
		for _, item := range a.at.Items[:min(len(a.at.Items), maxCells+1)] {
			a.choices = append(a.choices, c.choice(a.key, item))
		}
		labelChoices(a)
		switch i := slices.IndexFunc(axes, func(other axis) bool { return other.key == a.key }); {
		case i < 0:
			axes = append(axes, a)
		case axes[i].at.Origin == a.at.Origin:
			c.mistake(a.at, "%s is in [matrix] twice", a.key)
		case a.at.Origin != matrix.Origin:
			axes[i] = a // the command line replaces the file's list
		}
	}
	return axes
}

// dottedKeys joins the keys of nested tables, which is what TOML makes of model.name without quotes.
func dottedKeys(prefix string, table *source.Node) (settings []setting) {
	for _, name := range table.Keys {
		if field := table.Fields[name]; field.Kind == source.Table && len(field.Keys) > 0 {
			settings = append(settings, dottedKeys(prefix+name+".", field)...)
		} else {
			settings = append(settings, setting{prefix + name, field})
		}
	}
	return settings
}

// choice reads a value as it stands, a table with a label, { label, value } or { label, set }.
func (c *collector) choice(key string, item *source.Node) (chosen choice) {
	item = copyTables(item)
	bundle := item.Fields["set"]
	label := item.Fields["label"]
	if label != nil {
		item.Put("label", nil)
	} else if bundle != nil && item.Fields["name"] != nil {
		label = item.Fields["name"]
		item.Put("name", nil)
	}
	if label != nil {
		if chosen.label, _ = readLabel(label).(string); chosen.label == "" {
			c.mistake(label, "a label in [matrix] must be text or a number")
		}
	}
	switch {
	case bundle != nil && (bundle.Kind != source.Table || len(item.Keys) > 1):
		c.mistake(item, `a value that sets several keys is written { label = "NAME", set = { "model.name" = "small" } }`)
	case bundle != nil:
		for _, name := range bundle.Keys {
			chosen.settings = append(chosen.settings, setting{name, bundle.Fields[name]})
		}
	case label != nil && slices.Equal(item.Keys, []string{"value"}):
		chosen.settings = []setting{{key, item.Fields["value"]}}
	default:
		chosen.settings = []setting{{key, item}}
	}
	for _, s := range chosen.settings {
		c.checkVaries(s)
	}
	return chosen
}

// checkVaries refuses a key that decides which cases there are, or how they are counted.
func (c *collector) checkVaries(s setting) {
	tables := []string{"model", "asr", "nlu", "judge", "models", "plugins"}
	columns := []string{"data.input", "data.output", "data.output_scale"}
	first, _, _ := strings.Cut(s.key, ".")
	switch {
	case slices.Contains(tables, first) || slices.Contains(columns, s.key):
	case slices.Contains(keyNames(rootKeys()), first):
		c.mistake(s.value, "[matrix] cannot vary %s, since every cell must get the same cases and tests; it varies %s and the keys of %s. For a number in a test, a list makes a sweep",
			s.key, strings.Join(columns, ", "), strings.Join(tables, ", "))
	default:
		c.mistake(s.value, "unknown key %q in [matrix]%s", s.key, near.Hint(first, tables))
	}
}
