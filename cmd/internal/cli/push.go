package cli

import (
	"crypto/sha256"
	"fmt"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/parcel"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/spf13/cobra"
)

func newPushCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "push FILE-OR-DIR oci://HOST/NAME:TAG",
		Short: "Put a plugin or a pack in a registry",
		Long: "Check a plugin (a .wasm file or its source folder) or a pack (a file, or a folder with a pack.toml),\n" +
			"and push it with Docker's login. Standard output gets only HOST/NAME@DIGEST, for `cosign sign`.",
		Example: "  jostle push slang.wasm oci://registry.example.com/team/slang:1.0\n" +
			"  jostle push house-rules oci://registry.example.com/team/house-rules:1.0",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			address := args[1]
			repository, err := registry.Repository(address)
			if err != nil {
				return job.Invalid(err)
			}
			p, err := parcel.Make(cmd.Context(), args[0], address)
			if err != nil {
				return job.Invalid(err)
			}
			digest, err := registry.Push(cmd.Context(), address, p.Content)
			if err != nil {
				return job.Invalid(fmt.Errorf("%s: %w", address, err))
			}
			a.messages.log(fmt.Sprintf("Pushed %s to %s (%s), sha256 %x", p.Summary, address, kilobytes(len(p.Content)), sha256.Sum256(p.Content)))
			_, err = fmt.Fprintf(a.stdout, "%s@%s\n", repository, digest)
			return err
		},
	}
}
