package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// fake is a model, of type "fake", that counts how often it is asked each input.
type fake struct {
	answer func(sdk.Request) sdk.Answer
	mu     sync.Mutex
	asked  map[string]int
}

func (f *fake) adapters() []sdk.Adapter {
	f.asked = map[string]int{}
	predict := func(_ context.Context, in []sdk.Request, out []sdk.Answer) error {
		f.mu.Lock()
		defer f.mu.Unlock()
		for i, request := range in {
			f.asked[strings.Join(request.Inputs, "|")]++
			out[i] = f.answer(request)
		}
		return nil
	}
	return []sdk.Adapter{{Name: "fake", New: func(sdk.Setup) (*sdk.Model, error) {
		return &sdk.Model{Predict: predict, BatchSize: 4, Concurrency: 2}, nil
	}}}
}

// keyword calls a text positive if it has the word "good".
func keyword() *fake {
	return &fake{answer: func(r sdk.Request) sdk.Answer {
		confidence := 0.5 + float64(len(r.Inputs[0])%49+1)/100
		if strings.Contains(r.Inputs[0], "good") {
			return sdk.Answer{Output: "positive", Scores: map[string]float64{"positive": confidence, "negative": 1 - confidence}}
		}
		return sdk.Answer{Output: "negative", Scores: map[string]float64{"negative": confidence, "positive": 1 - confidence}}
	}}
}

const classifier = "task = \"classification\"\nmodel.type = \"fake\"\n"

// reviews returns lines of JSON, of which one in seven is labelled against its keyword.
func reviews(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		word, label := "good", "positive"
		if i%2 == 1 {
			word = "poor"
		}
		if i%2 == 1 != (i%7 == 0) {
			label = "negative"
		}
		lines[i] = line("text", fmt.Sprintf("The café on street %d had %s food and naïve staff", i, word), "label", label, "group", i%3)
	}
	return lines
}

func line(pairs ...any) string {
	row := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		row[pairs[i].(string)] = pairs[i+1]
	}
	return asJSON(row)
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// result is a run with all that it recorded.
type result struct {
	*report.Report
	cases, rows []*report.Case
	files       map[string][]byte
}

func (r *result) Case(c *report.Case) error {
	r.cases = append(r.cases, c)
	return nil
}

func (r *result) Row(c *report.Case) error {
	r.rows = append(r.rows, c)
	return nil
}

func (r *result) File(name string, data []byte) error {
	if r.files == nil {
		r.files = map[string][]byte{}
	}
	r.files[name] = data
	return nil
}

func (r *result) save(t failer, dir string) {
	files := map[string][]byte{"report.json": []byte(asJSON(r.Report))}
	for name, cases := range map[string][]*report.Case{"cases.jsonl": r.cases, "rows.jsonl": r.rows} {
		var lines bytes.Buffer
		for _, c := range cases {
			must(t, c.WriteJSON(&lines))
		}
		files[name] = lines.Bytes()
	}
	for _, set := range []map[string][]byte{files, r.files} {
		for name, data := range set {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		}
	}
}

// stable is the run as text, without call counts and timings.
func (r *result) stable() string {
	copied := *r.Report
	copied.Seconds, copied.Model = 0, nil
	var plain any
	_ = json.Unmarshal([]byte(asJSON([]any{copied, r.cases, r.rows})), &plain)
	text, _ := json.MarshalIndent(plain, "", " ")
	return string(text)
}

func same(t failer, got, want string) {
	t.Helper()
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range max(len(a), len(b)) {
		if i >= len(a) || i >= len(b) || a[i] != b[i] {
			t.Fatalf("the runs differ at line %d:\n%s\n--- want\n%s", i, strings.Join(a[max(0, i-12):min(len(a), i+2)], "\n"), strings.Join(b[max(0, i-12):min(len(b), i+2)], "\n"))
		}
	}
}

func tryRun(ctx context.Context, text string, lines []string, model *fake, options engine.Options) (*result, error) {
	document, err := suite.Parse("suite.toml", []byte(text))
	if err != nil {
		return nil, err
	}
	r := &result{}
	options.Data, options.Stdin, options.Recorder = []string{"-"}, strings.NewReader(strings.Join(lines, "\n")+"\n"), r
	if model != nil {
		options.Adapters = model.adapters()
	}
	r.Report, err = engine.Run(ctx, document, options)
	return r, err
}

func run(t failer, text string, lines []string, model *fake, options engine.Options) *result {
	t.Helper()
	r, err := tryRun(context.Background(), text, lines, model, options)
	must(t, err)
	return r
}

func applyEdits(text string, edits []report.Edit) string {
	runes, out, done := []rune(text), "", 0
	for _, e := range edits {
		out, done = out+string(runes[done:e.Start])+e.Text, e.End
	}
	return out + string(runes[done:])
}
