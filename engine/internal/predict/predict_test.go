package predict

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func predictor(t *testing.T, spec suite.Model, config Config, concurrency int, answer func(sdk.Request) sdk.Answer) *Predictor {
	t.Helper()
	spec.Adapter = sdk.Adapter{Name: "fake", New: func(sdk.Setup) (*sdk.Model, error) {
		return &sdk.Model{Concurrency: concurrency, Predict: func(_ context.Context, in []sdk.Request, out []sdk.Answer) error {
			out[0] = answer(in[0])
			return nil
		}}, nil
	}}
	p, err := New(&spec, config)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func echo(r sdk.Request) sdk.Answer { return sdk.Answer{Output: r.Inputs[0]} }

func numbered(count int, prefix string) []sdk.Request {
	requests := make([]sdk.Request, count)
	for i := range requests {
		requests[i].Inputs = []string{fmt.Sprint(prefix, i)}
	}
	return requests
}

func failing(kind sdk.FailureKind, after time.Duration) sdk.Answer {
	return sdk.Answer{Err: &sdk.Failure{Kind: kind, Err: errors.New("no"), After: after}}
}

func TestARetryWaitsAsLongAsTheServerAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		p := predictor(t, suite.Model{Retries: 1}, Config{}, 1, func(r sdk.Request) sdk.Answer {
			if time.Since(start) < 20*time.Second {
				return failing(sdk.Transient, 20*time.Second)
			}
			return echo(r)
		})
		answers, err := p.Ask(t.Context(), numbered(3, ""))
		if err != nil || answers[0].Output != "0" || p.Report().Calls != 3 {
			t.Fatalf("got %v, %v", answers, err)
		}
	})
}

func TestFailuresAreRetriedOrStopTheRunByKind(t *testing.T) {
	for name, c := range map[string]struct {
		answer sdk.Answer
		calls  int64
		stops  bool
	}{
		"refused":         {failing(sdk.Refused, 0), 30, false},
		"a bad key":       {failing(sdk.Misconfigured, 0), 1, true},
		"down":            {failing(sdk.Transient, 0), 3 * maxGivenUp, true},
		"quota exhausted": {failing(sdk.Transient, time.Hour), 1, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int64
			p := predictor(t, suite.Model{Retries: 2}, Config{}, 1, func(sdk.Request) sdk.Answer {
				calls.Add(1)
				return c.answer
			})
			// One more call may slip out while the first failure is being reported.
			if _, err := p.Ask(t.Context(), numbered(30, "")); (err != nil) != c.stops || calls.Load() < c.calls || calls.Load() > c.calls+1 {
				t.Errorf("%s: %d calls, %v", name, calls.Load(), err)
			}
		})
	}
}

func TestConcurrencyAndRateHoldAcrossGoroutines(t *testing.T) {
	for name, c := range map[string]struct {
		rate, share float64
		want        time.Duration
	}{"concurrency": {0, 0, 10 * time.Second}, "rate": {2, 0, 20500 * time.Millisecond}, "a share of it": {2, 0.5, 40 * time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			p := predictor(t, suite.Model{RateLimit: c.rate}, Config{RateShare: c.share}, 4, func(r sdk.Request) sdk.Answer {
				time.Sleep(time.Second)
				return echo(r)
			})
			start := time.Now()
			var group sync.WaitGroup
			for _, prefix := range []string{"a", "b", "a"} {
				group.Go(func() { _, _ = p.Ask(t.Context(), numbered(20, prefix)) })
			}
			if group.Wait(); time.Since(start) != c.want {
				t.Errorf("%s: 40 calls took %s on the fake clock", name, time.Since(start))
			}
		})
	}
}

type mapCache struct{ sync.Map }

func (c *mapCache) Get(_ context.Context, keys [][32]byte) ([][]byte, error) {
	values := make([][]byte, len(keys))
	for i, key := range keys {
		value, _ := c.Load(key)
		values[i], _ = value.([]byte)
	}
	return values, nil
}

func (c *mapCache) Put(_ context.Context, keys [][32]byte, values [][]byte) error {
	for i, key := range keys {
		c.Store(key, values[i])
	}
	return nil
}

