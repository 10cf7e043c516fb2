package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

func newPluginInspectCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [FILE|DIR|oci://ADDRESS]",
		Short: "Show what a plugin offers and asks for, and the lines that load it",
		Args:  cobra.MaximumNArgs(1),
	}
	format := cmd.Flags().String("format", "text", "print as `FORMAT`: text, json, or toml for only the lines of the suite")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{"text", "json", "toml"}, *format) {
			return job.Invalid(fmt.Errorf("--format is %q; choose from text, json, toml", *format))
		}
		spec, err := pluginSpec(cmd.Context(), args)
		if err != nil {
			return job.Invalid(err)
		}
		description, err := job.PluginHost().Inspect(cmd.Context(), spec)
		if err != nil {
			return job.Invalid(err)
		}
		if *format == "json" {
			encoder := json.NewEncoder(a.stdout)
			encoder.SetIndent("", "  ")
			return encoder.Encode(description)
		}
		var out strings.Builder
		if *format == "text" {
			describePlugin(&out, spec.Name, description)
			out.WriteString("\nTo use it, add to the suite:\n\n")
		}
		pluginTable(&out, spec, description)
		_, err = io.WriteString(a.stdout, printable(out.String()))
		return err
	}
	return cmd
}

func describePlugin(out io.Writer, name string, d *plugins.Description) {
	fmt.Fprintf(out, "%s: ABI %d, %s, sha256 %s\n\nOffers\n", strings.TrimSpace(name+" "+d.Version), abi.Version, kilobytes(d.Bytes), d.SHA256)
	list := func(items []abi.Item, heading func(name string, item abi.Item) string) {
		for _, item := range items {
			also := map[bool]string{true: "; also known as " + name}[len(items) == 1]
			fmt.Fprintf(out, "  %s%s\n", heading(name+"."+item.Name, item), also)
			if item.Doc != "" {
				fmt.Fprintf(out, "      %s\n", item.Doc)
			}
			describeParams(out, item.Params)
		}
	}
	list(d.Perturbations, func(name string, item abi.Item) string {
		return "perturbation " + name + map[bool]string{true: ", of audio"}[item.Audio] + map[bool]string{true: ", which changes meaning"}[item.ChangesMeaning]
	})
	list(d.Checks, func(name string, item abi.Item) string {
		args := make([]string, len(item.Args))
		for i, kind := range item.Args {
			args[i] = string(kind)
		}
		return fmt.Sprintf("check %s(%s) %s", name, strings.Join(args, ", "), item.Result)
	})
	list(d.Models, func(name string, item abi.Item) string {
		return "model " + name + map[bool]string{true: ", over HTTP", false: ", inside the sandbox"}[item.HTTP]
	})

	fmt.Fprint(out, "\nAsks for\n")
	hosts, secrets := wishes(d)
	if len(d.Config) > 0 {
		fmt.Fprint(out, "  config\n")
		describeParams(out, d.Config)
	}
	if slices.ContainsFunc(d.Models, func(model abi.Item) bool { return model.HTTP }) {
		fmt.Fprintf(out, "  requests to %s, which would be sent your inputs\n", cmp.Or(strings.Join(hosts, ", "), "a host that it does not name"))
	} else {
		fmt.Fprint(out, "  no access to anything outside the sandbox\n")
	}
	for _, secret := range secrets {
		fmt.Fprintf(out, "  the header %s, which the plugin itself never sees\n", secret)
	}
}

func describeParams(out io.Writer, params []sdk.Param) {
	for _, p := range params {
		facts := string(p.Kind)
		if len(p.Choices) > 0 {
			facts = strings.Join(p.Choices, "|")
		}
		if p.Required {
			facts += ", required"
		} else if value, err := json.Marshal(p.Default); p.Default != nil && err == nil {
			facts += ", default " + string(value)
		}
		fmt.Fprintf(out, "      %s\n", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", p.Name, facts, p.Doc), ": "))
	}
}

// wishes returns the hosts, and the secrets as KEY = VALUE, each quoted so that it stays one TOML string.
func wishes(d *plugins.Description) (hosts, secrets []string) {
	headers := map[string]string{}
	for _, model := range d.Models {
		if !model.HTTP {
			continue
		}
		for _, host := range model.Hosts {
			hosts = append(hosts, tomlString(host))
		}
		maps.Copy(headers, model.Secrets)
	}
	for _, header := range slices.Sorted(maps.Keys(headers)) {
		secrets = append(secrets, tomlString(header)+" = "+tomlString(headers[header]))
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), secrets
}

func tomlString(text string) string {
	quoted, _ := json.Marshal(printable(text))
	return string(quoted)
}

func pluginTable(out io.Writer, spec plugins.Spec, d *plugins.Description) {
	fmt.Fprintf(out, "[plugins.%s]\n", spec.Name)
	switch {
	case spec.Source != "":
		fmt.Fprintf(out, "source = %s\n", tomlString(filepath.ToSlash(spec.Source)))
	case inRegistry(spec.Path):
		fmt.Fprintf(out, "url = %s\nsha256 = %q\n", tomlString(spec.Path), d.SHA256)
	default:
		fmt.Fprintf(out, "path = %s # or url = \"https://...\"\nsha256 = %q\n", tomlString(filepath.ToSlash(spec.Path)), d.SHA256)
	}
	for _, param := range d.Config {
		if param.Required {
			fmt.Fprintf(out, "# config.%s = (a required %s)\n", param.Name, param.Kind)
		}
	}
	hosts, secrets := wishes(d)
	if len(hosts) > 0 {
		fmt.Fprintf(out, "allow_hosts = [%s] # grant only hosts that you trust\n", strings.Join(hosts, ", "))
	}
	if len(secrets) > 0 {
		fmt.Fprintf(out, "secrets = { %s }\n", strings.Join(secrets, ", "))
	}
}
