package outdir

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/html"
	"github.com/jostle/jostle/engine/report/junit"
	"github.com/jostle/jostle/engine/report/mixfiles"
)

func (d *Dir) writeViews(r *report.Report) error {
	if err := d.write(junitFile, func(w io.Writer) error { return junit.Write(w, r, junit.Options{}) }); err != nil {
		return err
	}
	options := d.pageOptions()
	if options.Rows != nil && r.Details != nil && r.Details.Speech != nil {
		create := func(name string) (io.WriteCloser, error) { return d.create(name) }
		if err := mixfiles.Write(create, r, options.Rows); err != nil {
			return err
		}
	}
	return d.write(htmlFile, func(w io.Writer) error { return html.Write(w, r, options) })
}

func (d *Dir) pageOptions() html.Options {
	options := html.Options{Cases: report.Cases(d.staging), Audio: d.openAudio}
	if d.files[report.RowsFile] != nil {
		options.Rows = report.Rows(d.staging)
	}
	return options
}

// openAudio opens regular files only: reading a pipe or a device could wait for good.
func (d *Dir) openAudio(s *report.Speech) (io.ReadCloser, error) {
	path := s.Audio
	if s.Clip != "" {
		if d.files[s.Clip] == nil {
			return nil, fs.ErrNotExist
		}
		path = filepath.Join(d.staging, s.Clip)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.Open(path)
}
