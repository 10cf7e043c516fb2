package promptfoo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

// maxRows is more than a suite has room for, and stops lists of variables from multiplying without end.
const maxRows = 100_000

// The columns that the translation adds start with an underscore.
const (
	numberColumn = "_row"
	nameColumn   = "_test"
)

// row is a test with its defaults, and one value for each variable.
type row struct {
	number        int
	test          *tree.Node
	vars, options *tree.Node
	assertions    []*tree.Node
	threshold     *tree.Node
	columns       draft.Table
}

func testKeys() []string {
	return []string{
		"description", "vars", "assert", "options", "threshold", "metadata", "providerOutput",
		"provider", "providers", "prompts", "assertScoringFunction",
	}
}

func (t *translator) readRows() {
	var defaults *tree.Node
	if found := t.readTests(t.root.Get("defaultTest")); len(found) > 0 {
		defaults = found[0]
	}
	tests := t.readTests(t.root.Get("tests"))
	t.entries(t.root.Get("scenarios"), "scenarios", func(scenario *tree.Node, _ string) {
		t.Fields(scenario, "description", "config", "tests")
		own := t.readTests(scenario.Get("tests"))
		if scenario.Get("tests") == nil {
			own = []*tree.Node{nil}
		}
		for _, config := range t.readTests(scenario.Get("config")) {
			for i := 0; i < len(own) && len(tests) <= maxRows; i++ {
				tests = append(tests, overlay(config, own[i]))
			}
		}
	})
	if len(each(t.root.Get("tests")))+len(each(t.root.Get("scenarios"))) == 0 {
		tests = []*tree.Node{nil}
	}
	for i, test := range tests {
		test = overlay(defaults, test)
		if err := t.addRows(test); err != nil {
			t.skipOrMistake(test, strings.TrimSpace(fmt.Sprintf("test %d %s", i+1, excerpt(test.Get("description").Text()))), err)
		}
	}
	if len(t.rows) == 0 && len(t.Mistakes) == 0 {
		t.Mistake(t.root.Get("tests"), "no test can be carried over. %s", t.reasons("test"))
	}
}

// readTests returns tests whose variables and assertions are spelt out.
func (t *translator) readTests(node *tree.Node) (tests []*tree.Node) {
	t.entries(node, "tests", func(test *tree.Node, file string) {
		if path := test.Get("path"); path != nil {
			tests = append(tests, t.readTests(path)...)
			return
		}
		if extension(file) == "csv" {
			tests = append(tests, t.testOfLine(test))
			return
		}
		if test.Kind() != tree.Map && test.Kind() != tree.Null {
			t.Mistake(test, "a test must hold keys such as vars and assert")
			return
		}
		t.Fields(test, testKeys()...)
		t.Fields(test.Get("options"))
		spelt := tree.Merge(test, tree.NewMap(t.readVars(test.Get("vars"), file).As("vars"), t.readAssertions(test.Get("assert")).As("assert")))
		spelt.Line, spelt.Place = test.Line, test.Place
		tests = append(tests, spelt)
	})
	return tests
}

// readVars takes a map, or the files that hold maps. These are named from the folder of the test's own file.
func (t *translator) readVars(node *tree.Node, file string) (vars *tree.Node) {
	for _, part := range each(node) {
		if part.Kind() == tree.String {
			path := strings.TrimPrefix(part.Text(), fileScheme)
			if !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(file), path)
			}
			loaded, err := t.load(path, part)
			if err != nil {
				t.Mistake(part, "vars: %v", err)
			}
			part = loaded
		}
		vars = tree.Merge(vars, tree.NewMap(t.Fields(part.As("vars"))...))
	}
	return vars
}

func (t *translator) readAssertions(node *tree.Node) *tree.Node {
	var list []*tree.Node
	t.entries(node, "assertions", func(assertion *tree.Node, _ string) { list = append(list, assertion) })
	return tree.NewList(list...)
}

// overlay returns a test with what it takes from its defaults.
func overlay(defaults, test *tree.Node) *tree.Node {
	assertions := test.Get("assert").Children()
	if !test.Get("options").Get("disableDefaultAsserts").IsTrue() {
		assertions = slices.Concat(defaults.Get("assert").Children(), assertions)
	}
	merged := tree.Merge(defaults, test, tree.NewMap(
		tree.Merge(defaults.Get("vars"), test.Get("vars")).As("vars"),
		tree.Merge(defaults.Get("options"), test.Get("options")).As("options"),
		tree.NewList(assertions...).As("assert"),
	))
	if at := cmp.Or(test, defaults); at != nil {
		merged.Line, merged.Place = at.Line, at.Place
	}
	return merged
}

