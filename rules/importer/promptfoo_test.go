package importer_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/expr-lang/expr"
	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules/importer"
)

// The requests and the verdicts are compared with promptfoo's own in examples/internal/parity.

const oneModel = "prompts: ['Say {{word}}']\nproviders: [openai:gpt-4o]\n"

func configBeside(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a [folder]")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "promptfooconfig.yaml")
}

func TestPromptfooNamesWhatItSkips(t *testing.T) {
	text, notes := translate(t, "promptfooconfig.yaml", `
prompts: ['Say {{word}}', 'file://make.py:prompt', '{{ word | shout }}']
providers: [openai:gpt-4o, 'file://own.js', 'cohere:command', echo, {id: 'openai:o3', transform: output.trim()}]
extensions: ['file://hook.js:run']
redteam: {plugins: [pii]}
tests:
  - file://generate.py
  - {description: own model, vars: {word: a}, provider: 'openai:o3'}
  - vars: {word: b}
    assert:
      - {type: contains, value: b}
      - {type: javascript, value: output.length > 1}
      - {type: rouge-n, value: b}
      - {type: equals, value: b, transform: output.trim()}
      - {type: llm-rubric, value: kind, rubricPrompt: Grade it}
      - {type: llm-rubric, value: kind, provider: 'openai:one'}
      - {type: llm-rubric, value: kind, provider: 'openai:two', metric: second judge}
      - {type: cost, threshold: 1}
  - {vars: {word: c}, threshold: 0.5, assert: [{type: contains, value: c}, {type: python, value: 'True'}]}
`)
	for _, name := range []string{
		"prompt make.py:prompt", "prompt prompt-2", "provider own.js", "provider cohere:command", "provider echo", "provider openai:o3",
		"extensions", "redteam", "tests generate.py", "test 1 own model", "javascript", "rouge-n", "equals", "llm-rubric", "second judge", "cost", "score",
	} {
		wantParts(t, text, fmt.Sprintf("name = %q\nskip = ", name))
	}
	wantParts(t, notes, "8 of 10 assertions are skipped")
	wantParts(t, text, "its verdict rests on python", "name = \"answers\"\nwhere = \"row._row in [2]\"")
}

func TestPromptfooMistakesHaveTheirPlace(t *testing.T) {
	name := configBeside(t, map[string]string{
		"more.yaml": "- vars: {word: a}\n  asserts: []", "loop.yaml": "- file://loop.yaml\n- file://loop.yaml", "empty.csv": "word\n",
		"ragged.csv": "word,__expected\na,b\nc\n", "twice.csv": "word,__expected,__expected\na,b,c\n", "blank.csv": "word,__expected\na,a\nb,contains:\n",
		"capital.csv": "word,__Expected\n  \na,b\n", "semicolons.csv": "word;__expected\na;b\n", "titled.csv": "My tests,\nword,__expected\na,b\n",
	})
	for tests, want := range map[string]string{
		"[{assert: [{type: contians, value: a}]}]":               `:3: unknown assertion type "contians"; did you mean "contains"?`,
		"[{assert: [{type: similar, value: a, treshold: 1}]}]":   `did you mean "threshold"?`,
		"[{assert: [{type: contains, value: '{{missing}}'}]}]":   "not an empty one",
		"[{assert: [{type: contains-all, value: []}]}]":          "needs a list of values",
		"[{assert: [{type: regex, value: '('}]}]":                `the regex "("`,
		"[{assert: [{type: word-count, value: {most: 3}}]}]":     "min and max",
		"[{assert: [{$ref: '#/nothing'}]}]":                      "points to nothing",
		"[{assert: [{$ref: '#/loop'}]}]\nloop: {$ref: '#/loop'}": "leads to itself",
		"[{options: {storeOutputAs: a}}]":                        "depend on another",
		"file://more.yaml":                                       `:3: more.yaml:2: unknown key "asserts"`,
		"file://loop.yaml":                                       "leads to itself",
		"file://empty.csv":                                       "holds no tests",
		"file://ragged.csv":                                      "ragged.csv:3: this is not valid CSV",
		"file://twice.csv":                                       "two columns have one name",
		"file://blank.csv":                                       "blank.csv:3: contains needs a value",
		"file://semicolons.csv":                                  "commas",
		"file://titled.csv":                                      "header",
		"file://capital.csv":                                     "__Expected would be a variable",
		"file://gone.csv":                                        "gone.csv",
		"file://*.jsonl":                                         "no file matches",
		"https://example.com/sheet":                              "no test can be carried over",
	} {
		wantMistakes(t, name, oneModel+"tests: "+tests, want)
	}
	wantMistakes(t, name, oneModel+"test: []", `did you mean "tests"?`)
	ten := "[a, b, c, d, e, f, g, h, i, j]"
	wantMistakes(t, name, oneModel+fmt.Sprintf("tests: [{vars: {a: &ten %s, b: *ten, c: *ten, d: *ten, e: *ten, f: *ten}}]", ten), "4 MiB")
}

