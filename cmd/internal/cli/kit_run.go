package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/cmd/internal/caller"
	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/view"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

// kitModel describes the caller's model.
type kitModel struct {
	BatchSize int
	// Set has the keys of [model] that follow from it, as --set takes them.
	Set []string
}

// kitRun has the flags of run that a job does not hold.
type kitRun struct {
	Out, Baseline     string
	Strict, EarlyStop bool
	MaxCalls          int
}

func (k *kit) run(ctx context.Context) (texts []string, err error) {
	var r *report.Report
	out := output{format: "text", out: k.Run.Out, baseline: k.Run.Baseline, strict: k.Run.Strict, someTests: len(k.Job.Only) > 0}
	if out.out == "" {
		out.out, out.withoutViews = filepath.Join(k.dir, kitRecord), true
	}
	err = k.app.deliver(out, func(options engine.Options) (_ *report.Report, err error) {
		options.EarlyStop, options.MaxCalls = k.Run.EarlyStop, k.Run.MaxCalls
		options.Progress = func(p engine.Progress) { k.link.Progress(p) }
		r, err = k.produce(ctx, options)
		return r, err
	})
	if r == nil {
		return nil, err
	}
	for _, test := range r.Tests {
		alone, text := *r, &strings.Builder{}
		alone.Tests, alone.Verdict, alone.Comparison = []report.Test{test}, test.Verdict, nil
		if err := view.Text(text, &alone, view.Options{}); err != nil {
			return nil, err
		}
		texts = append(texts, text.String())
	}
	return texts, err
}

// names lists a suite's tests before its data and model are known.
func (k *kit) names(ctx context.Context) (names []string, err error) {
	k.Job.Set = append(k.Job.Set, "data.path=[]", "data.templates=[]", "data.words={}")
	r, err := k.produce(ctx, engine.Options{DryRun: true})
	if errors.Is(err, engine.ErrInvalid) {
		k.Model = &kitModel{} // It is no policy, so the caller is to bring a model.
		r, err = k.produce(ctx, engine.Options{DryRun: true})
	}
	if err != nil {
		return nil, err
	}
	for _, test := range r.Tests {
		names = append(names, test.Name)
	}
	return names, nil
}

func (k *kit) produce(ctx context.Context, options engine.Options) (*report.Report, error) {
	loaded, err := k.load(ctx)
	if err != nil {
		return nil, job.Invalid(err)
	}
	options.Log = k.note
	closeCache, err := loaded.Complete(&options)
	if err != nil {
		return nil, err
	}
	defer closeCache()
	if k.Model != nil {
		options.Adapters = append(options.Adapters, k.link.Adapter(k.Model.BatchSize))
	}
	if err := k.offerFunctions(ctx, &options); err != nil {
		return nil, err
	}
	return engine.Run(ctx, loaded.Document(), options)
}

func (k *kit) load(ctx context.Context) (*job.Loaded, error) {
	j := k.Job
	source, err := j.Source()
	if err != nil {
		return nil, err
	}
	document, err := suite.Parse(source.Name, source.Text)
	if err != nil {
		return nil, err
	}
	switch kind := document.ModelType(); {
	case k.Model == nil && kind == caller.Language:
		return nil, errors.New(`the suite's model has type = "python", so pass one as model=`)
	case k.Model == nil:
	case kind == "" || kind == caller.Language:
		j.Set = slices.Concat([]string{"model.type=" + caller.Language}, k.Model.Set, j.Set)
	default: // The keys of another type, its labels too, are about another model.
		j.Set = slices.Concat([]string{"model={}", "model.type=" + caller.Language}, k.Model.Set, j.Set)
	}
	loaded, err := j.Load(ctx)
	if err == nil && loaded.Cells != nil {
		err = errors.New(`a [matrix] is run by the command; for one run, pass set={"matrix": {}} and the cell's keys`)
	}
	return loaded, err
}