func TestWhatTheMemoryForgetsComesFromTheCache(t *testing.T) {
	large := strings.Repeat("x", memoryBytes/4)
	p := predictor(t, suite.Model{}, Config{Cache: &mapCache{}}, 1, func(sdk.Request) sdk.Answer { return sdk.Answer{Output: large} })
	for _, prefix := range []string{"a", "b", "c", "a"} {
		if _, err := p.Ask(t.Context(), numbered(5, prefix)); err != nil {
			t.Fatal(err)
		}
	}
	if got := p.Report(); got.Calls != 15 || got.Cached != 5 {
		t.Fatalf("got %+v", got)
	}
}

func TestTheKeyCoversWhatChangesAnAnswer(t *testing.T) {
	key := func(spec suite.Model, config Config, inputs ...string) [32]byte {
		return predictor(t, spec, config, 1, echo).keys([]sdk.Request{{Inputs: inputs}})[0]
	}
	keys := map[[32]byte]bool{
		key(suite.Model{}, Config{}, "a", "b"):                             true,
		key(suite.Model{}, Config{}, "ab", ""):                             true,
		key(suite.Model{Version: "2"}, Config{}, "a", "b"):                 true,
		key(suite.Model{Params: sdk.Params{"t": 1}}, Config{}, "a", "b"):   true,
		key(suite.Model{Params: sdk.Params{"t": "1"}}, Config{}, "a", "b"): true,
		key(suite.Model{}, Config{Task: "ner"}, "a", "b"):                  true,
		key(suite.Model{}, Config{Dir: "elsewhere"}, "a", "b"):             true,
	}
	if len(keys) != 7 || !keys[key(suite.Model{Retries: 9, Labels: map[string]string{"a": "b"}}, Config{}, "a", "b")] {
		t.Fatalf("%d distinct keys, or retries and labels change one", len(keys))
	}
}

func TestPrompts(t *testing.T) {
	for want, prompt := range map[string]suite.Prompt{
		"Read.\nP: {lang}\nH: b\nAnswer:":  {Header: "Read.", Footer: "Answer:", Separator: "\n", Prefixes: map[string]string{"p": "P: ", "h": "H: "}},
		`In de, {x} {"a": 1}: b or {lang}`: {Template: `In {lang}, {{x}} {"a": 1}: {h} or {p}`},
		"Judge {lang} / b":                 {Template: "Judge {input}", Separator: " / "},
	} {
		p := predictor(t, suite.Model{Prompt: &prompt}, Config{Inputs: []string{"p", "h"}}, 1, echo)
		answers, _ := p.Ask(t.Context(), []sdk.Request{{Inputs: []string{"{lang}", "b"}, Row: map[string]any{"lang": "de"}}})
		if answers[0].Output != want {
			t.Errorf("got %q, want %q", answers[0].Output, want)
		}
	}
	if _, err := newPrompt(&suite.Model{Prompt: &suite.Prompt{Template: "Only {p}"}}, &sdk.Model{}, &Config{Inputs: []string{"p", "h"}}); err == nil {
		t.Error("a template that hides an input was taken")
	}
}

func TestLabelsAreMappedAndTheirScoresAdded(t *testing.T) {
	scores := map[string]float64{"A": 0.25, "B": 0.5, "C": 0.25}
	answer := sdk.Answer{Output: " a.", Scores: scores}
	relabel(&answer, map[string]string{"A": "yes", "B": "yes"})
	if answer.Output != "yes" || !maps.Equal(answer.Scores, map[string]float64{"yes": 0.75, "C": 0.25}) || len(scores) != 3 {
		t.Fatalf("got %+v", answer)
	}
}

func TestAJudgesReplyIsReadStrictly(t *testing.T) {
	for reply, want := range map[string]float64{"1": 1, " 0.25\nbecause": 0.25, "**Yes**": 1, "no, it is rude": 0, "Score: 0.8": 0.8, "```json\n{\"score\": 1}\n```": 1} {
		if got, ok := readScore(reply); !ok || got != want {
			t.Errorf("%q: got %v, %v", reply, got, ok)
		}
	}
	for _, reply := range []any{"", nil, "1/5", "7", "10", "No problems found", "1. First, the tone", "-1", `{"reason": "ok"}`} {
		if got, ok := readScore(reply); ok {
			t.Errorf("%q was read as %v", reply, got)
		}
	}
}
