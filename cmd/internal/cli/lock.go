package cli

import (
	"fmt"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/spf13/cobra"
)

func newLockCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock [SUITE]",
		Short: "Note the digest of each pack and plugin that a suite fetches",
		Long: "Fetch and verify what a suite takes from registries and addresses, and write the digests to jostle.lock,\n" +
			"beside the suite. Later runs use those bytes and no others, from the cache if it has them.",
		Example: "  jostle lock\n  jostle lock --update",
		Args:    cobra.MaximumNArgs(1),
	}
	var j job.Job
	update := cmd.Flags().Bool("update", false, "accept the tags that have moved")
	cmd.Flags().StringArrayVar(&j.Set, "set", nil, "replace a key of the suite, as `KEY=VALUE`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		j.Suite = append(args, job.DefaultSuite)[0]
		lockFile, changes, err := j.Lock(cmd.Context(), *update)
		if err != nil {
			return err
		}
		var lines []string
		for _, change := range changes {
			lines = append(lines, printable(describeChange(change)))
		}
		last := "Wrote " + printable(lockFile)
		if len(changes) == 0 {
			last = "The suite fetches nothing, so it needs no lock"
		}
		_, err = fmt.Fprintln(a.stdout, strings.Join(append(lines, last), "\n"))
		return err
	}
	return cmd
}

func describeChange(c registry.Change) string {
	switch {
	case c.Before == "":
		return fmt.Sprintf("added    %s %s", c.URL, c.After)
	case c.After == "":
		return "removed  " + c.URL
	case c.Before != c.After:
		return fmt.Sprintf("moved    %s %s, from %s", c.URL, c.After, c.Before)
	}
	return fmt.Sprintf("kept     %s %s", c.URL, c.After)
}
