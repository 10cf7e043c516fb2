package suite_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
	"pgregory.net/rapid"
)

func cellsOf(matrix string) ([]suite.Cell, error) {
	document, err := suite.Parse("m.toml", []byte("test = [{ assert = 'true' }]\n[matrix]\n"+matrix))
	if err != nil {
		return nil, err
	}
	return document.Cells()
}

func TestCellsAreNamedForTheirValues(t *testing.T) {
	for matrix, want := range map[string]string{
		`"model.name" = ["org/small", "large"]` + "\n" + `"model.system_file" = ["p/terse.txt", "warm.txt"]`: "small+terse small+warm large+terse large+warm",
		`model.temperature = [0, 0.7]`:                                                  "temperature=0 temperature=0.7",
		`"model.prompt" = ["Say {input}", { label = "a: b", value = "x" }]`:             "prompt-1 a-b",
		`model = [{ type = "vader" }, { type = "x", name = "VADER" }]`:                  "vader VADER-2",
		`provider = [{ name = "one", set = { "model.name" = "n" } }, { set = {} }]`:     "one provider-2",
		`"model.name" = ["partial", "..", "nul"]`:                                       "cell+partial name-2 cell+nul",
		`"model.headers.X-Key" = ["abc"]` + "\n" + `model.base_url = ["http://u:p@h/"]`: "X-Key-1+base_url-1",
	} {
		cells, err := cellsOf(matrix)
		var names []string
		for _, cell := range cells {
			names = append(names, cell.Name)
		}
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", matrix, got, err, want)
		}
	}
}

func TestCellNamesAreDistinctFolders(t *testing.T) {
	label := rapid.OneOf(rapid.StringN(1, 80, -1), rapid.SampledFrom([]string{"a", "A", "a-2", "a+b", "b", "../x", ".", "name-2"}))
	values := rapid.SliceOfN(rapid.Map(label, func(s string) any { return s }), 1, 6)
	rapid.Check(t, func(t *rapid.T) {
		names, versions := values.Draw(t, "names"), values.Draw(t, "versions")
		cells, err := suite.NewDocument("m", map[string]any{"matrix": map[string]any{"model.name": names, "model.version": versions}}).Cells()
		seen := map[string]bool{}
		for _, cell := range cells {
			if seen[strings.ToLower(cell.Name)] = true; !filepath.IsLocal(cell.Name) || strings.ContainsAny(cell.Name, `/\:`) || cell.Name[0] == '.' {
				t.Fatalf("%q is no plain folder", cell.Name)
			}
		}
		if len(seen) != len(names)*len(versions) {
			t.Fatalf("got %v, %v", seen, err)
		}
	})
}

func TestAKeyReachesIntoATableOfTheMatrix(t *testing.T) {
	cells, err := cellsOf(`"model.version" = ["1", "2"]` + "\n" + `model = [{ label = "m", type = "fake", retries = 7 }]`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, cell := range cells {
		s, err := cell.Document.Compile(suite.Catalogue{Adapters: []sdk.Adapter{{Name: "fake"}}})
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(s.Model.Version, "/", s.Model.Retries))
	}
	if fmt.Sprint(got) != "[1/7 2/7]" {
		t.Errorf("got %v", got)
	}
}

func TestACellsSettingsHideCredentials(t *testing.T) {
	cells, err := cellsOf(`model = [{ name = "n", max_tokens = 5, api_key_env = "KEY", headers = { A = "open sesame" }, url = "http://me:sesame@h/v1?k=sesame" }]`)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"model":{"api_key_env":"KEY","headers":"[hidden]","max_tokens":5,"name":"n","url":"http://[hidden]@h/v1?[hidden]"}}`
	if got, _ := json.Marshal(cells[0].Set); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestMistakesInAMatrix(t *testing.T) {
	nine := "[1, 2, 3, 4, 5, 6, 7, 8, 9]"
	for matrix, want := range map[string]string{
		``:                                                 "m.toml:2: matrix must be a table of lists",
		`"model.name" = "small"`:                           "m.toml:3: model.name in [matrix] must be a list",
		`"model.name" = []`:                                "must be a list of one value or more",
		`seed = [1, 2]`:                                    "m.toml:3: [matrix] cannot vary seed",
		`"test.1.prob" = [0.1]`:                            "cannot vary test.1.prob",
		`p = [{ set = { "data.path" = "a" } }]`:            "cannot vary data.path",
		`"modle.name" = ["a"]`:                             `did you mean "model"`,
		`"model..name" = ["a"]`:                            "names joined by dots",
		`p = [{ set = 1 }]`:                                "sets several keys",
		`model = [{ label = [] }]`:                         "must be text or a number",
		"model.a = [1]\n\"model.a\" = [2]":                 "model.a is in [matrix] twice",
		"model.a = " + nine + "\nmodel.b =" + nine:         "more than 64 cells",
		"model.a = [1]\np = [{ set = { 'model.a' = 2 } }]": "sets model.a twice",
	} {
		if _, err := cellsOf(matrix); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", matrix, err, want)
		}
	}
}

func TestAPolicyRefusesAMatrix(t *testing.T) {
	_, err := rules.Compile("m.toml", []byte("test = [{ assert = 'true' }]\n[matrix]\n'data.output' = ['a', 'b']"))
	if err == nil || !strings.Contains(err.Error(), "m.toml:2: [matrix] makes several runs") {
		t.Errorf("got %v", err)
	}
}
