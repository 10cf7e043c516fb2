// Package engine runs a suite: it reads the data, perturbs it, asks the model, judges each case and
// totals the results.
//
// The engine has the text and audio perturbations, the tasks and the common data formats built in.
// Model adapters, the cache and heavy formats are leaf packages that the host hands in through
// Options, so a program links only what it names, and a suite can start a process or open a socket
// only through an adapter that the host chose to offer.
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
	"github.com/jostle/jostle/engine/internal/pipeline"
	"github.com/jostle/jostle/engine/internal/record"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// ErrInvalid is matched by an error that lies in the suite, a plugin, the data or the options, as
// against one from a run that broke.
var ErrInvalid = invalid.Err

// Run runs a suite. A failed test is a verdict in the report, and no error. If the run starts and
// cannot finish, both a partial report and an error are returned.
func Run(ctx context.Context, document *suite.Document, options Options) (*report.Report, error) {
	start := time.Now()
	if err := options.check(); err != nil {
		return nil, invalid.Mark(err)
	}
	p := &pipeline.Pipeline{Config: options.pipelineConfig()}
	compiled, err := compile(ctx, document, options, &sdk.Check{
		Name: "judge", Args: []sdk.Kind{sdk.String, sdk.Any}, Result: sdk.Number, Call: p.Judge,
	})
	if err != nil {
		return nil, err
	}
	defer compiled.close()
	p.Suite, p.Spec = compiled.Suite, taskNamed(compiled.Task)
	if err := narrow(p.Suite, options); err != nil {
		return nil, invalid.Mark(err)
	}
	mask := record.Masker(p.Suite.Mask)
	privacy := task.Privacy{Mask: mask, Redact: slices.ContainsFunc(p.Suite.Tests, func(t *suite.Test) bool { return t.Redact })}
	if log := p.Log; log != nil {
		p.Log = func(text string) { log(mask(text)) }
	}
	defer p.Close()
	hasData := len(p.Suite.Data.Paths)+len(p.Suite.Data.Templates) > 0
	if hasData || !options.DryRun {
		if err := p.Open(ctx); err != nil {
			return nil, mask.Error(err)
		}
	}
	if options.DryRun {
		if err := p.Suite.CheckExamples(ctx); err != nil {
			return nil, invalid.Mark(err)
		}
		if !hasData {
			return withoutData(p.Suite), nil
		}
	}
	err = mask.Error(p.Run(ctx))
	if err == nil && options.Shard.Count == 0 {
		if wrong := p.Totals.Metrics.Check(); wrong != nil {
			return nil, invalid.Mark(mask.Error(wrong))
		}
	}
	if options.DryRun {
		p.Totals.Metrics.Reset()
	}
	if privacy.Redact || p.Suite.Masks() {
		p.Totals.Rename(privacy.Conceal)
	}
	r := newReport(p, options)
	switch {
	case err != nil && privacy.Redact && !errors.Is(err, context.Cause(ctx)):
		r.Partial = "the run broke; its error may quote a row, so redact keeps it out of the report"
	case err != nil:
		r.Partial = err.Error()
	case options.Shard.Count > 0 && !options.DryRun:
		err = saveShard(p, r, compiled.plugins, options)
	}
	p.Totals.Fill(r, p.Plans, tally.Judging{Strict: options.Strict && !options.DryRun, Baseline: options.Baseline})
	r.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	return r, err
}

const dryRunReason = "a dry run judges nothing"

// withoutData is the report of a dry run that had only the suite and its examples to check.
func withoutData(s *suite.Suite) *report.Report {
	r := &report.Report{
		Version: report.Version, Suite: s.Name, Task: s.Task, Seed: s.Seed, Verdict: report.Skip, DryRun: true, Metrics: report.Metrics{},
		Warnings: append(slices.Clone(s.Warnings), "no data was named, so only the suite and its examples were checked"),
	}
	for _, t := range s.Tests {
		r.Tests = append(r.Tests, report.Test{Name: t.Name, Threshold: t.Threshold, Verdict: report.Skip, Reason: cmp.Or(t.Skip, dryRunReason)})
	}
	return r
}

func newReport(p *pipeline.Pipeline, options Options) *report.Report {
	r := &report.Report{
		Version: report.Version, Suite: p.Suite.Name, Task: p.Suite.Task, Seed: p.Suite.Seed,
		Data:     report.Data{Files: p.Suite.Data.Paths, Inputs: p.InputNames()},
		AllCases: options.AllCases, DryRun: options.DryRun, Warnings: slices.Concat(p.Suite.Warnings, p.Notes),
	}
	for i, warning := range r.Warnings {
		r.Warnings[i] = p.Suite.Mask(warning)
	}
	r.Model, r.Judge = p.Models()
	if options.Shard.Count > 0 {
		r.Shard = options.Shard.String()
	}
	if options.DryRun {
		for i := range p.Plans {
			if p.Plans[i].Skip == "" {
				p.Plans[i].Skip = dryRunReason
			}
		}
	}
	if options.DryRun && r.Judge != nil {
		r.Warnings = append(r.Warnings, "the judge's calls depend on the model's answers, so a dry run cannot count them")
	}
	return r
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
