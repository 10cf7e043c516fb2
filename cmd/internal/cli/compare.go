package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/outdir"
	"github.com/jostle/jostle/cmd/internal/view"
	"github.com/jostle/jostle/engine/report"
	"github.com/spf13/cobra"
)

func newCompareCommand(a *app) *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:   "compare BEFORE AFTER [MORE...]",
		Short: "Show what newly fails and what was fixed between the folders of two runs",
		Long: "Show what newly fails and what was fixed between the folders of two runs, or of two matrices, cell by cell.\n" +
			"More than two runs are set side by side, as a matrix is, and --strict holds each against the first.",
		Example: "  jostle run --out before\n  jostle run --model new.toml --out after\n  jostle compare before after",
		Args:    cobra.MinimumNArgs(2),
		RunE:    func(_ *cobra.Command, dirs []string) error { return a.compare(dirs, out) },
	}
	out.addFormatFlags(cmd)
	cmd.Flags().BoolVar(&out.strict, "strict", false, "exit 1 if a test or a metric got worse or is gone, or a test could not be paired, as when too many of its cases newly broke")
	return cmd
}

func (a *app) compare(dirs []string, o output) error {
	if err := view.Check(o.format); err != nil {
		return job.Invalid(err)
	}
	if len(dirs) > 2 {
		return a.compareMany(dirs, o)
	}
	before, after := dirs[0], dirs[1]
	switch m, err := report.ReadMatrix(after); {
	case err != nil:
		return job.Invalid(err)
	case m != nil:
		return a.compareMatrices(before, after, m, o)
	}
	r, err := readCompared(before, after)
	if err != nil {
		return job.Invalid(err)
	}
	superseded := noteSuperseded(&r.Comparison.Notes, after)
	if o.out != "" {
		if err := storeCopy(r, after, o.out); err != nil {
			return err
		}
	}
	if err := a.print(o.format, r, true); err != nil {
		return err
	}
	if o.strict && (r.Comparison.Regressed() || superseded) {
		return errFailed
	}
	return nil
}

// noteSuperseded reports whether a later run into the folder did not finish, and adds a note if so.
func noteSuperseded(notes *[]string, dir string) bool {
	later := report.Unfinished(dir)
	if later != "" {
		*notes = append(*notes, "The latest run into "+dir+" did not finish and is in "+later+", so this is the run before it.")
	}
	return later != ""
}

func shardHasNoPage(dir string) error {
	return job.Invalid(fmt.Errorf("%s is a shard, which has no page to write: merge the shards first, or leave out --out", dir))
}

// readCompared returns the later run's report with the comparison in it.
func readCompared(before, after string) (*report.Report, error) {
	earlier, err := report.Read(before)
	if err != nil {
		return nil, err
	}
	r, err := report.Read(after)
	if err != nil {
		return nil, err
	}
	if r.Comparison, err = report.Compare(earlier, r, report.Cases(before), report.Cases(after)); err != nil {
		return nil, err
	}
	r.Comparison.Before.Name, r.Comparison.After.Name = before, after
	return r, nil
}

func storeCopy(r *report.Report, from, to string) error {
	if r.Shard != "" {
		return shardHasNoPage(from)
	}
	dir, err := outdir.Create(to)
	if err != nil {
		return job.Invalid(err)
	}
	defer dir.Discard()
	if err := dir.Copy(from); err != nil {
		return err
	}
	return dir.Finish(r)
}

// readBaseline reads the cases too, so that damage to them shows before a run and not after it.
func readBaseline(dir string) (*report.Report, error) {
	r, err := report.Read(dir)
	if err != nil {
		return nil, err
	}
	for _, err := range report.Cases(dir) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return r, nil
}
