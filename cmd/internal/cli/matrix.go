package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/outdir"
	"github.com/jostle/jostle/cmd/internal/view"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
)

func (a *app) runMatrix(ctx context.Context, loaded *job.Loaded, o output, options engine.Options) error {
	cells := make([]report.Cell, len(loaded.Cells))
	for i, cell := range loaded.Cells {
		cells[i] = report.Cell{Name: cell.Name, Set: cell.Set}
	}
	d, err := a.newDelivery(cells, o)
	if err != nil {
		return job.Invalid(err)
	}
	defer d.discard()
	closeCache, err := loaded.Complete(&options)
	if err != nil {
		return err
	}
	defer closeCache()
	// Cells stop at different rows, and only cases that both recorded can be paired.
	options.AllCases = options.AllCases || options.EarlyStop
	matrix, err := engine.OpenMatrix(ctx, loaded.Cells, d.optionsOf(0, options))
	if err != nil {
		return err
	}
	defer matrix.Close()
	return d.deliver(ctx, func(i int) (*report.Report, error) {
		return matrix.Run(ctx, loaded.Cells[i], d.optionsOf(i, options))
	})
}

// mergeMatrix merges each cell of the first shard with that cell of the others.
func (a *app) mergeMatrix(ctx context.Context, first *report.Matrix, dirs []string, o output) error {
	for _, dir := range dirs {
		switch m, err := report.ReadMatrix(dir); {
		case err != nil:
			return job.Invalid(err)
		case m == nil || !slices.Equal(namesOf(m.Cells), namesOf(first.Cells)):
			return job.Invalid(fmt.Errorf("%s and %s are not shards of one matrix: their cells differ", dirs[0], dir))
		case report.Unfinished(dir) != "":
			return job.Invalid(fmt.Errorf("%s: a later run of the shard did not finish; run it again, or remove %s to merge the earlier one", dir, report.Unfinished(dir)))
		}
	}
	d, err := a.newDelivery(first.Cells, o)
	if err != nil {
		return job.Invalid(err)
	}
	defer d.discard()
	d.whole = true
	return d.deliver(ctx, func(i int) (*report.Report, error) {
		var shards []string
		for _, dir := range dirs {
			shards = append(shards, filepath.Join(dir, first.Cells[i].Name))
		}
		return engine.Merge(shards, d.optionsOf(i, a.options(o)))
	})
}

func namesOf(cells []report.Cell) (names []string) {
	for _, cell := range cells {
		names = append(names, cell.Name)
	}
	return names
}

// delivery takes the cells of a matrix from their runs to the folder and the terminal.
type delivery struct {
	app    *app
	output output
	cells  []report.Cell
	// dir is nil without --out. stores has each cell's folder, or else its lists.
	dir    *outdir.Matrix
	stores []cellStore
	// baselines has an entry for each cell, whose report may be nil.
	baselines []baseline
	// whole says that one cell without a report leaves nothing to deliver.
	whole bool
}

type cellStore interface {
	caseStore
	Output(*report.Case) error
	Outputs() caseLines
}

// cellLists keeps a cell in memory.
type cellLists struct {
	caseList
	outputs caseList
}

func (l *cellLists) Output(c *report.Case) error { return l.outputs.Case(c) }

func (l *cellLists) Outputs() caseLines { return l.outputs.Cases() }

func (a *app) newDelivery(cells []report.Cell, o output) (_ *delivery, err error) {
	if err := view.Check(o.format); err != nil {
		return nil, err
	}
	d := &delivery{app: a, output: o, cells: slices.Clone(cells), baselines: make([]baseline, len(cells))}
	if o.baseline != "" {
		if d.baselines, _, err = a.readBaselines(o.baseline, namesOf(cells)); err != nil {
			return nil, fmt.Errorf("--baseline: %w", err)
		}
	}
	if o.out != "" {
		if d.dir, err = outdir.CreateMatrix(o.out, namesOf(cells)); err != nil {
			return nil, err
		}
	}
	for i := range cells {
		var store cellStore = &cellLists{}
		if d.dir != nil {
			store = d.dir.Cells[i]
		}
		d.stores = append(d.stores, store)
		d.cells[i].Cases, d.cells[i].Outputs = store.Cases(), store.Outputs()
	}
	return d, nil
}

func (d *delivery) discard() {
	if d.dir != nil {
		d.dir.Discard()
	}
}

