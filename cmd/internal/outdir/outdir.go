// Package outdir writes a run's folder. Files are staged and then renamed into place, so each appears
// whole or not at all, and a file that jostle did not write is never replaced or removed.
package outdir

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/mixfiles"
)

const (
	htmlFile      = "report.html"
	junitFile     = "junit.xml"
	stagingPrefix = ".jostle-staging-"
)

// Dir is a run's folder while the run is written. It is for one goroutine at a time.
type Dir struct {
	path, staging string
	// created is the folder if it is new, so that Discard may remove it.
	created string
	// setAside says that path has moved to the folder for a partial run.
	setAside bool
	// withoutViews leaves out the page and the other views of the report.
	withoutViews bool
	// dropsRows says that a file of the user's stands where rows.jsonl would.
	dropsRows bool
	earlier   manifest
	files     map[string]*stagedFile
	// err is the first failure, after which the run is no longer whole.
	err error
	// open makes a staged file; tests put a full disk here.
	open func(path string) (syncedFile, error)
}

// Create prepares dir for a run. It refuses at once if the run would replace a file of the user's.
func Create(dir string) (*Dir, error) { return prepare(dir, report.CasesFile) }

// prepare stages the files that a run writes line by line.
func prepare(dir string, streams ...string) (*Dir, error) {
	d := &Dir{path: dir, files: map[string]*stagedFile{}, open: openFile}
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file: give --out a folder", dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		d.created = dir
	}
	d.earlier = readManifest(dir)
	if err := d.claim(append([]string{manifestFile, report.ReportFile, htmlFile, junitFile}, streams...)...); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, d.failed(err)
	}
	d.removeAbandoned()
	d.staging, err = os.MkdirTemp(dir, stagingPrefix)
	for _, name := range streams {
		if err == nil {
			_, err = d.create(name)
		}
	}
	if err != nil {
		d.Discard()
		return nil, d.failed(err)
	}
	return d, nil
}

// removeAbandoned clears what a killed run had staged.
func (d *Dir) removeAbandoned() {
	entries, _ := os.ReadDir(d.path)
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), stagingPrefix) {
			_ = os.RemoveAll(filepath.Join(d.path, entry.Name()))
		}
	}
}

// Case adds a line to cases.jsonl.
func (d *Dir) Case(c *report.Case) error { return d.failed(c.WriteJSON(d.files[report.CasesFile])) }

// Row adds a line to rows.jsonl.
func (d *Dir) Row(c *report.Case) error {
	if d.dropsRows {
		return nil
	}
	if d.files[report.RowsFile] == nil {
		// Outside speech the rows serve only the page's links, and the user's data may well have this name.
		if c.Speech == nil && d.claim(report.RowsFile) != nil {
			d.dropsRows = true
			return nil
		}
		_, err := d.create(report.RowsFile)
		if err == nil && c.Speech != nil {
			// A speech run should not learn only at its end that its files have no place.
			err = d.claim(mixfiles.Names...)
		}
		if err != nil {
			return d.failed(err)
		}
	}
	return d.failed(c.WriteJSON(d.files[report.RowsFile]))
}

// File adds a whole file, whose name is relative to the folder and written with slashes.
func (d *Dir) File(name string, data []byte) error {
	return d.failed(d.write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}))
}

// Cases reads back the cases written so far, each time that it is ranged over.
func (d *Dir) Cases() iter.Seq2[report.Case, error] {
	return d.readBack(report.CasesFile, report.Cases)
}

func (d *Dir) readBack(name string, read func(dir string) iter.Seq2[report.Case, error]) iter.Seq2[report.Case, error] {
	return func(yield func(report.Case, error) bool) {
		if err := d.files[name].Flush(); err != nil {
			yield(report.Case{}, d.failed(err))
			return
		}
		read(d.staging)(yield)
	}
}

// Finish writes the report and its views, and puts all files in place of the earlier run's. If it
// cannot write them all, or the run is partial and the earlier one is not, it leaves the earlier run as it was.
func (d *Dir) Finish(r *report.Report) error {
	defer d.Discard()
	if err := d.stage(r); err != nil {
		return err
	}
	return d.failed(d.place(r.Partial != ""))
}

// stage writes the report and its views, beside the other staged files.
func (d *Dir) stage(r *report.Report) error {
	if d.err != nil {
		return d.err
	}
	for _, file := range d.files {
		if err := file.Close(); err != nil {
			return d.failed(err)
		}
	}
	if r.Shard == "" && !d.withoutViews {
		if err := d.writeViews(r); err != nil {
			return d.failed(err)
		}
	}
	return d.failed(d.write(report.ReportFile, r.WriteJSON))
}

// Discard drops what was staged. It does nothing after Finish.
func (d *Dir) Discard() {
	for _, file := range d.files {
		_ = file.file.Close()
	}
	if d.staging != "" {
		_ = os.RemoveAll(d.staging)
	}
	if d.created != "" {
		_ = os.Remove(d.created) // fails, as it should, unless the folder is empty
	}
}

// failed notes an error, and words it for the user, who knows nothing of the staging folder.
func (d *Dir) failed(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot write the results to %s: %w: make room there, or give --out another folder", d.path, pathErr.Err)
	}
	d.err = cmp.Or(d.err, err)
	return err
}
