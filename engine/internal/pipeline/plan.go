package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/tally"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// maxVariants is for one row, over all tests.
const maxVariants = 100_000

// Plan is all that is known before the first call. Once Open has returned, nothing changes it.
type Plan struct {
	Settings
	Suite   *suite.Suite
	Spec    task.Spec
	Layout  *suite.Layout
	Scoring task.Config
	Scorer  task.Scorer
	// Assumed is what was guessed about the data, and Warnings are the doubts about it.
	Assumed  []report.Assumption
	Warnings []string
	// Tests has every test, and running those that are not skipped.
	Tests   []tally.Plan
	running []*test
	// variants is the sum of those of the tests.
	variants int

	reading *record.Task
	files   task.Files
	// columns are those of Layout, then the whole row if a test counts rows, then those for the models.
	columns   []table.Column
	whole     int
	forModels map[string]int
	// kept has the columns of data.keep, by name.
	kept map[string]int
	// cells has the column of each test that takes its variants from one.
	cells map[*suite.Test]int
	// inputCells are the columns of the suite that a perturbation can change.
	inputCells []inputCell
	// listCells are the columns that show a list or a part of one.
	listCells []listCell
	// records says that there is a recorder.
	records bool
	// open is nil unless a case may borrow text from a row that is redacted.
	open *openTexts
}

// test is a compiled test with what the plan has worked out about it.
type test struct {
	*suite.Test
	index int
	maker *variant.Maker
	// variants is how many answers the test wants for a row, beside that to the row itself, or draws for a search.
	variants int
	// onlyCounts says that every case passes, because the test only totals numbers.
	onlyCounts, wholeRows bool
	borrows               borrows
	// judged is only worked out for a dry run.
	judged judgeCalls
}

// cases is the most cases that the test makes of a row.
func (t *test) cases() int {
	if t.Search > 0 {
		return 1
	}
	return max(t.variants, 1)
}

func searches(t *suite.Test) bool { return t.Search > 0 }

func (p *Plan) newTotals() *tally.Tally { return tally.New(p.Scorer, p.Tests) }

func (p *Plan) inShard(rowNumber int) bool { return p.Shards == 0 || (rowNumber-1)%p.Shards == p.Shard }

// answered reports whether a model or the data gives outputs.
func (p *Plan) answered() bool { return p.Suite.Live() || p.Layout.Output != absent }

func (p *Plan) anyTest(holds func(*suite.Test) bool) bool {
	return slices.ContainsFunc(p.Suite.Tests, func(t *suite.Test) bool { return t.Skip == "" && holds(t) })
}

func asksAgain(t *suite.Test) bool { return len(t.Steps) > 0 || t.Repeat > 0 }

func usesWholeRows(t *suite.Test) bool { return t.Uses("duplicate_rows") || t.Uses("null_rows") }

// checkSuite finds what is wrong whatever the data, which a missing column would otherwise hide.
func (p *Plan) checkSuite() error {
	if len(p.Suite.Tests) == 0 {
		return errors.New(`the suite has no tests; add one, such as [[test]] with perturb = "add_typo"`)
	}
	for _, t := range p.Suite.Tests {
		if t.Skip == "" && asksAgain(t) && !p.Suite.Live() {
			return fmt.Errorf("%s: this test asks a model, and the suite has none; add a [model] table, or pass --model or --set model.type=TYPE", t.Place)
		}
	}
	if len(p.Suite.Data.Paths)+len(p.Suite.Data.Templates) == 0 {
		return errors.New("the suite names no data: set path under [data], or give a file after the suite")
	}
	return nil
}

func (p *Plan) makeScorer(log func(string)) (err error) {
	p.Scoring = task.Config{Data: p.Suite.Data, DataDir: p.Suite.Dir, HasExpected: p.Layout.Expected != absent, Recorded: !p.Suite.Live(), Log: log}
	p.Scoring.Language, p.Scoring.Mask = locale.Tag(p.Suite.Language), p.Suite.Mask
	p.Scoring.Tools = task.ToolsOf(p.Suite, p.Layout)
	if paths := p.Suite.Data.Paths; len(paths) > 0 && paths[0] != "-" && suite.Scheme(paths[0]) == "" {
		p.Scoring.DataDir = filepath.Dir(paths[0])
	}
	for _, column := range p.Layout.Extra {
		p.Scoring.HasExtra = append(p.Scoring.HasExtra, column != absent)
	}
	if p.Scorer, err = p.Spec.New(p.Scoring); err == nil {
		p.reading, p.files = record.TaskNamed(p.Spec.Name), p.Scorer.Files()
	}
	return err
}

