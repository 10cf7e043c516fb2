package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/scaffold"
	"github.com/jostle/jostle/plugins"
)

func newPluginCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plugin",
		Short:   "Start, build, test and inspect WebAssembly plugins",
		Example: "  jostle plugin new stretch && jostle plugin build stretch && jostle plugin test stretch/stretch.wasm",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newPluginNewCommand(a), newPluginBuildCommand(a), newPluginTestCommand(a), newPluginInspectCommand(a))
	return cmd
}

func newPluginNewCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a plugin to start from, with a suite that uses it",
		Long:  "Write a working plugin, a suite that uses it, and a copy of the kit, so that it builds offline.",
		Args:  cobra.ExactArgs(1),
	}
	choice := func(name string, choices []string, usage string) *string {
		value := cmd.Flags().String(name, choices[0], usage)
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		return value
	}
	kind := choice("kind", scaffold.Kinds(), "offer this `KIND`: perturbation, check or model")
	language := choice("lang", scaffold.Languages(), "write it in this `LANGUAGE`: go, rust, ts or js")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir := args[0]
		main, err := scaffold.Write(dir, *kind, *language)
		if err != nil {
			return job.Invalid(err)
		}
		_, err = fmt.Fprintf(a.stdout, "Wrote a %s in %s. Edit %s, then:\n  jostle plugin test %[2]s\n  jostle run %[2]s\n  jostle plugin build %[2]s\n", *kind, dir, main)
		return err
	}
	return cmd
}

func newPluginBuildCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Build a Go, Rust, TypeScript or JavaScript plugin into one .wasm file",
		Args:  cobra.MaximumNArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the module to `FILE` (default: DIR/NAME.wasm, named after the folder)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := append(args, ".")[0]
		if *output == "" {
			*output = filepath.Join(dir, scaffold.Name(dir)+".wasm")
		}
		// Going through the host shows that the module loads before anything is written.
		var binary []byte
		host := job.PluginHost()
		build := host.Build
		host.Build = func(ctx context.Context, dir, cacheDir string) (_ []byte, err error) {
			binary, err = build(ctx, dir, cacheDir)
			return binary, err
		}
		description, err := host.Inspect(cmd.Context(), plugins.Spec{Name: scaffold.Name(dir), Source: dir})
		if err != nil {
			return job.Invalid(err)
		}
		if old, err := os.ReadFile(*output); err == nil && len(old) > 0 && !bytes.HasPrefix(old, binary[:4]) {
			return job.Invalid(fmt.Errorf("%s is there and is not a WebAssembly module; name another file with -o", *output))
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(*output), 0o755), os.WriteFile(*output, binary, 0o644)); err != nil {
			return err
		}
		_, err = fmt.Fprintf(a.stdout, "Wrote %s (%s), sha256 %s\n", *output, kilobytes(description.Bytes), description.SHA256)
		return err
	}
	return cmd
}

func kilobytes(bytes int) string { return fmt.Sprintf("%d kB", (bytes+999)/1000) }
