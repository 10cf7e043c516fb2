package cli

import (
	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/spf13/cobra"
)

func newMergeCommand(a *app) *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:     "merge DIR...",
		Short:   "Join the shards of a run, and apply its thresholds",
		Example: "  jostle merge shards/* --out results",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			switch first, err := report.ReadMatrix(dirs[0]); {
			case err != nil:
				return job.Invalid(err)
			case first != nil:
				return a.mergeMatrix(cmd.Context(), first, dirs, out)
			}
			return a.deliver(out, func(options engine.Options) (*report.Report, error) { return engine.Merge(dirs, options) })
		},
	}
	out.addFlags(cmd)
	return cmd
}
