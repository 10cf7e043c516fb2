// Package promptfoo translates a promptfoo config, with the files that it names.
//
// Templates are rendered here, once for each row, so that the suite needs no Nunjucks. Prompts and providers
// become a matrix, tests become rows, and each kind of assertion becomes a test that reads its value from the row.
package promptfoo

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
	"github.com/jostle/jostle/rules/suite"
)

// Detect reports whether a file is a promptfoo config.
func Detect(name string, root *tree.Node) bool {
	named := strings.HasPrefix(filepath.Base(name), "promptfooconfig") && root.Kind() == tree.Map
	return named || root.Get("providers") != nil || root.Get("targets") != nil
}

type translator struct {
	*draft.Draft
	files
	templates templates
	root      *tree.Node
	rows      []*row
	skips     []skip
	// models are the providers that are carried over.
	models []*provider
	// helpers has the judge and the embedder, by the name of their table, once an assertion needs them.
	helpers map[string]draft.Table
	tools   offered
	// regexes has those that are valid, rewritten.
	regexes map[string]string
	// priced says that every model has a price.
	priced bool
	// input and recorded are the columns of the inputs and, where there is no model, of the outputs.
	input    []string
	recorded string
}

// skip is a part of the config that is not carried over.
type skip struct{ name, reason string }

// Translate writes the suite for a config in the file of that name.
func Translate(d *draft.Draft, name string, root *tree.Node) {
	t := &translator{
		Draft: d, files: newFiles(filepath.Dir(name)), templates: templates{}, root: root,
		helpers: map[string]draft.Table{}, regexes: map[string]string{},
	}
	d.Comment("Translated from a promptfoo config. The rows, at the end, are a copy of its tests.")
	d.Start("generation")
	if description := d.Text(root.Get("description")); description != "" {
		d.Set(pair("name", strings.TrimSpace(description)))
	}
	t.readSettings()
	t.readProviders()
	t.readRows()
	prompts := t.renderPrompts(t.readPrompts())
	if len(d.Mistakes) > 0 {
		return
	}
	t.input = t.chooseInputs(prompts)
	t.writeModels(prompts)
	t.writeTests()
	t.writeHelpers()
	for _, s := range t.skips {
		d.Skip(s.name, s.reason)
	}
	t.writeRows()
	if len(d.Bytes()) > suite.MaxBytes {
		d.Mistake(root.Get("tests"), "%s", tooManyTests)
	}
}

const tooManyTests = "the tests make a suite of more than 4 MiB, which is the limit; split them among several configs"

func pair(key string, value any) draft.Pair { return draft.Pair{Key: key, Value: value} }

func (t *translator) skip(name, format string, args ...any) {
	t.skips = append(t.skips, skip{name, fmt.Sprintf(format, args...)})
}

// reasons says why each part was skipped whose name starts with kind.
func (t *translator) reasons(kind string) (text string) {
	const most = 5
	var found []string
	for _, s := range t.skips {
		if strings.HasPrefix(s.name, kind) && len(found) < most {
			found = append(found, s.name+": "+s.reason)
		}
	}
	return strings.Join(found, "; ")
}

// readSettings accounts for the top-level keys that are neither prompts, providers nor tests.
func (t *translator) readSettings() {
	read := []string{"description", "prompts", "providers", "targets", "tests", "scenarios", "defaultTest", "env", "evaluateOptions"}
	harmless := []string{"$schema", "tags", "metadata", "assertionTemplates", "nunjucksFilters"}
	skipped := map[string]string{
		"redteam":        "promptfoo generates these attacks itself",
		"extensions":     "hooks are custom code",
		"derivedMetrics": "write each as the threshold of a test",
	}
	for _, field := range t.root.Children() {
		switch key := field.Key; {
		case slices.Contains(read, key), slices.Contains(harmless, key):
		case skipped[key] != "":
			t.skip(key, "%s", skipped[key])
		case suite.Nearest(key, read) != "":
			t.Unknown(field, "key", key, read)
		default:
			t.Note("%s is not read.", key)
		}
	}
	for _, field := range t.Fields(t.root.Get("evaluateOptions")) {
		if field.Key != "maxConcurrency" {
			t.Note("evaluateOptions.%s is not read.", field.Key)
		}
	}
}

// each returns the items of a list, or one value as a list.
func each(node *tree.Node) []*tree.Node {
	if node.Kind() == tree.List || node.Kind() == tree.Null {
		return node.Children()
	}
	return []*tree.Node{node}
}

// excerpt shortens a text to one line of a name.
func excerpt(text string) string {
	const most = 48
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
