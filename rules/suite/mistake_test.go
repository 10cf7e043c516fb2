package suite_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func TestAllMistakesComeTogether(t *testing.T) {
	_, err := tryCompile("s.toml", `task = "classification"
[data]
pth = "a.csv"
[[test]]
description = """
[[test]]
count = 1"""
perturb = [
  "lowercase", # ]
  "add_tpyo",
]
[[test]]
perturb = "leet"
min_pass_rate = 70
[[test]]
asert = "true"
[test.examples]
pas = []
[[test]]
assert = "lenn(output) > 1 and outptu != ''"
`)
	mistakes, _ := errors.AsType[suite.Mistakes](err)
	equal(t, lines(mistakes.Error()), lines(`
s.toml:3: unknown key "pth" in [data]; did you mean "path"?
s.toml:10: unknown perturbation "add_tpyo"; did you mean "add_typo"?
s.toml:14: min_pass_rate must be a fraction from 0 to 1, not 70; did you mean 0.7?
s.toml:16: unknown key "asert" in [[test]]; did you mean "assert"?
s.toml:18: unknown key "pas" in examples; did you mean "pass"?
s.toml:20: assert: unknown function "lenn"; did you mean "len"?
s.toml:20: assert: unknown name "outptu"; did you mean "output"? A column is row.outptu`))
}

func TestEachMistakeNamesItsCure(t *testing.T) {
	for _, line := range lines(`
version = 2 => needs a newer jostle
task = "clasification" => did you mean "classification"?
[[tests]] => did you mean "test"?
[data] ¶ seed = 1 => it belongs at the top of the file
[data] ¶ input = ["a", "a"] => names a column twice
[data] ¶ scale = [5, 0] => a lower and a higher number
[data] ¶ adjmap = "gone" => there is no file gone
[model] => type is missing
[model] ¶ type = "huggingfase" ¶ name = "x" => did you mean "huggingface"?
[model] ¶ type = "command" => needs command: The program.
[model] ¶ type = "command" ¶ comand = "x" => did you mean "command"?
[model] ¶ type = "vader" ¶ timeout = "soon" => a time such as "30s"
[model] ¶ type = "plugin" ¶ name = "command" => no plugin of this suite offers a model
[asr] ¶ type = "vader" => are for task = "asr-nlu"
[plugins] ¶ path = "a" => write [plugins.NAME]
[plugins.a] => exactly one of path, url and source
[plugins.a] ¶ url = "https://example.com/a.wasm" => needs sha256
[plugins.a] ¶ path = "a" ¶ memory = "lots" => a size such as
[defaults] ¶ assert = "true" => it belongs in a [[test]]
[[test]] ¶ assert = 'output.contains("x")' => values have no methods
[test] ¶ [test] => start each test with [[test]]
[[test]] ¶ value = "\d" => 'single quotes'
[[test]] ¶ perturb =` + "\u00a0" + `"leet" => no-break space
[[test]] ¶ perturb = leet => text goes in "quotes"
[[test]] ¶ perturb = "leet" ¶ prob = "0.5" => drop the quotes
[[test]] ¶ perturb = "leet" ¶ prob = "50%" => did you mean 0.5?
[[test]] ¶ perturb = "leet" ¶ prob = nan => a fraction from 0 to 1
[[test]] ¶ perturb = "leet" ¶ prob = [] => is empty
[[test]] ¶ perturb = "leet" ¶ prob = [1, 1.0] => a level twice
[[test]] ¶ perturb = "leet" ¶ count = 99999 => from 1 to 10000
[[test]] ¶ perturb = "leet" ¶ count = 1.5 => a whole number
[[test]] ¶ perturb = "leet" ¶ protect = "(" => protect: the regex is not valid
[[test]] ¶ perturb = [] => from 1 to 64 perturbations
[[test]] ¶ perturb = "hiss" => needs the task asr or asr-nlu
[[test]] ¶ perturb = "add_context" ¶ params.strategy = "ned" => did you mean "end"?
[[test]] ¶ perturb = "add_context" ¶ params.ending_contxt = "a" => did you mean "ending_context"?
[[test]] ¶ perturb = "add_context" ¶ ending_context = "a" => it belongs in params
[[test]] ¶ perturb = "swap" => swap needs list
[[test]] ¶ perturb = "swap" ¶ params.list = "gone.txt" => there is no file gone.txt
task = "asr" ¶ [[test]] ¶ perturb = "leet" => the inputs of asr are recordings
task = "asr" ¶ [[test]] ¶ perturb = "hiss" ¶ prob = [1] ¶ params.snr = [1] => sweeps one key
data.input = "text" ¶ [[test]] ¶ perturb = "leet" ¶ inputs = "txt" => did you mean "text"?
[[test]] ¶ prob = 0.5 => does nothing without perturb
[[test]] ¶ operator = "contain" ¶ value = "a" => did you mean "contains"?
[[test]] ¶ operator = "contains" => needs a value
[[test]] ¶ operator = "contains" ¶ value = "" => would decide nothing
[[test]] ¶ operator = "contains" ¶ value = ["a", "b"] => use contains_any or contains_all
[[test]] ¶ operator = "not_matches" ¶ value = "\bword\b" => holds a backspace
[[test]] ¶ operator = "equals" ¶ value = "a" ¶ assert = "true" => either operator or assert
[[test]] ¶ min_pass_rate = 1 ¶ threshold = "true" => either min_pass_rate or threshold
[[test]] ¶ severity = "warn" => did you mean "warning"?
[[test]] ¶ name = "a" ¶ [[test]] ¶ name = "a" => two tests are named "a"
[[test]] ¶ examples.pass = ["a"] => this test has none
[[test]] ¶ assert = "" => the expression is empty
[[test]] ¶ assert = "output = 'a'" => write ==
[[test]] ¶ assert = "len(output)" => is a number, not true or false
[[test]] ¶ assert = "len(output) > 'a'" => is a number, and "a" is not
[[test]] ¶ assert = "len(output, 1) > 1" => takes 1 argument, not 2
[[test]] ¶ assert = "not output contains 'a'" => put the whole comparison in parentheses
[[test]] ¶ assert = "output.lower() == 'a'" => write lower(output)
[[test]] ¶ assert = "false; true" => join conditions with
[[test]] ¶ assert = "now() > date(output)" => there is no now()
[[test]] ¶ assert = "$env != nil" => unknown name "$env"
[[test]] ¶ assert = "channel == 'a'" => a column is row.channel
[[test]] ¶ assert = "pass_rate > 0.5" => only a threshold sees
[[test]] ¶ assert = "p95(latency_ms) < 5" => belongs in a threshold
[[test]] ¶ assert = "output == original.output" => only in a test with perturb
[[test]] ¶ assert = "judge('a', output) > 0" => needs a [judge]
[[test]] ¶ assert = "tone.polit(output)" => did you mean "tone.polite"?
[[test]] ¶ assert = 'output matches "\d"' => put a regex in
[[test]] ¶ assert = "has_pii(output, 'mail')" => did you mean "email"?
[[test]] ¶ assert = "matches_schema(output, row.file)" => spelt out
[[test]] ¶ assert = '''matches_schema(output, '{"$ref": "other.json"}')''' => only inside the schema
[[test]] ¶ compare = "input" => must name the output
[[test]] ¶ threshold = 0.9 => use min_pass_rate
[[test]] ¶ threshold = "pass_rate >= 90" => did you mean 0.9?
[[test]] ¶ threshold = "accuracy > 0.5" => set task = "classification"?
[[test]] ¶ threshold = "latency_ms < 5" => belongs to one case
[[test]] ¶ threshold = "percentile(score, 101) < 5" => from 0 to 100
{"test": [{"a": 1, "a": 2}]} => is also on line 1
{"test": [{"value": "\d"}]} => a backslash is written
{"seed": 1e999} => a whole number`) {
		src, want, _ := strings.Cut(line, " => ")
		_, err := tryCompile("s.toml", strings.ReplaceAll(src, " ¶ ", "\n"))
		if mistakes, _ := errors.AsType[suite.Mistakes](err); len(mistakes) != 1 || mistakes[0].Line == 0 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant one mistake with %q", src, err, want)
		}
	}
}

