package outdir

import (
	"io"
	"io/fs"
	"os"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/html"
)

// FinishWithoutViews is Finish for a caller that may never want the page, which can take as long as the run.
func (d *Dir) FinishWithoutViews(r *report.Report) error {
	defer d.Discard()
	if d.err != nil {
		return d.err
	}
	for _, file := range d.files {
		if err := file.Close(); err != nil {
			return d.failed(err)
		}
	}
	if err := d.write(report.ReportFile, r.WriteJSON); err != nil {
		return d.failed(err)
	}
	return d.failed(d.place(r.Partial != ""))
}

// WritePage writes the page that FinishWithoutViews left out of a folder.
func WritePage(w io.Writer, dir string) error {
	r, err := report.Read(dir)
	if err != nil {
		return err
	}
	d := &Dir{staging: dir, files: map[string]*stagedFile{}}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		d.files[name] = &stagedFile{}
		return err
	})
	if err != nil {
		return err
	}
	options := html.Options{Cases: report.Cases(dir), Audio: d.openAudio}
	if d.files[report.RowsFile] != nil {
		options.Rows = report.Rows(dir)
	}
	return html.Write(w, r, options)
}
