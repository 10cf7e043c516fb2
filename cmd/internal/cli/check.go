package cli

import (
	"errors"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/serve"
	"github.com/jostle/jostle/rules/proxy"
	"github.com/spf13/cobra"
)

func newCheckCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check POLICY",
		Short: "Answer each line of JSON with a policy's decision",
		Long: "Read records from standard input, one JSON object a line, and answer each at once with a line:\n" +
			"whether it is allowed, its output after masking, and its violations.\n\n" +
			"Exit codes: 0 all were allowed, 1 one was blocked or could not be read, 2 the command or policy is wrong.",
		Example: `  echo '{"output": "Your parcel left today."}' | jostle check policy.toml`,
		Args:    cobra.ExactArgs(1),
	}
	maxBytes := cmd.Flags().Int("max-bytes", proxy.DefaultMaxBytes, "allow no line of over `N` bytes")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *maxBytes < 1 {
			return job.Invalid(errors.New("--max-bytes must be at least 1"))
		}
		policy, err := serve.Load(cmd.Context(), args[0], a.messages.log)
		if err != nil {
			return err
		}
		defer policy.Close()
		// A read of standard input cannot be interrupted, so it is left behind.
		done := make(chan error, 1)
		go func() {
			allAllowed, err := policy.CheckLines(cmd.Context(), a.stdin, a.stdout, *maxBytes)
			if err == nil && !allAllowed {
				err = errFailed
			}
			done <- err
		}()
		select {
		case err := <-done:
			return err
		case <-cmd.Context().Done():
			return errInterrupted
		}
	}
	return cmd
}
