package outdir

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// place puts the staged run in its folder. One that did not finish never replaces one that did: it goes
// in a folder within, until a complete run replaces both.
func (d *Dir) place(partial bool, cells ...*Dir) error {
	aside := filepath.Join(d.path, report.PartialDir)
	if partial && holdsCompleteRun(d.path) {
		d.path, d.setAside = aside, true
	}
	stale := cellFolders(d.path)
	if d.earlier = readManifest(d.path); len(cells) > 0 && d.owns(report.ReportFile) {
		// Cells of two runs must never lie under one report.
		if err := os.Remove(filepath.Join(d.path, report.ReportFile)); err != nil {
			return err
		}
	}
	for _, cell := range cells {
		cell.path = filepath.Join(d.path, filepath.Base(cell.path))
		if err := cell.publish(); err != nil {
			return err
		}
		stale = slices.DeleteFunc(stale, func(path string) bool { return strings.EqualFold(path, cell.path) })
	}
	if err := d.publish(); err != nil {
		return err
	}
	if !d.setAside && !holdsCompleteRun(aside) {
		stale = append(append(stale, cellFolders(aside)...), aside)
	}
	for _, path := range stale {
		if err := remove(path); err != nil {
			return err
		}
	}
	return nil
}

// cellFolders lists those of the matrix in a folder, if it holds one.
func cellFolders(dir string) (paths []string) {
	if m, _ := report.ReadMatrix(dir); m != nil {
		for _, cell := range m.Cells {
			paths = append(paths, filepath.Join(dir, cell.Name))
		}
	}
	return paths
}

func holdsCompleteRun(dir string) bool {
	if m, _ := report.ReadMatrix(dir); m != nil {
		return m.Partial == ""
	}
	earlier, err := report.Read(dir)
	return err == nil && earlier.Partial == ""
}

// Aside names the folder that Finish wrote to, if it left an earlier run in place. Otherwise it is "".
func (d *Dir) Aside() string {
	if d.setAside {
		return d.path
	}
	return ""
}

// remove takes from a folder what jostle wrote there.
func remove(path string) error {
	d := &Dir{path: path, earlier: readManifest(path)}
	if d.earlier == nil {
		return nil
	}
	err := errors.Join(d.removeStale(nil), os.Remove(filepath.Join(path, manifestFile)))
	_ = os.Remove(path) // fails, as it should, unless the folder is empty
	return err
}
