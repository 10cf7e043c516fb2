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
	d.withoutViews = true
	return d.Finish(r)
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
	return html.Write(w, r, d.pageOptions())
}
