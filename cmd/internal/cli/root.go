// Package cli is the command line: flags, the terminal and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/jostle/jostle/cmd/internal/heapfloor"
	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitFailed      = 1
	exitInvalid     = 2
	exitBroke       = 3
	exitInterrupted = 130
)

// errFailed and errBroke end a command whose report has already said why.
var (
	errFailed      = errors.New("a test failed")
	errBroke       = errors.New("a test broke")
	errInterrupted = errors.New("interrupted")
)

// app is what every command works with. A command's error gives exit code 2 if it is marked by
// job.Invalid or matches engine.ErrInvalid, 1 if it is errFailed, and otherwise 3.
type app struct {
	stdin  io.Reader
	stdout *os.File
	// messages writes to standard error.
	messages *messages
}

// Main runs jostle and returns its exit code.
func Main(args []string) int {
	return execute(args, newRootCommand)
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "jostle",
		Short: "Test language and speech models with messy input, and their output against your rules",
		Example: "  jostle init demo && jostle run demo\n" +
			"  echo 'Ship it today' | jostle perturb add_typo",
	}
	root.AddCommand(
		newRunCommand(a),
		newCheckCommand(a),
		newServeCommand(a),
		newInitCommand(a),
		newPerturbCommand(a),
		newListCommand(a),
		newImportCommand(a),
		newPluginCommand(a),
		newPushCommand(a),
		newLockCommand(a),
		newCompareCommand(a),
		newMergeCommand(a),
		newExportCommand(a),
		newKitCommand(a),
	)
	return root
}

func execute(args []string, newRoot func(*app) *cobra.Command) int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, messages: newMessages(os.Stderr)}
	defer runtime.KeepAlive(heapfloor.Block)
	ctx, stop := interruptible()
	defer stop()
	root, started := newRoot(a), false
	root.Version, root.SilenceErrors, root.SilenceUsage = engine.Version(), true, true
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = job.Invalid(fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath()))
	}
	if err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	if err != nil && !errors.Is(err, errFailed) && !errors.Is(err, errBroke) {
		a.messages.fail(root.Name(), err)
	}
	return exitCode(err)
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errInterrupted):
		return exitInterrupted
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.Is(err, engine.ErrInvalid):
		return exitInvalid
	}
	return exitBroke
}

// interruptible returns a context that the first Ctrl-C ends, so that the run can write what it has.
// A second one ends the process as usual.
func interruptible() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// With a handler, a closed pipe is an error to report and not a silent death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		select {
		case <-signals:
			cancel(errInterrupted)
		case <-ctx.Done():
		}
		signal.Stop(signals)
	}()
	return ctx, func() { cancel(nil) }
}
