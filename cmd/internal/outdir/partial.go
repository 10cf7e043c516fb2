package outdir

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/jostle/jostle/engine/report"
)

// place puts the staged run in its folder. One that did not finish never replaces one that did: it goes
// in a folder within, until a complete run replaces both.
func (d *Dir) place(r *report.Report) error {
	aside := filepath.Join(d.path, report.PartialDir)
	if r.Partial != "" && d.holdsCompleteRun() {
		d.path, d.setAside = aside, true
		return d.publish()
	}
	if err := d.publish(); err != nil {
		return err
	}
	return remove(aside)
}

func (d *Dir) holdsCompleteRun() bool {
	earlier, err := report.Read(d.path)
	return err == nil && earlier.Partial == ""
}

// Aside names the folder that Finish wrote to, if it left an earlier run in place. Otherwise it is "".
func (d *Dir) Aside() string {
	if d.setAside {
		return d.path
	}
	return ""
}

// remove takes from a folder what jostle wrote there for a partial run.
func remove(path string) error {
	d := &Dir{path: path, earlier: readManifest(path)}
	if d.earlier == nil || d.holdsCompleteRun() {
		return nil
	}
	err := errors.Join(d.removeStale(nil), os.Remove(filepath.Join(path, manifestFile)))
	_ = os.Remove(path) // fails, as it should, unless the folder is empty
	return err
}
