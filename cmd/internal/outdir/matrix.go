package outdir

import (
	"io"
	"iter"
	"path/filepath"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/html"
	"github.com/jostle/jostle/engine/report/junit"
)

// Matrix is the folder of a matrix, with a run's folder within it for each cell.
type Matrix struct {
	top   *Dir
	Cells []*Dir
}

// CreateMatrix is Create for a matrix whose cells have the names.
func CreateMatrix(dir string, names []string) (*Matrix, error) {
	top, err := prepare(dir)
	if err != nil {
		return nil, err
	}
	d := &Matrix{top: top}
	for _, name := range names {
		cell, err := prepare(filepath.Join(dir, name), report.CasesFile, report.OutputsFile)
		if err != nil {
			d.Discard()
			return nil, err
		}
		d.Cells = append(d.Cells, cell)
	}
	return d, nil
}

// Output adds a line to the outputs.jsonl of a cell.
func (d *Dir) Output(c *report.Case) error { return d.failed(c.WriteJSON(d.files[report.OutputsFile])) }

// Outputs is like Cases for those lines.
func (d *Dir) Outputs() iter.Seq2[report.Case, error] {
	return d.readBack(report.OutputsFile, report.Outputs)
}

// Finish is Dir.Finish for all the folders together. They are in place only once all are written.
func (d *Matrix) Finish(m *report.Matrix) error {
	defer d.Discard()
	for i, cell := range d.Cells {
		if err := cell.stage(m.Cells[i].Report); err != nil {
			return err
		}
	}
	files := map[string]func(io.Writer) error{report.ReportFile: m.WriteJSON}
	if m.Cells[0].Report.Shard == "" {
		files[junitFile] = func(w io.Writer) error { return junit.WriteMatrix(w, m, junit.Options{}) }
		files[htmlFile] = func(w io.Writer) error { return html.WriteMatrix(w, m) }
	}
	for name, fill := range files {
		if err := d.top.write(name, fill); err != nil {
			return d.top.failed(err)
		}
	}
	return d.top.failed(d.top.place(m.Partial != "", d.Cells...))
}

// Aside is as for a Dir.
func (d *Matrix) Aside() string { return d.top.Aside() }

// Discard drops what was staged.
func (d *Matrix) Discard() {
	for _, cell := range d.Cells {
		cell.Discard()
	}
	d.top.Discard()
}
