package nunjucks_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules/importer/internal/nunjucks"
	"github.com/jostle/jostle/rules/importer/internal/tree"
)

func render(source string, vars *tree.Node) (string, error) {
	template, err := nunjucks.Parse(source)
	if err != nil {
		return "", err
	}
	text, _, err := template.Render(vars)
	return text, err
}

// The common forms are compared with Nunjucks itself in examples/internal/parity.
func TestCornersOfTheLanguage(t *testing.T) {
	vars, _ := tree.ReadYAML([]byte("{none_: null, empty: [], zero: 0, text: '0', pairs: [[a, 1], [b, 2]], word: né}"))
	for source, want := range map[string]string{
		`{{ "}}" }}{{ 'it\'s' }}`:                                                      "}}it's",
		"{{ 1 if empty }}{{ 2 if zero }}{{ 3 if text }}":                               "13",
		"{{ text == zero }} {{ text === zero }} {{ gone == none_ }}":                   "true false true",
		"{{ none_ | default('d') }}|{{ gone | default('d') }}":                         "|d",
		"{{ 1 + 2 * 3 }} {{ (1 + 2) * 3 }} {{ 7 % 4 }} {{ -1 }} {{ text + 1 }}":        "7 9 3 -1 01",
		"{% for k, v in pairs %}{{ k }}{{ v }}{% endfor %}{{ k }}":                     "a1b2",
		"{% set n = 0 %}{% for c in word %}{% set n = n + 1 %}{% endfor %}{{ n }}":     "2",
		"a \n{{- word -}}\n b {#- gone -#} c":                                          "anébc",
		"{{ 'x' not in word }} {{ not word }} {{ gone is not defined }} {{ word[1] }}": "true false true é",
	} {
		if got, err := render(source, vars); got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestOtherFormsAreErrors(t *testing.T) {
	long := strings.Repeat("x", 2000)
	for source, want := range map[string]string{
		"{{ a | shout }}":                       "the filter shout",
		"{{ a | replace('a', 'b', 1) }}":        "the filter replace",
		"{{ a.split(',') }}":                    "( is not supported",
		"{% include 'a' %}":                     "{% include %}",
		"{% if a %}":                            "{% endif %} is missing",
		"{% endfor %}":                          "{% endfor %}",
		"{{ a":                                  "not closed",
		"{{ }}":                                 "ends too soon",
		"{{ env.KEY }}":                         "env is not read",
		strings.Repeat("{% if a %}", 100):       "nested",
		"{{" + strings.Repeat("(", 2000) + "}}": "more than 1000 parts",
		"{% set a = '" + long + "' %}{% for b in a %}{% for c in a %}{% endfor %}{% endfor %}": "200,000 steps",
		"{% set a = '" + long + "' %}{% for b in a %}{% set a = a ~ a %}{% endfor %}":          "4 MiB",
	} {
		if _, err := render(source, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v; want %q", source, err, want)
		}
	}
}

func TestAValueIsNeverATemplate(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"{{", "}}", "{%", "%}", "{#", "#}", " a ", "|", "if", "for", " in ", "endif", "(", "[", ".", "'", "-", "1", "\\"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		vars := tree.NewMap(tree.NewText(text).As("a"))
		_, _ = render(text, vars) // must not panic
		if got, err := render("<{{ a }}>", vars); got != "<"+text+">" || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