func (d *delivery) optionsOf(i int, options engine.Options) engine.Options {
	options.Recorder, options.Baseline = d.stores[i], d.baselines[i].report
	if d.dir != nil || view.ShowsOutputs(d.output.format) {
		options.Outputs = d.stores[i].Output
	}
	messages := d.app.messages
	options.Log = func(line string) { messages.log(d.cells[i].Name + ": " + line) }
	options.Progress = func(p engine.Progress) {
		p.Fraction = (float64(i) + p.Fraction) / float64(len(d.cells))
		messages.progress(p)
	}
	return options
}

// deliver is app.deliver for a matrix. A cell that breaks leaves the others to run. An interrupt or a
// mistake of the user's stops them, and the cells that were paid for are still delivered.
func (d *delivery) deliver(ctx context.Context, produce func(cell int) (*report.Report, error)) error {
	var broke []error
	var mistake error
	for i := range d.cells {
		cell := &d.cells[i]
		if i > 0 && (mistake != nil || ctx.Err() != nil) {
			cell.Report = unfinished(d.cells[0].Report, "it was not started")
			continue
		}
		r, err := produce(i)
		d.app.messages.clear()
		if err != nil {
			err = fmt.Errorf("cell %s: %w", cell.Name, err)
		}
		if errors.Is(err, engine.ErrInvalid) {
			r, mistake = nil, err
		} else if err != nil {
			broke = append(broke, err)
		}
		if r == nil && (i == 0 || d.whole) {
			return err
		}
		if r == nil {
			// The error is left to the terminal, since it may quote a row.
			r = unfinished(d.cells[0].Report, "it stopped on an error")
		}
		if cell.Report = r; r.Rows > 0 && !r.DryRun {
			if err := d.baselines[i].compare(cell); err != nil {
				return job.Invalid(fmt.Errorf("--baseline: %w", err))
			}
			d.output.dropUnchosen(r.Comparison)
		}
	}
	m, err := report.NewMatrix(d.cells)
	if err != nil {
		return err
	}
	dryRun := m.Cells[0].Report.DryRun
	// Printing reads the staged cases, so it comes before they are put in place.
	err = d.app.printMatrix(d.output.format, m, false)
	if d.dir != nil && !dryRun {
		err = errors.Join(d.dir.Finish(m), err)
		d.app.noteAside(d.output.out, d.dir)
	}
	return cmp.Or(errors.Join(append(broke, mistake)...), err, verdictError(&report.Report{Verdict: m.Verdict, DryRun: dryRun}))
}

// unfinished is the report of a cell that has none of its own.
func unfinished(like *report.Report, why string) *report.Report {
	return &report.Report{
		Version: like.Version, Suite: like.Suite, Task: like.Task, Seed: like.Seed, Shard: like.Shard, DryRun: like.DryRun,
		Verdict: report.Error, Partial: why,
	}
}

// baseline is the earlier run that a cell is held against.
type baseline struct {
	dir    string
	report *report.Report
}

// readBaselines finds each cell's namesake in an earlier matrix, and names that one's other cells.
// An ordinary run is the baseline of every cell.
func (a *app) readBaselines(dir string, names []string) (baselines []baseline, gone []string, err error) {
	earlier, err := report.ReadMatrix(dir)
	if err != nil {
		return nil, nil, err
	}
	if earlier == nil {
		r, err := readBaseline(dir)
		return slices.Repeat([]baseline{{dir, r}}, len(names)), nil, err
	}
	had := namesOf(earlier.Cells)
	gone = slices.DeleteFunc(slices.Clone(had), func(name string) bool { return slices.Contains(names, name) })
	if len(gone) == len(had) {
		return nil, nil, fmt.Errorf("%s has none of these cells: to hold them all against one of its own, name that folder, such as %s", dir, filepath.Join(dir, had[0]))
	}
	baselines = make([]baseline, len(names))
	for i, name := range names {
		if !slices.Contains(had, name) {
			a.messages.log(fmt.Sprintf("note: %s has no cell %s, so that one has no baseline", dir, name))
			continue
		}
		baselines[i].dir = filepath.Join(dir, name)
		if baselines[i].report, err = readBaseline(baselines[i].dir); err != nil {
			return nil, nil, err
		}
	}
	return baselines, gone, nil
}

// compare gives the cell's report its comparison, if there is a baseline.
func (b baseline) compare(cell *report.Cell) (err error) {
	if cell.Report.Comparison = nil; b.report == nil {
		return nil
	}
	comparison, err := report.Compare(b.report, cell.Report, report.Cases(b.dir), cell.Cases)
	if err == nil {
		comparison.Before.Name, comparison.After.Name = b.dir, cell.Name
		cell.Report.Comparison = comparison
	}
	return err
}
