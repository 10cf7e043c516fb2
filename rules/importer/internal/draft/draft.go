// Package draft writes a suite as commented TOML, and collects what a translation has to say.
package draft

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/internal/near"
)

// maxMessages is the most notes, and the most mistakes, that are kept.
const maxMessages = 100

// Draft is a suite being written. Any text may be passed to it: none can leave its string or comment.
type Draft struct {
	// Notes are for the user, on how the suite differs from its source.
	Notes    []string
	Mistakes []tree.Error

	out bytes.Buffer
	// names counts the uses of each test name.
	names map[string]int
}

// Bytes returns the TOML so far.
func (d *Draft) Bytes() []byte { return d.out.Bytes() }

// Raw appends TOML.
func (d *Draft) Raw(toml []byte) { d.out.Write(toml) }

const commentWidth = 98

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if hidden(r) {
			return ' '
		}
		return r
	}, text)
}

// Comment writes a paragraph.
func (d *Draft) Comment(format string, args ...any) {
	width := 0
	for word := range strings.FieldsSeq(printable(fmt.Sprintf(format, args...))) {
		length := utf8.RuneCountInString(word) + 1
		if width > 0 && width+length > commentWidth {
			d.out.WriteByte('\n')
			width = 0
		}
		if width == 0 {
			d.out.WriteByte('#')
		}
		d.out.WriteString(" " + word)
		width += length
	}
	if width > 0 {
		d.out.WriteByte('\n')
	}
}

// Note tells the user something, and keeps it in the suite as a comment.
func (d *Draft) Note(format string, args ...any) {
	note := printable(fmt.Sprintf(format, args...))
	if len(d.Notes) < maxMessages && !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
		d.Comment("%s", note)
	}
}

// Set writes pairs into the table that is open.
func (d *Draft) Set(pairs ...Pair) {
	for _, pair := range pairs {
		d.out.WriteString(pair.String() + "\n")
	}
}

// Start writes the top-level keys.
func (d *Draft) Start(task string) { d.Set(Pair{"version", 1}, Pair{"task", task}) }

// Table opens a table.
func (d *Draft) Table(name string, pairs ...Pair) {
	d.out.WriteString("\n[" + name + "]\n")
	d.Set(pairs...)
}

// HasTest reports whether a test has the name.
func (d *Draft) HasTest(name string) bool { return d.names[name] > 0 }

// Test opens a test, and numbers its name if another has it.
func (d *Draft) Test(name string, pairs ...Pair) {
	if d.names == nil {
		d.names = map[string]int{}
	}
	unique := name
	for d.HasTest(unique) {
		d.names[name]++
		unique = fmt.Sprintf("%s (%d)", name, d.names[name])
	}
	d.names[unique] = 1
	d.Table("[test]", Pair{"name", unique})
	d.Set(pairs...)
}

// Skip writes a test that does not run.
func (d *Draft) Skip(name, reason string) { d.Test(name, Pair{"skip", printable(reason)}) }

// Mistake records that the source is wrong at a node.
func (d *Draft) Mistake(at *tree.Node, format string, args ...any) {
	if len(d.Mistakes) >= maxMessages {
		return
	}
	line := 1
	if at != nil {
		line = at.Line
	}
	message := fmt.Sprintf(format, args...)
	if at != nil && at.Place != "" {
		message = at.Place + ": " + message
	}
	d.Mistakes = append(d.Mistakes, tree.Error{Line: line, Message: printable(message)})
}

// Unknown records a name that is none of the valid ones.
func (d *Draft) Unknown(at *tree.Node, what, name string, valid []string) {
	if len(d.Mistakes) < maxMessages {
		d.Mistake(at, "unknown %s %q%s", what, name, near.Hint(name, valid))
	}
}

// Fields returns the values of a map, after recording a node that is not one and, if valid is given,
// each key that is not in it. A null is an empty map.
func (d *Draft) Fields(node *tree.Node, valid ...string) (fields []*tree.Node) {
	if node.Kind() != tree.Map && node.Kind() != tree.Null {
		d.Mistake(node, "%s must hold keys with their values; check the colons and the indentation", node.Key)
		return nil
	}
	for _, field := range node.Children() {
		if len(valid) > 0 && !slices.Contains(valid, field.Key) {
			d.Unknown(field, "key", field.Key, valid)
			continue
		}
		fields = append(fields, field)
	}
	return fields
}

// Text returns a scalar, or "" for a null, and records anything else.
func (d *Draft) Text(node *tree.Node) string {
	if !node.IsScalar() && node.Kind() != tree.Null {
		d.Mistake(node, "%s must be one value, not a list or a table", node.Key)
	}
	return node.Text()
}

// Texts returns a list of scalars, or one scalar as a list.
func (d *Draft) Texts(node *tree.Node) (texts []string) {
	if node.IsScalar() {
		return []string{node.Text()}
	}
	for _, item := range node.Children() {
		if !item.IsScalar() || node.Kind() != tree.List {
			d.Mistake(item, "%s must be a list of texts; put quotes around each", node.Key)
			return nil
		}
		texts = append(texts, item.Text())
	}
	return texts
}

// Fraction returns a number from 0 to 1, and records anything else. A null gives false.
func (d *Draft) Fraction(node *tree.Node) (float64, bool) {
	value, ok := node.Number()
	switch {
	case node.Kind() == tree.Null:
	case ok && value >= 0 && value <= 1:
		return value, true
	case ok && value > 1 && value <= 100:
		d.Mistake(node, "%s is a fraction from 0 to 1, not %v; did you mean %.6g?", node.Key, value, value/100)
	default:
		d.Mistake(node, "%s must be a number from 0 to 1, such as 0.7", node.Key)
	}
	return 0, false
}

// Secret reports whether a key's name says that its value must not be written out.
func Secret(key string) bool {
	key = strings.ToLower(key)
	return slices.Contains([]string{"token", "key"}, key) || slices.ContainsFunc(
		[]string{"auth", "api_key", "apikey", "api-key", "api_token", "access_token", "hf_token", "secret", "password", "credential"},
		func(part string) bool { return strings.Contains(key, part) })
}
