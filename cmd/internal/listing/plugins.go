package listing

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk/abi"
)

// PluginsName is the name of the section of a suite's plugins.
const PluginsName = "plugins"

// Plugins lists each plugin of a suite, and then its items. Unless runsCode is set, it only names
// those that would be built or started outside the sandbox.
func Plugins(ctx context.Context, path string, host plugins.Host, runsCode bool) (Section, error) {
	section := Section{Name: PluginsName, Entries: []Entry{}}
	specs, err := pluginsOf(ctx, path)
	if err != nil {
		return section, err
	}
	for _, spec := range specs {
		if unsandboxed := spec.Source != "" || spec.Command != nil; unsandboxed && !runsCode {
			section.Entries = append(section.Entries, Entry{Name: spec.Name, Doc: "It must be built or started to show what it offers.", Example: "jostle list plugins"})
			continue
		}
		description, err := host.Inspect(ctx, plugins.Spec(spec))
		if err != nil {
			return section, err
		}
		section.Entries = append(section.Entries, pluginEntries(spec.Name, description)...)
	}
	return section, nil
}

func pluginsOf(ctx context.Context, path string) ([]suite.Plugin, error) {
	source, err := job.ReadSource(path)
	if err != nil {
		return nil, err
	}
	document, err := suite.Parse(source.Name, source.Text)
	if err == nil {
		document, err = document.Include(job.Includes(job.Registry(source.Name).Fetcher(ctx)))
	}
	if err != nil {
		return nil, err
	}
	return document.Plugins()
}

func pluginEntries(plugin string, d *plugins.Description) []Entry {
	version := "no version"
	if d.Version != "" {
		version = "version " + d.Version
	}
	entries := []Entry{{Name: plugin, Doc: fmt.Sprintf("A plugin, %s, sha256:%s.", version, d.SHA256), Example: "[plugins." + plugin + "]", Params: params(d.Config)}}
	add := func(items []abi.Item, kind string, example func(name string, item abi.Item) string) {
		for _, item := range items {
			name := plugin + "." + item.Name
			entries = append(entries, Entry{name, cmp.Or(item.Doc, kind), example(name, item), params(item.Params)})
		}
	}
	add(d.Perturbations, "A perturbation.", func(name string, _ abi.Item) string { return fmt.Sprintf("perturb = %q", name) })
	add(d.Checks, "A check.", func(name string, item abi.Item) string {
		args := make([]string, len(item.Args))
		for i, kind := range item.Args {
			args[i] = string(kind)
		}
		return fmt.Sprintf("%s(%s) %s", name, strings.Join(args, ", "), item.Result)
	})
	add(d.Models, "A model.", func(name string, _ abi.Item) string { return fmt.Sprintf("type = \"plugin\"\nname = %q", name) })
	return entries
}