func (p *Plan) addTests(ctx context.Context, input *table.Input) error {
	names := sync.OnceValues(func() (map[string][]string, error) { return p.collectNames(ctx, input) })
	structure := p.structure(ctx, input)
	var mistakes []error
	for index, compiled := range p.Suite.Tests {
		p.Tests = append(p.Tests, p.tallyPlan(compiled))
		if compiled.Skip != "" {
			continue
		}
		t := &test{Test: compiled, index: index, variants: compiled.Repeat, wholeRows: usesWholeRows(compiled), borrows: borrowsOf(compiled)}
		comparable := p.Scoring.HasExpected && p.answered()
		t.onlyCounts = !asksAgain(compiled) && !t.Asserts() && !comparable
		if p.DryRun {
			t.judged = p.judgeCallsOf(t)
		}
		err := p.checkTest(t, input.String())
		if err == nil && len(t.Steps) > 0 {
			drawn := compiled
			if searches(compiled) {
				drawn = variant.ForSearch(compiled)
			}
			if t.maker, err = variant.NewWithLists(drawn, p.Suite.Seed, p.Layout.Inputs, names, structure); err == nil {
				t.variants = t.maker.Count()
			}
		}
		if err != nil && !slices.ContainsFunc(mistakes, func(have error) bool { return have.Error() == err.Error() }) {
			mistakes = append(mistakes, err)
		}
		p.running, p.variants = append(p.running, t), p.variants+t.variants
	}
	if p.variants > maxVariants {
		return fmt.Errorf("the tests ask for %d variants of each row, and the limit is %d; lower count, or run fewer tests at once with --only", p.variants, maxVariants)
	}
	return errors.Join(mistakes...)
}

func (p *Plan) checkTest(t *test, data string) error {
	needsTruth := t.onlyCounts && t.CountsCases() ||
		slices.ContainsFunc(p.Spec.Metrics, func(m task.Metric) bool { return !m.Unlabelled && t.Uses(m.Name) })
	if needsTruth && !p.Scoring.HasExpected {
		return fmt.Errorf("%s: this test compares with expected values, and %s has no such column under a usual name; "+
			"name it with expected = \"...\" under [data], or give the test a perturb, operator or assert", t.Place, data)
	}
	for _, m := range p.Spec.Metrics {
		if column := p.Scorer.Lacks(m.Name); column != "" && t.Uses(m.Name) {
			return fmt.Errorf("%s: %s needs a column named %s, and %s has none; rename the one that holds it", t.Place, m.Name, column, data)
		}
	}
	return nil
}

func (p *Plan) tallyPlan(t *suite.Test) tally.Plan {
	plan := tally.Plan{
		Header: report.Test{Name: t.Name, Prob: t.Prob, Repeat: t.Repeat, Severity: "error", Threshold: t.Threshold, MinPassRate: t.MinPassRate},
		Skip:   t.Skip, MinCases: t.MinCases, MaxErrorRate: t.MaxErrorRate, Gate: t,
	}
	plan.Header.Redact = t.Redact
	if t.Warning {
		plan.Header.Severity = "warning"
	}
	if t.Skip != "" {
		return plan
	}
	plan.Header.Definition = p.definition(t)
	for _, step := range t.Steps {
		plan.Header.Perturb = append(plan.Header.Perturb, step.Perturbation.Name)
	}
	if searches(t) {
		plan.Header.Search = &report.Search{Budget: t.Search, MaxEdits: t.MaxEdits}
	} else if len(t.Steps) == 1 {
		plan.Header.Prob = new(variant.Prob(t, t.Steps[0]))
	}
	if t.Sweep != nil {
		plan.Header.Sweep = new(report.Sweep(*t.Sweep))
	}
	for _, column := range t.By {
		plan.By = append(plan.By, p.Suite.Columns[column].Name)
	}
	if t.Grouped() {
		plan.By = append(plan.By, report.SwappedIn)
	}
	usesMetric := slices.ContainsFunc(p.Spec.Metrics, func(m task.Metric) bool { return t.Uses(m.Name) })
	plan.Measured = plan.Varies() || usesMetric || !t.Asserts() && p.Scoring.HasExpected
	plan.Subset = t.Filters() || p.EarlyStop
	return plan
}
