package outdir

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"

	"github.com/jostle/jostle/engine/report"
)

// Copy adds the cases, outputs, rows and clips of the run in another folder, which may be the same one.
func (d *Dir) Copy(from string) error {
	root, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer root.Close()
	for c, err := range report.Cases(from) {
		if err == nil {
			err = errors.Join(d.Case(&c), d.copyClip(root, c.Speech))
		}
		if err != nil {
			return err
		}
	}
	if d.files[report.OutputsFile] != nil {
		if err := copyLines(report.Outputs(from), d.Output); err != nil {
			return err
		}
	}
	return copyLines(report.Rows(from), d.Row)
}

// copyLines copies a file that a run need not have.
func copyLines(lines iter.Seq2[report.Case, error], write func(*report.Case) error) error {
	for row, err := range lines {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil {
			err = write(&row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyClip passes over a clip that is gone, since a run is whole without it.
func (d *Dir) copyClip(root *os.Root, s *report.Speech) error {
	if s == nil || path.Ext(s.Clip) != ".wav" || d.files[s.Clip] != nil {
		return nil
	}
	data, err := root.ReadFile(s.Clip)
	if err != nil {
		return nil
	}
	return d.File(s.Clip, data)
}