func TestLimitsOnASuite(t *testing.T) {
	for want, sources := range map[string][]string{
		"larger than the limit of 4 MiB": {strings.Repeat("#", suite.MaxBytes+1)},
		"nest more than 32 deep": {
			"a = " + strings.Repeat("[", 1<<20), "a = " + strings.Repeat("{a=", 1<<18),
			strings.Repeat("a.", 1<<18) + "a = 1", `{"a":` + strings.Repeat("[", 1<<20),
		},
		"limit of 64 KiB":        {asserting(strings.Repeat("(", 1<<17))},
		"more than 2000 parts":   {asserting("true" + strings.Repeat(" or true", 2000)), "[[test]]\nthreshold = 'mean" + strings.Repeat("(", 40) + "true" + strings.Repeat(" ?: true)", 40) + " > 0'"},
		"more than 1000 columns": {"[[test]]\nby = ['" + strings.Join(strings.Fields(fmt.Sprint(rand.Perm(1001))), "', '") + "']"},
		"more than 10000 test":   {strings.Repeat("[[test]]\n", 10_001)},
		"more mistakes than":     {strings.Repeat("[[test]]\nx = 1\n", 200)},
		"not UTF-8":              {"name = 'caf\xe9'"},
	} {
		for _, src := range sources {
			if _, err := tryCompile("s.toml", src); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%.30q: got %.200v, want %q", src, err, want)
			}
		}
	}
}

func FuzzSuite(f *testing.F) {
	for _, src := range []string{robustness, sixRules, `{"test": [{"assert": "true"}]} // x`} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		if _, err := tryCompile("s", src); err != nil {
			if mistakes, _ := errors.AsType[suite.Mistakes](err); len(mistakes) == 0 {
				t.Fatalf("%v is no list of mistakes", err)
			}
		}
	})
}

func FuzzExpression(f *testing.F) {
	for _, expression := range []string{"row.n + 1 in [6] and output[1:2] matches 'a'", "all(row.tags, len(#) > 0) ? json(row.doc).id > 1 : has_pii(input)"} {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		s, err := tryCompile("s.toml", asserting(expression))
		if err != nil {
			return
		}
		if verdict, x := judge(s, sampleRecord()); verdict != suite.Pass && x.Message == "" || strings.Contains(x.Message, "interface conversion") {
			t.Fatalf("%v, %q", verdict, x.Message)
		}
	})
}
