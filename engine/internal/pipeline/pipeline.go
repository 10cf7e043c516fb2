// Package pipeline runs a compiled suite. A plan is made once. Then workers take jobs of rows through
// the stages, from variants to findings to totals of their own, and hand masked cases to one collector,
// which records them in order.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/pool"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Settings say how to run a suite. The engine's Options document them.
type Settings struct {
	Limit, Jobs, Shrink         int
	Shard, Shards               int
	AllCases, DryRun, EarlyStop bool
	WrongRows                   bool
	// Plugins has NAME=FINGERPRINT for each plugin, parted by spaces.
	Plugins string
	// Checks are the host's and the plugins', of which some take batches.
	Checks []sdk.Check
}

// Host is what a run reaches outside itself. Recorder and Progress may be nil.
type Host struct {
	Formats  []data.Format
	Stdin    io.Reader
	Copies   table.Copies
	Models   predict.Config
	Recorder Recorder
	Progress func(rows, calls int, fraction float64)
}

// Pipeline joins the stages of one run.
type Pipeline struct {
	Plan   *Plan
	Models predict.Models
	input  *table.Input
	host   Host
}

// Result is what a report is made from. After an error it holds the rows that were finished.
type Result struct {
	Totals *tally.Tally
	Notes  []string
	// Assumed is what was guessed about the data, its encoding included.
	Assumed []report.Assumption
	// Content is a hash of every value read, those of other shards included.
	Content uint64
	// Model and Judge say how often each was asked or, in a dry run, would be. Either may be nil.
	Model, Judge *report.Model
	// Helpers are the same for the models of [models.NAME].
	Helpers map[string]*report.Model
}

// Open checks the suite against the data and sets up the models, without calling one.
func Open(ctx context.Context, s *suite.Suite, spec task.Spec, settings Settings, host Host) (*Pipeline, error) {
	p := &Pipeline{host: host}
	if err := p.open(ctx, &Plan{Suite: s, Spec: spec, Settings: settings, records: host.Recorder != nil}); err != nil {
		p.Close()
		return nil, cmp.Or(context.Cause(ctx), invalid.Mark(err))
	}
	return p, nil
}

func (p *Pipeline) open(ctx context.Context, plan *Plan) (err error) {
	if err := plan.checkSuite(); err != nil {
		return err
	}
	s := plan.Suite
	checksRows := plan.Spec.KeepsRows && plan.Suite.Live()
	options := table.Options{Task: s.Task, Data: s.Data, Formats: p.host.Formats, Stdin: p.host.Stdin, Copies: p.host.Copies, Hints: plan.hints()}
	if p.input, err = table.OpenInput(s.Data.Paths, options, checksRows || plan.anyTest(variant.NeedsNames)); err != nil {
		return err
	}
	if err := plan.findColumns(ctx, p.input); err != nil {
		return err
	}
	plan.inputCells = findInputCells(s.Columns, plan.Layout.Inputs)
	if err := plan.makeScorer(p.host.Models.Log); err != nil {
		return err
	}
	plan.noteLanguage(p.input.Source)
	roles := append(plan.Scorer.Roles(s, plan.Layout.Inputs), predict.JudgeRole(s.Judge))
	roles[0].Lists = arrange.Columns(plan.Layout)
	if p.Models, err = p.openModels(plan, roles); err != nil {
		return err
	}
	hide, err := p.Models.KeepSecrets()
	if err != nil {
		return err
	}
	s.AlsoMask(hide)
	if err := plan.addModelColumns(p.input, p.Models); err != nil {
		return err
	}
	plan.listCells = plan.findListCells()
	if err := plan.addTests(ctx, p.input); err != nil {
		return err
	}
	if plan.open, err = plan.findOpenTexts(ctx, p.input); err != nil {
		return err
	}
	if p.Plan = plan; checksRows {
		return plan.checkRows(ctx, p.input)
	}
	return nil
}

// Close stops the models and closes the data.
func (p *Pipeline) Close() {
	p.Models.Close()
	if p.input != nil {
		p.input.Close()
	}
}

