package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/listing"
	"github.com/spf13/cobra"
)

func newListCommand(a *app) *cobra.Command {
	var format string
	known := append(listing.Names(), listing.PluginsName)
	isSuite := func(arg string) bool {
		_, err := os.Stat(arg)
		return !slices.Contains(known, arg) && (err == nil || strings.ContainsAny(arg, `./\`))
	}
	cmd := &cobra.Command{
		Use:   "list [" + strings.Join(known, "|") + "] [SUITE]",
		Short: "Show what a suite can use, each with an example",
		Long: "Show what a suite can use, each with an example, and the plugins of SUITE or of ./jostle.toml.\n" +
			"A plugin from a source or a command is built or started only if you name the suite or ask for plugins.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && isSuite(args[len(args)-1]) {
				args = args[:len(args)-1]
			}
			return cobra.OnlyValidArgs(cmd, args)
		},
		ValidArgs: known,
		RunE: func(cmd *cobra.Command, names []string) error {
			var path string
			if last := len(names) - 1; last >= 0 && isSuite(names[last]) {
				names, path = names[:last], names[last]
			}
			sections, err := listSections(cmd.Context(), a, names, path)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(a.stdout)
			switch format {
			case "text":
				writeListing(out, sections, colourful(a.stdout))
			case "markdown":
				listing.WriteMarkdown(out, sections)
			case "json":
				encoder := json.NewEncoder(out)
				encoder.SetEscapeHTML(false)
				encoder.SetIndent("", "  ")
				_ = encoder.Encode(sections)
			default:
				return job.Invalid(fmt.Errorf("--format is text, json or markdown, and not %q", format))
			}
			return out.Flush()
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "what to print: text, json or markdown")
	return cmd
}

func listSections(ctx context.Context, a *app, names []string, path string) ([]listing.Section, error) {
	sections, err := listing.All(ctx)
	if err != nil {
		return nil, err
	}
	sections = slices.DeleteFunc(sections, func(s listing.Section) bool { return len(names) > 0 && !slices.Contains(names, s.Name) })
	asked := path != "" || slices.Contains(names, listing.PluginsName)
	if _, err := os.Stat(job.DefaultSuite); !asked && (len(names) > 0 || err != nil) {
		return sections, nil
	}
	host := job.PluginHost()
	host.Log = func(plugin, line string) { a.messages.log(plugin + ": " + line) }
	own, err := listing.Plugins(ctx, cmp.Or(path, job.DefaultSuite), host, asked)
	switch {
	case err != nil && asked:
		return nil, job.Invalid(err)
	case err != nil:
		// The list is what one reads to mend a suite, so a broken one must not withhold it.
		a.messages.log("note: the suite's plugins are left out: " + err.Error())
	case asked || len(own.Entries) > 0:
		sections = append(sections, own)
	}
	return sections, nil
}

func writeListing(w io.Writer, sections []listing.Section, colour bool) {
	bold, faint, plain := "", "", ""
	if colour {
		bold, faint, plain = "\x1b[1m", "\x1b[2m", "\x1b[0m"
	}
	for _, section := range sections {
		fmt.Fprintf(w, "%s%s%s\n\n", bold, strings.ToUpper(section.Name), plain)
		for _, entry := range section.Entries {
			fmt.Fprintf(w, "  %s%s%s: %s\n", bold, entry.Name, plain, entry.Doc)
			fmt.Fprintf(w, "      %s%s%s\n", faint, strings.ReplaceAll(entry.Example, "\n", "\n      "), plain)
			for _, param := range entry.Params {
				fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("      - %s (%s): %s", param.Name, param.Type, param.Doc), ": "))
			}
		}
		fmt.Fprintln(w)
	}
}