func TestPromptfooKeysAreNotCopied(t *testing.T) {
	key := "hush" + strings.Repeat("1", 12)
	t.Setenv("OPENAI_API_KEY", key)
	text, notes := translate(t, "promptfooconfig.yaml", strings.ReplaceAll(`
env: {GROQ_API_KEY: KEY_, TEAM_TOKEN: KEY_}
prompts: ['Say {{word}}', '{{ env.OPENAI_API_KEY }}']
providers:
  - {id: 'openai:a', label: other, config: {apiKey: KEY_, apiBaseUrl: 'https://other.example/v1'}}
  - {id: 'openai:b', config: {apiKey: '{{ env.TEAM_TOKEN }}', headers: {X-Api-Key: KEY_, X-Team: '{{env.TEAM_TOKEN}}'}}}
  - {id: 'openai:c', config: {apiBaseUrl: 'https://ann:KEY_@other.example/v1'}}
  - groq:d
  - {id: 'https://app.example/?key=KEY_', config: {method: POST, body: {q: '{{prompt}}'}}}
  - {id: 'https://app.example/', config: {method: POST, body: {q: '{{prompt}}', api_key: KEY_}}}
tests: [{vars: {word: a}}]`, "KEY_", key))
	wantParts(t, text+notes, "!"+key, `"JOSTLE_OTHER_API_KEY"`, `X-Team = "${TEAM_TOKEN}"`, "env.GROQ_API_KEY is not copied")
}

func TestPromptfooProviders(t *testing.T) {
	for _, name := range []string{"OPENAI_BASE_URL", "OPENAI_API_BASE_URL", "OLLAMA_BASE_URL", "ANTHROPIC_BASE_URL", "VERTEX_REGION"} {
		t.Setenv(name, "")
	}
	for provider, parts := range map[string][]string{
		"'openai:gpt-5'":          {`name = "gpt-5"`, "!temperature"},
		"'ollama:chat:llama3:8b'": {`name = "llama3:8b"`, `"http://localhost:11434/v1"`, "!api_key_env"},
		"{'anthropic:messages:claude': {config: {max_tokens: 9}}}":                      {`"https://api.anthropic.com/v1"`, "{ max_tokens = 9 }"},
		"{id: 'azure:chat:mine', config: {apiHost: a.example, apiVersion: v}}":          {"https://a.example/openai/deployments/mine?api-version=v", `api-key = "${AZURE_API_KEY}"`},
		"{id: 'vertex:gemini-pro', config: {projectId: p, systemInstruction: Be kind}}": {"/projects/p/locations/us-central1/", `"google/gemini-pro"`, `system = "Be kind"`},
		"{id: 'bedrock:us.a.b:0', config: {region: r, max_tokens: 9}}":                  {"bedrock-runtime.r.amazonaws.com/model/us.a.b:0/converse", `[{"text": input}]`, `{"maxTokens": 9}`},
		"'replicate:a/b'":  {"/models/a/b/predictions", `{"input": {"prompt": input}}`},
		"'cohere:command'": {"[model]\nprompt = ", "No provider can be carried over"},
	} {
		text, _ := translate(t, "promptfooconfig.yaml", "prompts: ['Say {{word}}']\ntests: [{vars: {word: a}}]\nproviders:\n- "+provider)
		wantParts(t, text, parts...)
	}
}

func TestPromptfooInputIsTheVariablesWhereItCanBe(t *testing.T) {
	const rest = "\nproviders: [openai:a]\ntests: [{vars: {a: x, b: y}}, {vars: {a: z, b: w}}]"
	text, _ := translate(t, "promptfooconfig.yaml", "prompts: ['{{a}} {b} {{b}}', '{{ b | trim }}']"+rest)
	wantParts(t, text, `input = ["b"]`, `"{a} {{b}} {b}"`)
	text, _ = translate(t, "promptfooconfig.yaml", "prompts: ['{{ a | upper }}']"+rest)
	wantParts(t, text, `input = ["_prompt1"]`, `_prompt1 = "Z"`)
}

func TestPromptfooTextStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "{ ", "}", `"`, "'", "`", `\`, "\n.", "\x00", "\ufdd0", "[[test]]", "é"})
	rapid.Check(t, func(t *rapid.T) {
		word := "<" + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "") + ">"
		quoted, _ := json.Marshal(word)
		config := fmt.Sprintf(`{"providers": ["echo"], "prompts": ["{{word}}"], "tests": [{"vars": {"word": %s}, "assert": [{"type": "equals", "value": %[1]s}]}]}`, quoted)
		text, _, err := importer.Translate("promptfooconfig.json", []byte(config))
		if err != nil {
			t.Fatal(err)
		}
		var read struct {
			Test []struct{ Assert string }
			Data struct{ Templates []map[string]any }
		}
		if err := toml.Unmarshal(text, &read); err != nil || len(read.Test) != 1 {
			t.Fatalf("%v in\n%s", err, text)
		}
		cell := strings.NewReplacer("{{", "{", "}}", "}").Replace(read.Data.Templates[0]["_output1"].(string))
		holds, err := expr.Eval(read.Test[0].Assert, map[string]any{"output": word})
		if cell != word || holds != true {
			t.Fatalf("%q became %q, and %s gives %v, %v", word, cell, read.Test[0].Assert, holds, err)
		}
	})
}

func TestPromptfooSchemasHonourNullable(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: string, nullable: true}`:                                `"type":["string","null"]`,
		`{type: string, nullable: false}`:                               `"type":"string"`,
		`{type: ['null', string], nullable: true}`:                      `"type":["string","null"]`,
		`{properties: {enum: {items: {type: number, nullable: true}}}}`: `"type":["number","null"]`,
		`{anyOf: [{type: number, nullable: true}]}`:                     `"type":["number","null"]`,
		`{const: {type: string, nullable: true}}`:                       `"type":"string"`,
		`{properties: {type: {type: string}, nullable: true}}`:          `"type":{"type":"string"}`,
	} {
		for _, kind := range []string{"is-json", "contains-json"} {
			text, _ := translate(t, "promptfooconfig.yaml", oneModel+"tests: [{vars: {word: a}, assert: [{type: "+kind+", value: "+schema+"}]}]")
			wantParts(t, strings.ReplaceAll(text, `\"`, `"`), want)
		}
	}
}
