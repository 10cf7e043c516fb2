package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/pipeline"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

const (
	maxJobs   = 1024
	maxShards = 10000
)

// Options says what a suite may use and how to run it. The zero value runs a policy.
type Options struct {
	// Adapters are the types of model that a suite may name. Perturbations, Checks and Formats are
	// offered beside the built-in ones. A perturbation or check takes its name from a built-in one.
	Adapters      []sdk.Adapter
	Perturbations []sdk.Perturbation
	Checks        []sdk.Check
	Formats       []data.Format
	// Stores fetch the data that is named by address. With none, data comes only from disk.
	Stores []data.Store
	// Plugins says how plugins are loaded. Its zero value loads only files.
	Plugins plugins.Host
	// Cache keeps answers between runs; nil keeps none.
	Cache Cache

	// Data replaces the suite's data.path. The path "-" is Stdin.
	Data  []string
	Stdin io.Reader
	// Only names the tests or sweeps to run; empty means all.
	Only []string
	// Limit is the most rows to read; zero means all.
	Limit int
	// MaxCalls stops the run before the models together are sent more inputs than this, retries
	// included. Zero means no limit.
	MaxCalls int
	// Jobs is the number of workers; zero means one for each processor. It changes no result.
	Jobs int

	// Strict fails a test that would be skipped.
	Strict bool
	// DryRun checks the suite, its examples and the data, and counts the calls that a run would make.
	DryRun bool
	// Resume takes answers from the cache even for a model that is not pinned: those of its latest run,
	// and those that that run resumed.
	Resume bool
	// EarlyStop stops each pass-rate test once it is settled. It holds all the rows in memory.
	EarlyStop bool
	// Shrink is how many of each test's first failing cases to reduce to their minimal edits.
	// One row gives at most a twentieth of them, rounded up.
	Shrink int
	// Baseline is the earlier run that thresholds see as baseline.
	Baseline *report.Report
	// Shard runs one part of the rows, for Merge. It needs a Recorder.
	Shard Shard
	// RateShare is the share of the suite's rate limit that this run may use, where several run at
	// once. Zero means all of it.
	RateShare float64

	// Recorder, if set, gets the failed and broken cases or, with AllCases, all of them.
	Recorder Recorder
	AllCases bool
	// WrongRows has the Recorder get, for labels and options, each unperturbed row that was answered wrongly or,
	// with AllCases, each. The page's confusion matrix leads to them.
	WrongRows bool
	// Outputs, if set, gets each row that a test judged, passed or not, with the answer to it as it
	// stands. It is called as a Recorder is.
	Outputs func(*report.Case) error
	// Progress, if set, is called often and from one goroutine. Log, if set, may be called from any.
	Progress func(Progress)
	Log      func(line string)

	// shared is what the cells of a matrix have in common.
	shared *predict.Shared
	// copies has the data that has been fetched.
	copies table.Copies
}

// Cache keeps a model's answers. Package engine/cache has one on SQLite. Calls may be concurrent.
type Cache interface {
	// Get returns a value for each key, nil where it has none.
	Get(ctx context.Context, keys [][32]byte) ([][]byte, error)
	Put(ctx context.Context, keys [][32]byte, values [][]byte) error
}

// Recorder stores what a run yields beside its report. It is called from one goroutine, in the order
// of the rows, and may keep what it is given. An error from it stops the run.
type Recorder interface {
	// Case takes a line of cases.jsonl.
	Case(*report.Case) error
	// Row takes a line of rows.jsonl: each unperturbed row of a speech task, or those of Options.WrongRows.
	Row(*report.Case) error
	// File takes a further file of the run's folder, named with slashes.
	File(name string, data []byte) error
}

// EachCase returns a Recorder that hands each case to a function, and drops the rest.
func EachCase(take func(*report.Case) error) Recorder { return eachCase(take) }

type eachCase func(*report.Case) error

func (take eachCase) Case(c *report.Case) error { return take(c) }
func (eachCase) Row(*report.Case) error         { return nil }
func (eachCase) File(string, []byte) error      { return nil }

// Progress is how far a run has come.
type Progress struct {
	Rows, Calls int
	// Fraction is the share of the data that is done, or zero where its size is unknown.
	Fraction float64
}

// Shard is part Index, from 0, of Count. The zero value is the whole run.
type Shard struct{ Index, Count int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (o Options) check() error {
	switch sharded := o.Shard != (Shard{}); {
	case o.Limit < 0 || o.Shrink < 0:
		return errors.New("--limit and --shrink cannot be negative")
	case o.MaxCalls < 0:
		return errors.New("--max-calls cannot be negative")
	case o.Jobs < 0 || o.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case !(o.RateShare >= 0 && o.RateShare <= 1):
		return errors.New("the share of the rate limit must be from 0 to 1")
	case sharded && (o.Shard.Index < 0 || o.Shard.Index >= o.Shard.Count || o.Shard.Count > maxShards):
		return fmt.Errorf("--shard %s: I/N needs I from 0 to N-1, and N from 1 to %d", o.Shard, maxShards)
	case sharded && o.EarlyStop:
		return errors.New("--early-stop cannot go with --shard: a shard has no verdict to settle")
	case sharded && o.Baseline != nil:
		return errors.New("--baseline cannot go with --shard: give it to the merge, which applies the thresholds")
	case sharded && o.Recorder == nil && !o.DryRun:
		return errors.New("--shard needs --out DIR, for the merge to read")
	}
	return nil
}

func (o Options) settings(plugins string) pipeline.Settings {
	return pipeline.Settings{
		Limit: o.Limit, Jobs: o.Jobs, Shrink: o.Shrink, Shard: o.Shard.Index, Shards: o.Shard.Count,
		AllCases: o.AllCases || o.Outputs != nil, DryRun: o.DryRun, EarlyStop: o.EarlyStop && !o.DryRun, Plugins: plugins,
		WrongRows: o.WrongRows,
	}
}

func (o Options) host(masker mask.Masker) pipeline.Host {
	host := pipeline.Host{
		Formats: o.Formats, Stdin: o.Stdin, Copies: o.copies, Recorder: o.Recorder,
		Models: predict.Config{Cache: o.Cache, Resume: o.Resume, DryRun: o.DryRun, RateShare: o.RateShare, Log: func(line string) {
			if o.Log != nil {
				o.Log(masker(line))
			}
		}},
	}
	host.Models.Shared = cmp.Or(o.shared, &predict.Shared{MaxCalls: o.MaxCalls})
	if o.Progress != nil {
		host.Progress = func(rows, calls int, fraction float64) { o.Progress(Progress{rows, calls, fraction}) }
	}
	return host
}
