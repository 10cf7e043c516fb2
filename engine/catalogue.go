package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/jostle/jostle/engine/internal/hosted"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/perturb"
	"github.com/jostle/jostle/engine/internal/perturb/audio"
	"github.com/jostle/jostle/engine/internal/perturb/lists"
	"github.com/jostle/jostle/engine/internal/pluginset"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/speech"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/task/rewrite"
	"github.com/jostle/jostle/engine/internal/task/text"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// maxNamedFileBytes is the size of a file that a suite names for a parameter or a schema.
const maxNamedFileBytes = 256 << 20

func tasks() []task.Spec { return slices.Concat(text.Specs(), speech.Specs()) }

// taskNamed returns the zero value for an unknown name.
func taskNamed(name string) task.Spec {
	all := tasks()
	if i := slices.IndexFunc(all, func(spec task.Spec) bool { return spec.Name == name }); i >= 0 {
		return all[i]
	}
	return task.Spec{}
}

func suiteTask(spec task.Spec) suite.Task {
	t := suite.Task{Name: spec.Name}
	for _, metric := range spec.Metrics {
		t.Metrics = append(t.Metrics, metric.Name)
	}
	return t
}

// Perturbations lists the built-in perturbations of text and of audio.
func Perturbations() []sdk.Perturbation {
	return slices.Concat(perturb.All(), []sdk.Perturbation{perturb.FromColumn()}, lists.All(), rewrite.All(), audio.All())
}

// Metric is a number that a task offers to thresholds.
type Metric struct{ Task, Name, Doc string }

// Metrics lists the metrics of every task.
func Metrics() (metrics []Metric) {
	for _, spec := range tasks() {
		for _, metric := range spec.Metrics {
			metrics = append(metrics, Metric{spec.Name, metric.Name, metric.Doc})
		}
	}
	return metrics
}

// compile loads a document's plugins, which the caller must close, and compiles it for a run with the options.
func compile(ctx context.Context, document *suite.Document, options Options) (*suite.Suite, *pluginset.Set, error) {
	document, err := document.Include(suite.Catalogue{ReadFile: readNamedFile, Perturbations: Perturbations()})
	if err != nil {
		return nil, nil, invalid.Mark(err)
	}
	catalogue, set, err := loadCatalogue(ctx, document, options)
	if err != nil {
		return nil, nil, err
	}
	s, err := document.Compile(catalogue)
	if err == nil {
		err = narrow(s, options)
	}
	if err == nil {
		err = rewrite.CheckModels(s)
	}
	if err != nil {
		_ = set.Close()
		return nil, nil, invalid.Mark(err)
	}
	set.Guard(s)
	return s, set, nil
}

// loadCatalogue loads a document's plugins, which the caller must close.
func loadCatalogue(ctx context.Context, document *suite.Document, options Options) (suite.Catalogue, *pluginset.Set, error) {
	declared, err := document.Plugins()
	if err != nil {
		return suite.Catalogue{}, nil, invalid.Mark(err)
	}
	set, err := pluginset.Load(ctx, declared, options.Plugins)
	if err != nil {
		return suite.Catalogue{}, nil, cmp.Or(context.Cause(ctx), invalid.Mark(err))
	}
	// The nearest owner of a name has it, so that a built-in added later takes none from a suite.
	catalogue := suite.Catalogue{
		Perturbations: slices.Concat(set.Offer.Perturbations, hosted.Perturbations(options.Perturbations), Perturbations()),
		Checks:        predict.Batched(slices.Concat(options.Checks, set.Offer.Checks)),
		Adapters:      slices.Concat(hosted.Adapters(options.Adapters), set.Offer.Adapters),
		Judge:         predict.JudgeCheck(),
		Grounded:      predict.GroundedCheck(),
		Similar:       predict.SimilarCheck(),
		ReadFile:      readNamedFile,
		Language:      locale.Canonical,
	}
	for _, spec := range tasks() {
		catalogue.Tasks = append(catalogue.Tasks, suiteTask(spec))
	}
	return catalogue, set, nil
}

func readNamedFile(path string) ([]byte, error) {
	return suite.ReadFile(path, maxNamedFileBytes, "check that the suite names the right file")
}
