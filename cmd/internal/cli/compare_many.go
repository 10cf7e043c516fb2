package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/outdir"
	"github.com/jostle/jostle/engine/report"
)

// compareMany sets runs side by side as a matrix, and holds each later one against the first.
func (a *app) compareMany(dirs []string, o output) error {
	cells, names := make([]report.Cell, len(dirs)), runNames(dirs)
	var first baseline
	for i, dir := range dirs {
		r, err := report.Read(dir)
		if err != nil {
			return job.Invalid(err)
		}
		cells[i] = report.Cell{Name: names[i], Report: r, Cases: report.Cases(dir), Outputs: report.Outputs(dir)}
		if err := first.compare(&cells[i]); err != nil {
			return job.Invalid(err)
		}
		if i == 0 {
			first = baseline{dir, r}
		}
	}
	m, err := report.NewMatrix(cells)
	if err != nil {
		return job.Invalid(err)
	}
	superseded := false
	for _, dir := range dirs[1:] {
		superseded = noteSuperseded(&m.Notes, dir) || superseded
	}
	return a.deliverCompared(m, dirs, superseded, o)
}

// compareMatrices holds each cell of m, which is in the folder after, against its namesake.
func (a *app) compareMatrices(before, after string, m *report.Matrix, o output) error {
	baselines, gone, err := a.readBaselines(before, namesOf(m.Cells))
	if err != nil {
		return job.Invalid(err)
	}
	var dirs []string
	for i := range m.Cells {
		dirs = append(dirs, filepath.Join(after, m.Cells[i].Name))
		if err := baselines[i].compare(&m.Cells[i]); err != nil {
			return job.Invalid(err)
		}
	}
	for _, name := range gone {
		m.Notes = append(m.Notes, "The cell "+name+" of "+before+" is gone.")
	}
	superseded := noteSuperseded(&m.Notes, after)
	return a.deliverCompared(m, dirs, superseded || len(gone) > 0, o)
}

// deliverCompared takes the folders that the cells came from, and whether --strict has already failed.
func (a *app) deliverCompared(m *report.Matrix, from []string, regressed bool, o output) error {
	// The copy may replace the folders that printing reads.
	if err := a.printMatrix(o.format, m, true); err != nil {
		return err
	}
	if o.out != "" {
		if err := storeCopies(m, from, o.out); err != nil {
			return err
		}
	}
	for _, cell := range m.Cells {
		regressed = regressed || cell.Report.Comparison != nil && cell.Report.Comparison.Regressed()
	}
	if o.strict && regressed {
		return errFailed
	}
	return nil
}

func storeCopies(m *report.Matrix, from []string, to string) error {
	for i, cell := range m.Cells {
		if cell.Report.Shard != "" {
			return shardHasNoPage(from[i])
		}
	}
	dir, err := outdir.CreateMatrix(to, namesOf(m.Cells))
	if err != nil {
		return job.Invalid(err)
	}
	defer dir.Discard()
	for i, cell := range dir.Cells {
		if err := cell.Copy(from[i]); err != nil {
			return err
		}
	}
	return dir.Finish(m)
}

// runNames names each run by its folder, with the parent's name where two would be alike.
func runNames(dirs []string) []string {
	var bases, parents []string
	for _, dir := range dirs {
		absolute, _ := filepath.Abs(dir)
		bases, parents = append(bases, filepath.Base(absolute)), append(parents, filepath.Base(filepath.Dir(absolute)))
	}
	taken := []string{report.PartialDir, report.ReportFile, "report.html", "junit.xml"}
	names := make([]string, len(dirs))
	for i, base := range bases {
		if slices.Contains(bases[:i], base) || slices.Contains(bases[i+1:], base) {
			base = strings.Trim(parents[i], `/\`) + "-" + base
		}
		names[i] = base
		for n := 2; slices.Contains(taken, strings.ToLower(names[i])); n++ {
			names[i] = fmt.Sprintf("%s-%d", base, n)
		}
		taken = append(taken, strings.ToLower(names[i]))
	}
	return names
}