// Run reads all the rows.
func (p *Pipeline) Run(ctx context.Context) (Result, error) {
	ctx, stop := p.Models.WithJudge(ctx)
	defer stop(nil)
	plan, shape := p.Plan, p.shape()
	c := &collector{sink: sink{recorder: p.host.Recorder, files: plan.files, kept: task.Attachments{}, holds: plan.EarlyStop}}
	if p.host.Progress != nil {
		c.progress = func(rows int, fraction float64) {
			p.host.Progress(rows/max(plan.Shards, 1), p.Models.Calls(), fraction)
		}
	}
	pass := pool.Pool[*job]{Ahead: shape.ahead, Take: c.take, Pulse: c.tellProgress}
	totals, workers, places := plan.newTotals(), []*worker{}, newShrinkPlaces(plan)
	for range shape.workers {
		w := newWorker(plan, p.Models, places, stop)
		pass.Workers, workers = append(pass.Workers, w.work), append(workers, w)
	}
	err := p.feed(ctx, pass, shape.rows, totals)
	expected := newForecast(plan)
	for _, w := range workers {
		err = cmp.Or(err, totals.Merge(w.counter.totals))
		expected.merge(w.forecast)
	}
	result := Result{Totals: totals, Content: c.content, Assumed: slices.Clone(plan.Assumed)}
	p.reportModels(&result, expected)
	if err = cmp.Or(err, c.sink.flush()); err == nil {
		result.Notes = p.input.Source.Notes()
		if encoding := p.input.Source.AssumedEncoding(); encoding != "" {
			result.Assumed = append(result.Assumed, report.Assumption{Role: "encoding", Value: encoding})
		}
	}
	failure, _ := errors.AsType[*sdk.Failure](err)
	switch {
	case failure != nil && failure.Kind == sdk.Misconfigured:
		err = invalid.Mark(err)
	case err == nil && c.read == 0:
		err = invalid.Mark(fmt.Errorf("%s has no rows; a run needs at least one", p.input))
	}
	return result, err
}

// feed gives the workers jobs of so many rows, until the data ends or every test is settled.
func (p *Pipeline) feed(ctx context.Context, pass pool.Pool[*job], rows int, totals *tally.Tally) (err error) {
	if err := p.Models.Begin(ctx, p.Plan.Shard, p.Plan.Shards); err != nil {
		return err
	}
	if p.Plan.EarlyStop {
		return runUntilSettled(ctx, p.Plan, p.input, pass, rows, totals)
	}
	if pass.Next, err = stream(p.Plan, p.input, rows); err != nil {
		return err
	}
	return pass.Run(ctx)
}

// shape is the number of workers, of rows in a job and of jobs that wait.
type shape struct{ workers, rows, ahead int }

// shape gives a job enough requests to keep the model busy, and few enough to keep memory flat and
// progress visible.
func (p *Pipeline) shape() shape {
	const policyRows, textCases, fileCases = 1024, 2048, 16
	workers := cmp.Or(p.Plan.Jobs, runtime.GOMAXPROCS(0))
	if len(p.Models) == 0 {
		// A policy's jobs take under a millisecond, so with none ahead a core would often wait for the reader.
		return shape{workers, policyRows, min(2*workers, 8)}
	}
	if p.Plan.Jobs == 0 {
		// A second worker prepares the next job while the first waits for the model.
		workers = max(workers, 2)
	}
	model, cases := p.Models[0], 1+p.Plan.variants
	if p.Plan.files != nil {
		return shape{workers: workers, rows: max(1, max(fileCases, 2*model.Concurrency())/cases)}
	}
	width := model.Width()
	rows := max(2*width, 32)
	if p.Plan.anyTest(searches) {
		// A round has one input for each row that is still searched, and most rows end early.
		rows = max(rows, 8*width)
	}
	return shape{workers: workers, rows: max(1, min(rows, max(textCases, 4*width)/cases))}
}
