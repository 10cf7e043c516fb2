// Package plugins_test runs each example's own suite.
package plugins_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/model/vader"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build"
	"github.com/jostle/jostle/plugins/web"
	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

const apiKey = "a-key-for-the-test"

type cases []*report.Case

func (c *cases) Case(one *report.Case) error { *c = append(*c, one); return nil }
func (*cases) Row(*report.Case) error        { return nil }
func (*cases) File(string, []byte) error     { return nil }

func (c cases) inputs() (texts []string) {
	for _, one := range c {
		texts = append(texts, fmt.Sprint(one.Input))
	}
	return texts
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run runs an example's suite, which must pass, with KEY=VALUE settings.
func run(t *testing.T, host plugins.Host, dir string, settings ...string) (*report.Report, cases) {
	path := filepath.Join(dir, "jostle.toml")
	document := must(suite.Parse(path, must(os.ReadFile(path))))
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if err := document.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	var all cases
	host.Build = build.Module
	r, err := engine.Run(t.Context(), document, engine.Options{Adapters: []sdk.Adapter{vader.Adapter()}, Plugins: host, Recorder: &all, AllCases: true})
	if err != nil || r.Verdict != report.Pass {
		t.Fatalf("%v: %+v", err, r)
	}
	return r, all
}

func wantAmong(t *testing.T, texts []string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, want) }) {
			t.Errorf("no variant has %q: %q", want, texts)
		}
	}
}

func TestClinical(t *testing.T) {
	t.Parallel()
	_, all := run(t, plugins.Host{}, "clinical")
	wantAmong(t, all.inputs(), "The pt is calm and has no CP.", "has a hx of SOB.", "has normal BP.")
}

func TestIBANInASuiteAndInAHostWithOnlyRules(t *testing.T) {
	t.Parallel()
	host := plugins.Host{CacheDir: t.TempDir(), Build: build.Module}
	if _, all := run(t, host, "iban"); len(all) != 5 || slices.ContainsFunc(all, func(c *report.Case) bool { return (c.Verdict == report.Pass) == (c.Row == 4) }) {
		t.Error("row 4, and only that, should fail")
	}

	source := must(os.ReadFile("iban/jostle.toml"))
	specs := must(must(suite.Parse("iban/jostle.toml", source)).Plugins())
	plugin := must(host.Load(t.Context(), plugins.Spec(specs[0])))
	defer plugin.Close()
	policy := must(rules.Compile("iban/jostle.toml", source, rules.WithChecks(plugin.Offer.Checks...)))
	for output, want := range map[string]int{
		"Pay BE68 5390 0754 7034 NOW": 0, "FR14 2004 1010 0505 0001 3M02 606.": 0,
		"Pay GB82WEST12345698765423": 1, "Pay GB82 WEST 1234 5698 7654 by noon": 1,
	} {
		if violations := policy.Check(t.Context(), map[string]any{"output": output}); len(violations) != want {
			t.Errorf("%q: %v", output, violations)
		}
	}
}

func TestAnthropicAgainstALoopbackServer(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Model, System string
			MaxTokens     int `json:"max_tokens"`
			Messages      []struct{ Role, Content string }
		}
		err := json.NewDecoder(r.Body).Decode(&body)
		got := fmt.Sprintln(err, r.Method, r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("anthropic-version"), body.Model, body.MaxTokens, len(body.Messages))
		if want := "<nil> POST /v1/messages Bearer " + apiKey + " 2026-10-21 claude-sonnet-5-6 1024 1\n"; got != want || body.Messages[0].Role != "user" || body.System == "" {
			t.Errorf("request %s %+v", got, body)
			return
		}
		if requests.Add(1) == 1 {
			w.WriteHeader(529)
			fmt.Fprint(w, `{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}`)
			return
		}
		start := "posi"
		if text := body.Messages[0].Content; strings.Contains(text, "cold") || strings.Contains(text, "inedible") {
			start = "nega"
		}
		fmt.Fprintf(w, `{"type": "message", "role": "assistant", "stop_reason": "end_turn", "usage": {"input_tokens": 9, "output_tokens": 2},
			"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": %q}, {"type": "text", "text": "tive"}]}`, start)
	}))
	defer api.Close()
	host := plugins.Host{HTTP: web.Client(), Getenv: func(name string) string { return map[string]string{"ANTHROPIC_API_KEY": apiKey}[name] }}
	r, _ := run(t, host, "anthropic", "model.base_url="+api.URL, fmt.Sprintf("plugins.anthropic.allow_hosts=[%q]", api.URL))
	if r.Tests[0].Passed != 4 || requests.Load() != 5 {
		t.Errorf("%d passed in %d requests, want 4 in 5", r.Tests[0].Passed, requests.Load())
	}
}

func TestAnthropicsStopReasons(t *testing.T) {
	t.Parallel()
	replies := map[string]string{
		"refusal": `"stop_reason": "refusal", "content": [], "stop_details": {"type": "refusal", "explanation": "Not that."}`,
		"long":    `"stop_reason": "max_tokens", "content": [{"type": "text", "text": "It is"}]`,
		"full":    `"stop_reason": "model_context_window_exceeded", "content": [{"type": "text", "text": "It is"}]`,
		"paused":  `"stop_reason": "pause_turn", "content": [{"type": "text", "text": "Wait"}]`,
		"tool":    `"stop_reason": "tool_use", "content": [{"type": "tool_use", "name": "f"}]`,
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Messages []struct{ Content string } }
		_ = json.NewDecoder(r.Body).Decode(&body)
		if reply := replies[body.Messages[0].Content]; reply != "" {
			fmt.Fprint(w, "{"+reply+"}")
			return
		}
		http.Error(w, `{"error": {"message": "temperature: not supported"}}`, http.StatusBadRequest)
	}))
	defer api.Close()
	host := plugins.Host{HTTP: web.Client(), Build: build.Module}
	plugin := must(host.Load(t.Context(), plugins.Spec{Name: "a", Source: "anthropic", AllowHosts: []string{api.URL}}))
	defer plugin.Close()
	model := must(plugin.Offer.Adapters[0].New(sdk.Setup{Task: "generation", Params: sdk.Params{"model": "m", "base_url": api.URL}}))
	for input, want := range map[string]string{
		"refusal": "the model refused: Not that.", "long": "It is length", "full": "It is length", "paused": "stop_reason is pause_turn",
		"tool": "tool_use [map[name:f", "other": "temperature: not supported",
	} {
		out := make([]sdk.Answer, 1)
		err := model.Predict(t.Context(), []sdk.Request{{Inputs: []string{input}}}, out)
		if got := fmt.Sprintln(out[0].Output, out[0].Meta["finish_reason"], out[0].Meta["tool_calls"], out[0].Err, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", input, got)
		}
		if failure, ok := errors.AsType[*sdk.Failure](out[0].Err); (ok && failure.Unexplained) != (input == "other") {
			t.Errorf("%s: got %#v", input, failure)
		}
	}
}
