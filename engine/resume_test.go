package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// weights runs a model that is not pinned on one cache.
type weights struct {
	*testing.T
	cache memoryCache
}

// run has the model give one answer to all of 40 rows, and die after so many calls. It returns the
// number of calls, and of the rows whose answer was "new".
func (w *weights) run(answer string, diesAfter int, options engine.Options) (calls, fresh int) {
	predict := func(_ context.Context, _ []sdk.Request, out []sdk.Answer) error {
		if calls == diesAfter {
			return &sdk.Failure{Kind: sdk.Fatal, Err: errors.New("out of memory")}
		}
		calls, out[0].Output = calls+1, answer
		return nil
	}
	document, err := suite.Parse("suite.toml", []byte("model.type = 'local'\n[[test]]\nassert = 'output == \"new\"'"))
	must(w, err)
	options.Data, options.Stdin = []string{"-"}, strings.NewReader(strings.Join(reviews(40), "\n"))
	options.Cache, options.Recorder, options.Jobs = &w.cache, &result{}, 1
	options.Adapters = []sdk.Adapter{{Name: "local", New: func(sdk.Setup) (*sdk.Model, error) {
		return &sdk.Model{Predict: predict, BatchSize: 1, Concurrency: 1}, nil
	}}}
	r, err := engine.Run(w.Context(), document, options)
	if r == nil || (err != nil) != (diesAfter != never) {
		w.Fatalf("got %v", err)
	}
	return calls, r.Tests[0].Passed
}

const never = -1

func TestResumeTakesOnlyTheLatestRunsAnswers(t *testing.T) {
	for _, diesAfter := range []int{0, 10} {
		w := &weights{T: t}
		w.run("old", never, engine.Options{})
		w.run("new", diesAfter, engine.Options{})
		w.run("new", 5, engine.Options{Resume: true})
		w.run("new", never, engine.Options{DryRun: true})
		if calls, fresh := w.run("new", never, engine.Options{Resume: true}); calls != 40-diesAfter-5 || fresh != 40 {
			t.Errorf("after a death at %d: %d calls, and %d answers of the new weights", diesAfter, calls, fresh)
		}
	}
}

func TestShardsResumeTheirOwnRound(t *testing.T) {
	shard := func(index int, resume bool) engine.Options {
		return engine.Options{Shard: engine.Shard{Index: index, Count: 4}, Resume: resume}
	}
	w := &weights{T: t}
	for index := range 4 {
		w.run("old", never, shard(index, false))
	}
	w.run("new", 3, shard(0, false))
	w.run("new", 6, shard(1, false))
	for index, want := range []int{7, 4, 10, 10} {
		if calls, fresh := w.run("new", never, shard(index, true)); calls != want || fresh != 10 {
			t.Errorf("shard %d: %d calls, and %d answers of the new weights", index, calls, fresh)
		}
	}
}

// Like the first release, a run that resumes nothing leaves no record of its series.
func TestACacheWithNoRecordOfItsRunsResumesWhole(t *testing.T) {
	w := &weights{T: t}
	w.run("new", 10, engine.Options{Resume: true})
	w.run("new", 10, engine.Options{Resume: true})
	if calls, _ := w.run("new", never, engine.Options{Resume: true}); calls != 20 {
		t.Errorf("got %d calls", calls)
	}
}
