package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/BurntSushi/toml"

	"github.com/jostle/jostle/rules/importer"
	"github.com/jostle/jostle/rules/suite"
)

func translate(t testing.TB, name, src string) (text, notes string) {
	t.Helper()
	translated, said, err := importer.Translate(name, []byte(src))
	if err != nil || translated == nil {
		t.Fatalf("%s is not translated: %v", src, err)
	}
	if _, err := suite.Parse("suite.toml", translated); err != nil {
		t.Fatalf("%v in\n%s", err, translated)
	}
	return string(translated), strings.Join(said, "\n")
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantMistakes(t *testing.T, name, src string, parts ...string) {
	t.Helper()
	if _, _, err := importer.Translate(name, []byte(src)); err == nil {
		t.Errorf("no mistake in %s", src)
	} else {
		wantParts(t, err.Error(), parts...)
	}
}

func TestSuitesAreLeftAlone(t *testing.T) {
	for name, src := range map[string]string{
		"jostle.toml": "# tests: robustness:\n[[test]]\nname = 'a: b'",
		"policy":      "[data]\npath = 'c:/x.csv'",
		"keys":        "name = 'a: b'",
		"empty":       "",
		"suite.json":  `/* c */ {"defaults": {"min_pass_rate": 0.7}, "test": [{"perturb": "uppercase"}]}`,
		"typo.json":   `{"tests": [{"perturb": "uppercase"}]}`,
		"broken.json": `{"test": [`,
	} {
		if translated, _, err := importer.Translate(name, []byte(src)); translated != nil || err != nil {
			t.Errorf("%s: got %s, %v", name, translated, err)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, src := range map[string]string{
		"c.yml":      "tests:\n  robustness:\n    add_context:\n      parameters: {starting_context: [Grüß]}\n",
		"c.json":     "// config\n{\"tests\": {\"robustness\": {\"uppercase\": {},}}} // end",
		"tests.json": "[\n" + stringTest("Contain", `"é"`) + "\n]",
		"no-ending":  "uppercase:\n  prob: 1\n",
	} {
		want, _ := translate(t, name, src)
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(src)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		for _, saved := range []string{"\ufeff" + src, strings.ReplaceAll(src, "\n", "\r\n"), strings.ReplaceAll(src, "\n", "\r"), string(wide)} {
			if got, _ := translate(t, name, saved); got != want {
				t.Errorf("%q gives\n%s", saved, got)
			}
		}
	}
}

func TestBrokenFiles(t *testing.T) {
	wantMistakes(t, "c.yaml", "uppercase:\n  prob: 1\n\tcount: 2", "c.yaml:3: this is not valid YAML", "with a tab")
	wantMistakes(t, "c.yaml", "```yaml\nuppercase:\n```", "c.yaml:1: ", "Markdown fence")
	wantMistakes(t, "c.yaml", "uppercase:\n  prob:\u00a01", "c.yaml:2: ", "no-break space")
	wantMistakes(t, "c.yaml", "uppercase:\n\u00a0 prob: 1", "c.yaml:2: ", "no-break space")
	wantMistakes(t, "c.yaml", "uppercase:\nuppercase:", `c.yaml:2: the key "uppercase" is already on line 1`)
	wantMistakes(t, "c.yaml", "uppercase:\n---\nlowercase:", "c.yaml:3: a second YAML document")
	wantMistakes(t, "c.yaml", "uppercase:\n# caf\xe9", "c.yaml:2: this is not UTF-8")
	wantMistakes(t, "c.yaml", "", "neither a LangTest config")
	wantMistakes(t, "c.yaml", "a: &a [*a]", "nest more than 64 deep")
	wantMistakes(t, "t.json", "[{\n\"subtype\": }]", "t.json:2: this is not valid JSON")
	wantMistakes(t, "t.json", "[]", "t.json:1: ", "no tests")
	wantMistakes(t, "t.json", "[{\"a\":"+strings.Repeat("[", 1_000_000), "nest more than 64 deep")
	wantMistakes(t, "c.yaml", "#"+strings.Repeat(" ", suite.MaxBytes), "too large")
	bomb := "a: &a [x, x, x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name < 'l'; name++ {
		bomb += string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 10) + "]\n"
	}
	wantMistakes(t, "c.yaml", bomb, "aliases included")
}

func TestModelTemplates(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range importer.Templates() {
		file, text, err := importer.TemplateSuite(name)
		if err == nil {
			_, err = suite.Parse(file, text)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	own := filepath.Join("configs", "custom_model", "roberta_large_mnli.yaml")
	if os.MkdirAll(filepath.Dir(own), 0o755) != nil || os.WriteFile(own, []byte("model_name: mine\nmodel_path: ./weights"), 0o644) != nil {
		t.Fatal("cannot write a template")
	}
	for _, name := range []string{"roberta_large_mnli", own} {
		file, text, err := importer.ModelTemplate(name)
		if file != importer.Name(own) || err != nil {
			t.Errorf("%s: got %s, %v", name, file, err)
		}
		wantParts(t, string(text), `name = "mine"`, `path = "../../weights"`, "![[test]]")
	}
	if _, _, err := importer.ModelTemplate("bert_base_uncase"); err == nil || !strings.Contains(err.Error(), `did you mean "bert_base_uncased"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add(langTestConfig, true)
	f.Add(promptTemplate, true)
	f.Add("["+stringTest("Contains all", `"\"2,500\",paid"`)+"]", false)
	f.Add(`[{"subtype": "isJson", "description": "a\nb", "subpopulationFilters": [{"measurement": "a b", "operator": "one_of", "value": [1]}],
		"thresholds": [{"measurement": "isJsonRowPercentage", "operator": "is", "value": 1}]}]`, false)
	f.Fuzz(func(t *testing.T, src string, yaml bool) {
		translated, _, err := importer.Translate(map[bool]string{true: "f.yaml", false: "f.json"}[yaml], []byte(src))
		if err != nil {
			return
		}
		if _, err := toml.Decode(string(translated), new(map[string]any)); err != nil {
			t.Errorf("%v in\n%s", err, translated)
		}
	})
}
