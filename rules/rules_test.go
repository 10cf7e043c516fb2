package rules_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/sdk"
)

func compile(t *testing.T, src string, options ...rules.Option) *rules.Policy {
	t.Helper()
	policy, err := rules.Compile("conf/policy.toml", []byte(src), options...)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestASuiteForCINamesWhatItCannotApply(t *testing.T) {
	policy := compile(t, `task = "classification"
model = {type = "openai", name = "any"}
judge = {type = "openai"}
plugins.tone.path = "tone.wasm"
test = [
  {perturb = "add_typo", params = {any = 1}},
  {threshold = "accuracy > 0.9"},
  {name = "polite", assert = "tone.polite(output)"},
  {name = "kind", assert = "judge('kind', output) > 0.5"},
  {name = "old", skip = "retired", assert = "false"},
  {name = "quick", assert = "latency_ms < 100", min_pass_rate = 0},
]`)
	want := "[{add_typo it needs a model to ask again} " +
		"{accuracy > 0.9 it has no operator, assert or compare, so only a run over many rows can judge it} " +
		"{polite it calls tone.polite, which this program does not offer} {kind it calls judge, which this program does not offer} {old retired}]"
	if got := fmt.Sprint(policy.Skipped()); got != want {
		t.Errorf("got %s", got)
	}
	if got := policy.Check(t.Context(), map[string]any{"latency_ms": 250}); len(got) != 1 || got[0].Message != "latency_ms < 100 is false: latency_ms is 250" {
		t.Errorf("got %+v", got)
	}
}

func TestARecordGivesWhatAModelWould(t *testing.T) {
	for _, model := range []string{"", "model.type = 'openai'\n"} {
		policy := compile(t, model+"[[test]]\nassert = 'output_tokens < 9 and cost < 0.5 and finish_reason == \"stop\"'")
		for rest, want := range map[string]bool{`"output_tokens": 8`: true, `"output_tokens": 9`: false, `"input_tokens": 1`: false} {
			if d := policy.DecideJSON(t.Context(), []byte(`{"cost": 0.1, "finish_reason": "stop", `+rest+"}")); d.Allow != want || policy.ForInput().Tests() != nil {
				t.Errorf("%s%s: got %+v", model, rest, d)
			}
		}
	}
}

func TestPoliciesThatCannotWorkAreRefused(t *testing.T) {
	for src, want := range map[string]string{
		"":                               "no test applies",
		"[[test]]\nperturb = 'add_typo'": "needs a model",
		"[[test]]\nassert = 'x and output contains 5 and output matches nil'": `unknown name "x"`,
		"[[test]]\nassert = 'in_stock(output)'":                               `p.toml:2: assert: unknown function "in_stock"`,
		"[[test]]\nassert = 'shop.in_stock(output)'":                          "it needs a [plugins.shop]",
		"include.path = 'oci://registry.test/team/pack:1'":                    "an address goes in url",
		"[[test]]\nassert = \"matches_schema(output, 'go.mod')\"":             "read no files",
	} {
		if _, err := rules.Compile("p.toml", []byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

func TestViolationsAsJSON(t *testing.T) {
	broken := sdk.Check{Name: "known", Args: []sdk.Kind{sdk.String}, Result: sdk.Bool,
		Call: func(context.Context, []any) (any, error) { return nil, errors.New("no database") }}
	policy := compile(t, `test = [
  {name = "a", operator = "not_contains", value = "x", severity = "warning"},
  {name = "b", assert = "not known(output)"},
]`, rules.WithChecks(broken))
	violations := policy.Check(t.Context(), map[string]any{"output": "éx"})
	got, _ := json.Marshal(violations)
	want := `[{"test":"a","verdict":"fail","severity":"warning","message":"output contains \"x\"","span":{"column":"output","start":1,"end":2}},` +
		`{"test":"b","verdict":"error","severity":"error","message":"known: no database"}]`
	if string(got) != want || violations[0].Span.Start != 2 || !violations.Blocking() || violations[:1].Blocking() {
		t.Errorf("got %s", got)
	}
}

func TestRecordsHoldAnyGoValue(t *testing.T) {
	type user struct {
		Tier  string  `json:"tier"`
		Spent float32 `json:"spent"`
	}
	policy := compile(t, `task = "ner"
data = {output = "reply.text", input = ["q"]}
model.type = "command"
[[test]]
assert = '''output == input and row.user.tier == "gold" and row.user.spent == 0.1 and row.n == 5 and 2 in row.ids and
  row.Big == 9007199254740993 and scores.a > 0.5 and entities[0].text == "é" and matches_schema(row.user, "user.json")'''`,
		rules.WithFiles(fstest.MapFS{"conf/user.json": {Data: []byte(`{"required": ["tier"]}`)}}))
	if got := policy.Check(t.Context(), map[string]any{
		"reply": map[string]string{"text": "hé"}, "q": []byte("hé"), "user": &user{"gold", 0.1}, "n": uint8(5), "ids": []int64{1, 2},
		"big": json.Number("9007199254740993"), "scores": map[string]float64{"a": 0.9},
		"entities": []map[string]any{{"label": "X", "start": 1, "end": 2}},
	}); got != nil {
		t.Errorf("got %+v", got)
	}
	loop := map[string]any{}
	loop["a"], loop["b"] = loop, loop
	for _, output := range []any{nil, (*string)(nil), make(chan int), errors.New("x"), loop} {
		if got := compile(t, "test = {operator = 'not_contains', value = 'z'}").Check(t.Context(), map[string]any{"output": output}); !got.Blocking() {
			t.Errorf("an output of type %T passes", output)
		}
	}
}

func TestCheckFromManyGoroutines(t *testing.T) {
	policy := compile(t, `test = [
  {operator = "not_icontains", value = "É7"},
  {assert = "not (output matches row.regex) and word_count(output) == 1"},
]`)
	var group sync.WaitGroup
	for n := range 8 {
		group.Go(func() {
			record := map[string]any{"output": fmt.Sprint("é", n), "regex": fmt.Sprint(n/7*7, "$")}
			want := map[int]int{0: 1, 7: 2}[n]
			for range 200 {
				if got := policy.Check(t.Context(), record); len(got) != want {
					t.Errorf("%v: %+v", record, got)
					return
				}
			}
		})
	}
	group.Wait()
}

func TestLinksNoSandboxNetworkOrProcess(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(linked)) {
		if path == "net" || path == "net/http" || path == "os/exec" || strings.Contains(path, "wazero") {
			t.Errorf("rules links %s", path)
		}
	}
}

func TestAHostsChecks(t *testing.T) {
	never := func(name string) rules.Option {
		return rules.WithChecks(sdk.Check{Name: name, Args: []sdk.Kind{sdk.String}, Result: sdk.Bool, Call: func(context.Context, []any) (any, error) { return false, nil }})
	}
	// They take their names from built-in functions, so that a new one breaks no policy.
	for _, name := range []string{"is_json", "count", "len", "p95"} {
		policy, err := rules.Compile("p.toml", []byte("[[test]]\nassert = '"+name+"(output)'"), never(name))
		if err != nil || len(policy.Check(t.Context(), map[string]any{"output": "{}"})) != 1 {
			t.Errorf("%s was not the host's: %v", name, err)
		}
	}
	// Once a plugin is handed in, a name that it lacks is a mistake, and no reason to skip a rule.
	for _, typed := range []string{"wc.longr", "longer"} {
		src := "plugins.wc.path = 'wc.wasm'\n[[test]]\nassert = 'output != \"\"'\n[[test]]\nassert = '" + typed + "(output)'"
		if _, err := rules.Compile("p.toml", []byte(src), never("wc.longer")); err == nil || !strings.Contains(err.Error(), `did you mean "wc.longer"`) {
			t.Errorf("%s: got %v", typed, err)
		}
	}
}
