package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/serve"
	"github.com/jostle/jostle/rules"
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
		Args:    onePolicy,
	}
	maxBytes := cmd.Flags().Int("max-bytes", proxy.DefaultMaxBytes, "allow no line of over `N` bytes")
	calls := cmd.Flags().Bool("calls", false, "answer the calls of the Python package")
	replyColumns := cmd.Flags().StringArray("reply-column", nil, "with --calls, a column that comes with a streamed reply")
	cmd.Flag("calls").Hidden, cmd.Flag("reply-column").Hidden = true, true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if *maxBytes < 1 {
			return job.Invalid(errors.New("--max-bytes must be at least 1"))
		}
		policy, err := serve.Load(ctx, args[0], a.messages.log, rules.WithReplyColumns(*replyColumns...))
		if err != nil && *calls {
			return errors.Join(errFailed, serve.RefuseCalls(a.stdout, err))
		} else if err != nil {
			return err
		}
		defer policy.Close()
		return untilInterrupted(ctx, func() error {
			if *calls {
				return policy.AnswerCalls(ctx, a.stdin, a.stdout, *maxBytes)
			}
			allAllowed, err := policy.CheckLines(ctx, a.stdin, a.stdout, *maxBytes)
			if err == nil && !allAllowed {
				return errFailed
			}
			return err
		})
	}
	return cmd
}

func onePolicy(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return fmt.Errorf("name a policy, as in `%s policy.toml`", cmd.CommandPath())
	case len(args) > 1 && cmd.Name() == "check":
		return fmt.Errorf("records come on standard input: `jostle check %[1]s < %[2]s`; for a report on them, `jostle run %[1]s %[2]s`", args[0], args[1])
	case len(args) > 1:
		return errors.New("name one policy, which may `include` others")
	}
	return nil
}

// untilInterrupted leaves the work behind on an interrupt, since a read of standard input cannot be ended.
func untilInterrupted(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errInterrupted
	}
}
