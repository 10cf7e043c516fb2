package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/outdir"
	"github.com/jostle/jostle/cmd/internal/view"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// output is the flags that say where a report goes and how it is judged.
type output struct {
	format, out, baseline string
	strict                bool
	// withoutViews keeps only the run's record in out.
	withoutViews bool
	// someTests says that --only chose the tests.
	someTests bool
}

func (o *output) addFormatFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.format, "format", "text", "what to print: text, json, junit or markdown")
	cmd.Flags().StringVar(&o.out, "out", "", "write report.json, cases.jsonl, report.html and junit.xml to `DIR`")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(view.Formats(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagDirname("out")
}

func (o *output) addFlags(cmd *cobra.Command) {
	o.addFormatFlags(cmd)
	cmd.Flags().BoolVar(&o.strict, "strict", false, "fail a test that would be skipped")
	cmd.Flags().StringVar(&o.baseline, "baseline", "", "compare with the earlier run in `DIR`, which thresholds see as baseline")
	_ = cmd.MarkFlagDirname("baseline")
}

func (a *app) options(o output) engine.Options {
	return engine.Options{Strict: o.strict, WrongRows: true, Stdin: a.stdin, Log: a.messages.log, Progress: a.messages.progress}
}

// dropUnchosen keeps the tests that --only left out from being called removed.
func (o output) dropUnchosen(c *report.Comparison) {
	if o.someTests && c != nil {
		c.Tests = slices.DeleteFunc(c.Tests, func(t report.TestChange) bool { return t.Change == report.Removed })
	}
}

// deliver makes a report with produce, stores and prints it, and returns the error for its verdict.
func (a *app) deliver(o output, produce func(engine.Options) (*report.Report, error)) (err error) {
	if err := view.Check(o.format); err != nil {
		return job.Invalid(err)
	}
	options := a.options(o)
	var cases caseStore
	if o.baseline != "" {
		if options.Baseline, err = readBaseline(o.baseline); err != nil {
			return job.Invalid(fmt.Errorf("--baseline: %w", err))
		}
		cases = &caseList{}
	}
	var dir *outdir.Dir
	if o.out != "" {
		if dir, err = outdir.Create(o.out); err != nil {
			return job.Invalid(err)
		}
		defer dir.Discard()
		cases = dir
	}
	options.Recorder = cases
	r, runErr := produce(options)
	a.messages.clear()
	if r == nil || errors.Is(runErr, engine.ErrInvalid) {
		return runErr
	}
	if o.baseline != "" && !r.DryRun {
		if r.Comparison, err = report.Compare(options.Baseline, r, report.Cases(o.baseline), cases.Cases()); err != nil {
			return job.Invalid(fmt.Errorf("--baseline: %w", err))
		}
		r.Comparison.Before.Name = o.baseline
		o.dropUnchosen(r.Comparison)
	}
	if dir != nil && !r.DryRun {
		finish := dir.Finish
		if o.withoutViews {
			finish = dir.FinishWithoutViews
		}
		if err = finish(r); err == nil {
			a.noteAside(o.out, dir)
		}
	}
	return cmp.Or(runErr, errors.Join(err, a.print(o.format, r, false)), verdictError(r))
}

func (a *app) noteAside(out string, dir interface{ Aside() string }) {
	if dir.Aside() != "" {
		a.messages.log(fmt.Sprintf("note: %s keeps the complete run that it had, and this partial one is in %s", out, dir.Aside()))
	}
}

func (a *app) print(format string, r *report.Report, comparisonOnly bool) error {
	return a.printView(comparisonOnly, func(w io.Writer, options view.Options) error { return view.Write(w, format, r, options) })
}

func (a *app) printMatrix(format string, m *report.Matrix, comparisonOnly bool) error {
	return a.printView(comparisonOnly, func(w io.Writer, options view.Options) error { return view.WriteMatrix(w, format, m, options) })
}

func (a *app) printView(comparisonOnly bool, write func(io.Writer, view.Options) error) error {
	options := view.Options{Colour: colourful(a.stdout), ComparisonOnly: comparisonOnly}
	if isTerminal(a.stdout) {
		options.Width, _, _ = term.GetSize(int(a.stdout.Fd()))
	}
	buffered := bufio.NewWriter(a.stdout)
	if err := cmp.Or(write(buffered, options), buffered.Flush()); err != nil {
		return fmt.Errorf("printing the report: %w", err)
	}
	return nil
}

func verdictError(r *report.Report) error {
	switch {
	case r.DryRun:
		return nil
	case r.Verdict == report.Fail:
		return errFailed
	case r.Verdict == report.Error:
		return errBroke
	case r.Verdict == report.Skip:
		return job.Invalid(errors.New("every test was skipped, so nothing was tested"))
	}
	return nil
}

type caseLines = iter.Seq2[report.Case, error]

// caseStore is a recorder whose cases can be read back for a comparison.
type caseStore interface {
	engine.Recorder
	Cases() iter.Seq2[report.Case, error]
}

// caseList keeps the cases in memory where there is no folder for them.
type caseList []*report.Case

func (l *caseList) Case(c *report.Case) error {
	*l = append(*l, c)
	return nil
}

func (*caseList) Row(*report.Case) error { return nil }

func (*caseList) File(string, []byte) error { return nil }

func (l *caseList) Cases() iter.Seq2[report.Case, error] {
	return func(yield func(report.Case, error) bool) {
		for _, c := range *l {
			if !yield(*c, nil) {
				return
			}
		}
	}
}
