package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
)

func newExportCommand(a *app) *cobra.Command {
	var options engine.Options
	cmd := &cobra.Command{
		Use:   "export RUN [DATA]",
		Short: "Write a run's failures as a data set",
		Long: "Write the rows that failed in the run whose folder is RUN, each with the fewest edits known to fail it,\n" +
			"its right labels and all its columns, in the format of the run's data. That file is read again; name it\n" +
			"as DATA if it has moved, or if the run read several.",
		Example: "  jostle run jostle.toml train.csv --out run; jostle export run > failures.csv",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return errors.New("export takes the folder that `jostle run --out` wrote, and at most one file of data")
			}
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "write only the failures of the tests with these `NAMES`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Data, options.Stdin, options.Formats, options.Stores = args[1:], a.stdin, job.Formats(), job.Stores()
		options.Log = func(line string) { a.messages.log("note: " + line) }
		return engine.Export(cmd.Context(), a.stdout, args[0], options)
	}
	return cmd
}