// refuseTest gives the reason why a test's prompt cannot be sent as promptfoo would send it.
func (t *translator) refuseTest(test *tree.Node) error {
	for _, key := range []string{"provider", "providers", "prompts"} {
		if test.Get(key) != nil {
			return unsupportedf("it has its own %s, and every row goes to every cell; give it a config of its own", key)
		}
	}
	if test.Get("providerOutput").Text() != "" && !t.onlyEchoes() {
		return unsupported("providerOutput is only carried over where the provider is echo")
	}
	for _, option := range test.Get("options").Children() {
		switch option.Key {
		case "prefix", "suffix", "provider", "rubricPrompt", "factuality", "transform", "postprocess",
			"disableVarExpansion", "disableDefaultAsserts", "disableConversationVar", "runSerially":
		case "transformVars":
			return unsupported("transformVars is custom code")
		case "storeOutputAs":
			// Later tests would be sent a prompt with a hole in it.
			return errors.New("storeOutputAs makes one test depend on another, and jostle's rows stand alone; give the value as a variable")
		default:
			return unsupportedf("options.%s is not supported for one test; set it on the provider", option.Key)
		}
	}
	return nil
}

// addRows adds a row for each choice among the variables that are lists of texts or patterns of files.
func (t *translator) addRows(test *tree.Node) error {
	if err := t.refuseTest(test); err != nil {
		return err
	}
	combinations := [][]*tree.Node{nil}
	for _, variable := range test.Get("vars").Children() {
		values, err := t.valuesOf(variable, !test.Get("options").Get("disableVarExpansion").IsTrue())
		if err != nil {
			return fmt.Errorf("the variable %s: %w", variable.Key, err)
		}
		if len(t.rows)+len(combinations)*len(values) > maxRows {
			return errors.New(tooManyTests)
		}
		var longer [][]*tree.Node
		for _, combination := range combinations {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(combination), value.As(variable.Key)))
			}
		}
		combinations = longer
	}
	for _, combination := range combinations {
		vars, err := t.resolve(combination)
		if err != nil {
			return err
		}
		t.rows = append(t.rows, &row{
			number: len(t.rows) + 1, test: test, vars: vars, options: test.Get("options"),
			assertions: test.Get("assert").Children(), threshold: test.Get("threshold"),
		})
	}
	return nil
}

func (t *translator) valuesOf(variable *tree.Node, expands bool) (values []*tree.Node, err error) {
	choices := []*tree.Node{variable}
	if list := variable.Children(); expands && variable.Kind() == tree.List && len(list) > 0 && list[0].Kind() == tree.String {
		choices = list
	}
	for _, choice := range choices {
		switch {
		case isFile(choice):
			texts, err := t.variableFiles(choice)
			if err != nil {
				return nil, err
			}
			values = append(values, texts...)
		case strings.HasPrefix(choice.Text(), "package:"):
			return nil, refuseForeign(choice.Text())
		case choice.Kind() == tree.String:
			values = append(values, tree.NewText(strings.TrimSuffix(choice.Text(), "\n")))
		default:
			inlined, err := t.inline(choice)
			if err != nil {
				return nil, err
			}
			values = append(values, inlined)
		}
	}
	return values, nil
}

func (t *translator) variableFiles(reference *tree.Node) (texts []*tree.Node, err error) {
	paths, err := t.glob(reference.Text())
	for i := 0; i < len(paths) && err == nil; i++ {
		var text string
		if text, err = t.text(paths[i]); err == nil && hasExtension(paths[i], "yaml yml") {
			var content *tree.Node
			content, err = t.load(paths[i], reference)
			text = content.JSON()
		}
		texts = append(texts, tree.NewText(strings.TrimSpace(text)))
	}
	return texts, err
}

// resolve fills in the variables that name others. One that names what is not there stays as it is.
func (t *translator) resolve(variables []*tree.Node) (*tree.Node, error) {
	const maxPasses = 5
	vars := tree.NewMap(variables...)
	for pass, changed := 0, true; changed && pass < maxPasses; pass++ {
		changed = false
		for i, variable := range variables {
			if isLiteral(variable.Text()) {
				continue
			}
			text, undefined, err := t.templates.render(variable.Text(), vars)
			if err != nil {
				return nil, fmt.Errorf("the variable %s: %w", variable.Key, err)
			}
			if !undefined && text != variable.Text() {
				variables[i], changed = textField(variable.Key, text), true
			}
		}
		vars = tree.NewMap(variables...)
	}
	return vars, nil
}

func (t *translator) writeRows() {
	described := slices.ContainsFunc(t.rows, func(r *row) bool { return r.test.Get("description").Text() != "" })
	t.Table("data", pair("input", t.input))
	if t.recorded != "" {
		t.Set(pair("output", t.recorded))
	}
	if described {
		t.Set(pair("id", nameColumn))
	}
	for _, r := range t.rows {
		t.Table("[data.templates]", pair(numberColumn, r.number))
		if described {
			t.Set(pair(nameColumn, escapeBraces(strings.TrimSpace(fmt.Sprintf("%d %s", r.number, excerpt(r.test.Get("description").Text()))))))
		}
		for _, column := range r.columns {
			t.Set(pair(column.Key, escapeCell(column.Value)))
		}
	}
}

var escapeBraces = strings.NewReplacer("{", "{{", "}", "}}").Replace

// escapeCell keeps braces from being read as the names of word lists, which they are in texts and in lists of texts.
func escapeCell(value any) any {
	switch value := value.(type) {
	case string:
		return escapeBraces(value)
	case []string:
		escaped := make([]string, len(value))
		for i, text := range value {
			escaped[i] = escapeBraces(text)
		}
		return escaped
	}
	return value
}
