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
		Use:     "compare BEFORE AFTER",
		Short:   "Show what newly fails and what was fixed between the folders of two runs",
		Example: "  jostle run --out before\n  jostle run --model new.toml --out after\n  jostle compare before after",
		Args:    cobra.ExactArgs(2),
		RunE:    func(_ *cobra.Command, dirs []string) error { return a.compare(dirs[0], dirs[1], out) },
	}
	out.addFormatFlags(cmd)
	cmd.Flags().BoolVar(&out.strict, "strict", false, "exit 1 if a test or a metric got worse, is gone, or has cases that could not be paired")
	return cmd
}

func (a *app) compare(before, after string, o output) error {
	if err := view.Check(o.format); err != nil {
		return job.Invalid(err)
	}
	r, err := readCompared(before, after)
	if err != nil {
		return job.Invalid(err)
	}
	later := report.Unfinished(after)
	superseded := later != ""
	if superseded {
		r.Comparison.Notes = append(r.Comparison.Notes, "The latest run into "+after+" did not finish and is in "+later+", so this is the run before it.")
	}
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
		return job.Invalid(fmt.Errorf("%s is a shard, which has no page to write: merge the shards first, or leave out --out", from))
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
