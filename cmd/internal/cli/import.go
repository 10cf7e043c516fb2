package cli

import (
	"fmt"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/spf13/cobra"
)

func newImportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Print the suite for another tool's file",
		Long: "Print the suite for a promptfoo, LangTest, Openlayer, reliability-checklist or Mix file, or for a\n" +
			"model template by its name. Paths in the suite are relative to the file's folder, so save it there.",
		Example: "  jostle import tests.json > jostle.toml\n" +
			"  jostle import roberta_large_mnli",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			source, err := job.ReadSource(args[0])
			if err != nil {
				return job.Invalid(err)
			}
			if !source.Imported {
				return job.Invalid(fmt.Errorf("%s is not a promptfoo, LangTest, Openlayer, reliability-checklist or Mix file; "+
					"a jostle suite needs no import", source.Name))
			}
			for _, note := range source.Notes {
				a.messages.log("note: " + note)
			}
			_, err = a.stdout.Write(source.Text)
			return err
		},
	}
}
