// Package engine runs a suite: it reads the data, perturbs it, asks the model, judges each case and
// totals the results.
//
// The engine has the text and audio perturbations, the tasks and the common data formats built in.
// Model adapters, the cache, heavy formats and stores of data are leaf packages that the host hands in
// through Options, so a program links only what it names, and a suite can start a process or open a
// socket only through an adapter or a store that the host chose to offer.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/mask"
	"github.com/jostle/jostle/engine/internal/pipeline"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// ErrInvalid is matched by an error that lies in the suite, a plugin, the data or the options, as
// against one from a run that broke.
var ErrInvalid = invalid.Err

// Run runs a suite. A failed test is a verdict in the report, and no error. If the run starts and
// cannot finish, both a partial report and an error are returned. A suite with a [matrix] is
// refused: see OpenMatrix.
func Run(ctx context.Context, document *suite.Document, options Options) (*report.Report, error) {
	start := time.Now()
	if err := options.check(); err != nil {
		return nil, invalid.Mark(err)
	}
	s, plugins, err := compile(ctx, document, options)
	if err != nil {
		return nil, err
	}
	defer plugins.Close()
	if options.DryRun && len(s.Data.Paths)+len(s.Data.Templates) == 0 {
		return withoutData(ctx, s, provenanceOf(s, plugins))
	}
	if err := options.fetchData(ctx, &s.Data); err != nil {
		return nil, err
	}
	var outputs *outputPicker
	if options.Outputs != nil {
		outputs = newOutputPicker(options, taskNamed(s.Task).KeepsRows)
		options.Recorder = outputs
	}
	masker := mask.Masker(s.Mask)
	settings := options.settings(plugins.Fingerprint)
	settings.Checks = slices.Concat(options.Checks, plugins.Offer.Checks)
	p, err := pipeline.Open(ctx, s, taskNamed(s.Task), settings, options.host(masker))
	if err != nil {
		return nil, masker.Error(err)
	}
	defer p.Close()
	if options.DryRun {
		withJudge, stop := p.Models.WithJudge(ctx)
		defer stop(nil)
		if err := s.CheckExamples(withJudge); err != nil {
			return nil, invalid.Mark(err)
		}
	}
	result, err := p.Run(ctx)
	if s.Masks() {
		result.Totals.Rename(task.Reunite)
	}
	if err = cmp.Or(masker.Error(err), outputs.flush()); err == nil && options.Shard.Count == 0 {
		if wrong := result.Totals.Metrics.Check(); wrong != nil {
			return nil, invalid.Mark(masker.Error(wrong))
		}
	}
	r, tests := newReport(p, result, options)
	r.Provenance = provenanceOf(s, plugins)
	if options.DryRun {
		result.Totals.Metrics.Reset()
	}
	redacts := slices.ContainsFunc(s.Tests, func(t *suite.Test) bool { return t.Redact })
	if redacts || s.Masks() {
		result.Totals.Rename(task.Privacy{Mask: masker, Redact: redacts}.Conceal)
	}
	switch {
	case err != nil && redacts && !errors.Is(err, context.Cause(ctx)):
		r.Partial = "the run broke; its error may quote a row, so redact keeps it out of the report"
	case err != nil:
		r.Partial = err.Error()
	case options.Shard.Count > 0 && !options.DryRun:
		masker.Fields(r)
		err = saveShard(p, result, r, plugins.Fingerprint, options)
	}
	result.Totals.Fill(r, tests, tally.Judging{Strict: options.Strict && !options.DryRun, Baseline: options.Baseline})
	masker.Fields(r)
	r.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	return r, err
}

const dryRunReason = "a dry run judges nothing"

// withoutData is the report of a dry run that had only the suite and its examples to check.
func withoutData(ctx context.Context, s *suite.Suite, made report.Provenance) (*report.Report, error) {
	if err := s.CheckExamples(ctx); err != nil {
		return nil, invalid.Mark(err)
	}
	r := &report.Report{
		Version: report.Version, Suite: s.Name, Task: s.Task, Seed: s.Seed, Verdict: report.Skip, DryRun: true, Metrics: report.Metrics{},
		Warnings:   append(slices.Clone(s.Warnings), "no data was named, so only the suite and its examples were checked"),
		Provenance: made,
	}
	for _, t := range s.Tests {
		r.Tests = append(r.Tests, report.Test{Name: t.Name, Threshold: t.Threshold, Verdict: report.Skip, Reason: cmp.Or(t.Skip, dryRunReason)})
	}
	return r, nil
}

// newReport returns a report without its totals, and the tests as it is to show them.
func newReport(p *pipeline.Pipeline, result pipeline.Result, options Options) (*report.Report, []tally.Plan) {
	s, tests := p.Plan.Suite, slices.Clone(p.Plan.Tests)
	r := &report.Report{
		Version: report.Version, Suite: s.Name, Task: s.Task, Seed: s.Seed,
		Data:     report.Data{Files: s.Data.Paths, Inputs: slices.Clone(p.Plan.Layout.Inputs), Assumed: result.Assumed, Reading: readingOf(s.Data, p.Plan.Layout)},
		AllCases: options.AllCases, DryRun: options.DryRun, Warnings: slices.Concat(s.Warnings, p.Plan.Warnings, result.Notes),
		Model: result.Model, Judge: result.Judge, Helpers: result.Helpers, Masks: suite.MaskedKinds(s),
	}
	if options.Shard.Count > 0 {
		r.Shard = options.Shard.String()
	}
	if options.DryRun {
		for i := range tests {
			tests[i].Skip = cmp.Or(tests[i].Skip, dryRunReason)
		}
	}
	return r, tests
}

// narrow gives the suite the data and the tests that the options ask for.
func narrow(s *suite.Suite, options Options) error {
	if len(options.Data) > 0 {
		s.Data.Paths, s.Data.Templates = options.Data, nil
	}
	if len(options.Only) == 0 {
		return nil
	}
	var names []string
	for _, t := range s.Tests {
		names = append(names, namesOf(t)...)
	}
	for _, name := range options.Only {
		if slices.Contains(names, name) {
			continue
		}
		if near := suite.Nearest(name, names); near != "" {
			return fmt.Errorf("--only: no test is named %q; did you mean %q?", name, near)
		}
		return fmt.Errorf("--only: no test is named %q; the tests are: %s", name, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
	}
	s.Tests = slices.DeleteFunc(slices.Clone(s.Tests), func(t *suite.Test) bool {
		return !slices.ContainsFunc(namesOf(t), func(name string) bool { return slices.Contains(options.Only, name) })
	})
	return nil
}

func namesOf(t *suite.Test) []string {
	if t.Sweep != nil {
		return []string{t.Sweep.Name, t.Name}
	}
	return []string{t.Name}
}
