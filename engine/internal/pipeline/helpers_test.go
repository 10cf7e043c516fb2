package pipeline

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/perturb"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/task/text"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

const withModel = "model.type = 'fake'\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// fixture is a plan with its rows. Its model says whether a text has "good", and refuses one with "BAD".
type fixture struct {
	*evaluator
	rows    []row
	batches [][]string
}

func (f *fixture) predict(_ context.Context, in []sdk.Request, out []sdk.Answer) error {
	var batch []string
	for i, request := range in {
		input := request.Inputs[0]
		batch, out[i].Output = append(batch, input), "no"
		if strings.Contains(input, "good") {
			out[i].Output = "yes"
		}
		if strings.Contains(input, "BAD") {
			out[i] = sdk.Answer{Err: errors.New("refused")}
		}
	}
	f.batches = append(f.batches, batch)
	return nil
}

func (f *fixture) open(t *testing.T, source, data string, settings Settings) (*Pipeline, error) {
	t.Helper()
	adapter := sdk.Adapter{Name: "fake", New: func(sdk.Setup) (*sdk.Model, error) {
		return &sdk.Model{Predict: f.predict, BatchSize: 100, Concurrency: 1}, nil
	}}
	document, err := suite.Parse("suite.toml", []byte("data.path = '-'\ndata.format = 'csv'\n"+source))
	must(t, err)
	s, err := document.Compile(suite.Catalogue{Perturbations: perturb.All(), Adapters: []sdk.Adapter{adapter}, Tasks: []suite.Task{{Name: "generation"}}})
	must(t, err)
	specs := text.Specs()
	spec := specs[slices.IndexFunc(specs, func(spec task.Spec) bool { return spec.Name == s.Task })]
	return Open(t.Context(), s, spec, settings, Host{Stdin: strings.NewReader(data)})
}

// newFixture returns the rows of a CSV text, answered.
func newFixture(t *testing.T, source, data string, settings Settings) *fixture {
	t.Helper()
	f := &fixture{}
	p, err := f.open(t, source, data, settings)
	must(t, err)
	t.Cleanup(p.Close)
	f.evaluator = newEvaluator(p.Plan, p.Models)
	must(t, p.input.Each(t.Context(), p.Plan.columns, 0, func(values *table.Row) error {
		f.rows = append(f.rows, row{})
		own := *values
		own.Values = slices.Clone(own.Values)
		return p.Plan.read(&f.rows[len(f.rows)-1], &own)
	}))
	var items []*task.Item
	for i := range f.rows {
		items = append(items, &f.rows[i].item)
	}
	if p.Plan.Suite.Live() {
		must(t, f.answer(t.Context(), items, (*predict.Predictor).Ask))
	}
	f.batches = nil
	return f
}

// trials returns those of all the tests, evaluated, and the varier that made them.
func (f *fixture) trials(t *testing.T) ([]*trial, *varier) {
	t.Helper()
	v := newVarier(f.evaluator)
	trials := v.vary(t.Context(), f.rows, f.plan.running)
	must(t, f.evaluate(t.Context(), trials))
	return trials, v
}

func outcomeOf(tried *trial) *outcome {
	return &outcome{finding: tried.finding, test: tried.test, item: &tried.item, variant: tried.variant}
}

func each[T, U any](values []T, part func(T) U) (parts []U) {
	for _, value := range values {
		parts = append(parts, part(value))
	}
	return parts
}
