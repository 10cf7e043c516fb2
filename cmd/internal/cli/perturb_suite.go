package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
)

// perturbWithSuite is jostle perturb where a suite says what the other flags would.
func perturbWithSuite(a *app, cmd *cobra.Command, j job.Job, changedOnly bool) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"suite", "only", "set", "changed", "seed", "language", "jobs"}, flag.Name) {
			err = job.Invalid(fmt.Errorf("--%s cannot go with --suite, whose own keys hold; change one with --set", flag.Name))
		}
	})
	if err != nil {
		return err
	}
	j.NoCache = true
	loaded, err := j.Load(cmd.Context())
	if err != nil {
		return err
	}
	if len(loaded.Cells) > 0 {
		return job.Invalid(errors.New("--suite takes one suite, and this has a [matrix]"))
	}
	options := engine.Options{Stdin: a.stdin, Log: a.messages.log}
	closeCache, err := loaded.Complete(&options)
	if err != nil {
		return err
	}
	defer closeCache()
	options.Log = func(line string) { a.messages.log("note: " + line) }
	return engine.PerturbSuite(cmd.Context(), a.stdout, loaded.Document(), changedOnly, options)
}
