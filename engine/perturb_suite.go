package engine

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/jostle/jostle/engine/internal/filter"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/task/rewrite"
	"github.com/jostle/jostle/rules/suite"
)

// PerturbSuite is Perturb with all the tests of a suite, on its one file or that in options.Data. It asks no
// model, and notes each test that it leaves out for that. With changedOnly it drops the rows that no test changed.
func PerturbSuite(ctx context.Context, out io.Writer, document *suite.Document, changedOnly bool, options Options) error {
	if err := options.check(); err != nil {
		return invalid.Mark(err)
	}
	s, plugins, err := compile(ctx, document, options)
	if err != nil {
		return err
	}
	defer plugins.Close()
	var tests []*suite.Test
	for _, t := range s.Tests {
		if len(t.Steps) == 0 {
			continue
		}
		if reason := unfitForData(t, len(options.Only) > 0); reason != "" {
			options.note(t.Name + " is left out: " + reason)
		} else {
			tests = append(tests, t)
		}
	}
	switch {
	case len(tests) == 0:
		return invalid.Mark(errors.New("the suite has no test that perturbs text without a model"))
	case len(s.Data.Paths) != 1:
		return invalid.Mark(errors.New("name the one file of data to perturb, as in jostle perturb --suite jostle.toml train.csv"))
	}
	if err := options.fetch(ctx, s.Data.Paths...); err != nil {
		return err
	}
	nameClasses(&s.Data, s.Data.Paths)
	config := options.dataset(s.Data.Paths[0])
	config.Changed, config.Language = changedOnly, locale.Tag(s.Language)
	// With a model, no column is taken for a recorded answer.
	s.Model = &suite.Model{}
	d, err := filter.OpenDataset(s, config)
	if err != nil {
		return invalid.Mark(err)
	}
	defer d.Close()
	return d.Perturb(ctx, out, tests)
}

// unfitForData says why a test makes no training data, or is "".
func unfitForData(t *suite.Test, askedFor bool) string {
	switch {
	case t.Skip != "":
		return t.Skip
	case t.Search > 0:
		return "a search needs the model; run the suite, and then jostle export"
	case t.WhereSeesAnswer():
		return "its where needs the model's answer"
	case slices.ContainsFunc(t.Steps, func(s suite.Step) bool { return rewrite.Illustration(s.Perturbation) != "" }):
		return "it needs a helper model; run the suite, and then jostle export"
	case !askedFor && slices.ContainsFunc(t.Steps, func(s suite.Step) bool { return s.Perturbation.ChangesMeaning }):
		return labelsMayBeWrong
	}
	return ""
}
