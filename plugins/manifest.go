package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

const maxNameBytes, maxVersionRunes = 64, 64

func importNames(module *sandbox.Module) []string {
	names := []string{}
	for _, imported := range module.Imports {
		names = append(names, imported.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// exporter is the part of a module that a manifest is checked against.
type exporter interface{ Exports(sandbox.Export) bool }

// readManifest checks all that a guest says of itself, and makes its text safe to show.
func readManifest(text string, module exporter) (m abi.Manifest, err error) {
	// The first release ignored "version", so a module may have one that is not text.
	lenient := struct {
		*abi.Manifest
		Version any `json:"version"`
	}{Manifest: &m}
	if err := json.Unmarshal([]byte(text), &lenient); err != nil {
		return m, fmt.Errorf("what jostle_describe returned is not a manifest: %s", sandbox.Printable(err.Error()))
	}
	version, _ := lenient.Version.(string)
	m.Version = fmt.Sprintf("%.*s", maxVersionRunes, sandbox.Printable(version))
	if len(m.Perturbations)+len(m.Checks)+len(m.Models) == 0 {
		return m, errors.New("the module offers nothing; a Go plugin must call guest.Serve from init, not from main")
	}
	for _, group := range []struct {
		kind   string
		items  []abi.Item
		export sandbox.Export
	}{{"perturbation", m.Perturbations, sandbox.Perturb}, {"check", m.Checks, sandbox.Check}, {"model", m.Models, sandbox.Predict}} {
		seen := map[string]bool{}
		for i := range group.items {
			item := &group.items[i]
			if err := errors.Join(checkName(item.Name, seen), checkItem(item, group.export, module)); err != nil {
				return m, fmt.Errorf("its %s %.64q: %w", group.kind, item.Name, err)
			}
		}
	}
	if err := checkParams(m.Config); err != nil {
		return m, fmt.Errorf("its config: %w", err)
	}
	return m, nil
}

func checkName(name string, seen map[string]bool) error {
	const letters, digits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", "0123456789"
	if name == "" || len(name) > maxNameBytes || strings.Trim(name, letters+digits) != "" || strings.Contains(digits, name[:1]) {
		return fmt.Errorf("a name is a letter and up to %d more letters, digits or underscores", maxNameBytes-1)
	}
	if seen[name] {
		return errors.New("the name is used twice")
	}
	seen[name] = true
	return nil
}

func checkItem(item *abi.Item, export sandbox.Export, module exporter) (err error) {
	needed := []sandbox.Export{export}
	if item.HTTP && export == sandbox.Predict {
		needed = []sandbox.Export{sandbox.Request, sandbox.Answer}
	}
	for _, name := range needed {
		if !module.Exports(name) {
			return fmt.Errorf("the module does not export %s", name)
		}
	}
	item.Doc, item.Example = sandbox.Printable(item.Doc), withoutControls(item.Example)
	if item.DefaultProb < 0 || item.DefaultProb > 1 {
		return errors.New("default_prob must be from 0 to 1")
	}
	if export == sandbox.Check {
		for _, kind := range append([]sdk.Kind{item.Result}, item.Args...) {
			if !isKind(kind) || kind == sdk.File || kind == sdk.Names {
				return fmt.Errorf("%.20q is not a kind that a check can take or give; choose from bool, int, number, string, strings, table, any", kind)
			}
		}
	}
	if err := checkParams(item.Params); err != nil {
		return err
	}
	if len(item.ExampleParams) > 0 {
		if item.ExampleParams, err = abi.Params(item.Params, item.ExampleParams); err != nil {
			return fmt.Errorf("example_params: %s", sandbox.Printable(err.Error()))
		}
	}
	return nil
}

func checkParams(params []sdk.Param) error {
	seen := map[string]bool{}
	for i := range params {
		param := &params[i]
		err := checkName(param.Name, seen)
		if !isKind(param.Kind) {
			err = fmt.Errorf("%.20q is not a kind", param.Kind)
		} else if value, ok := abi.Conform(param.Kind, param.Default); ok {
			param.Default = value
		} else if param.Default != nil {
			err = fmt.Errorf("the default is not of kind %s", param.Kind)
		}
		if err != nil {
			return fmt.Errorf("parameter %.64q: %w", param.Name, err)
		}
		param.Doc = sandbox.Printable(param.Doc)
		for j, choice := range param.Choices {
			param.Choices[j] = sandbox.Printable(choice)
		}
	}
	return nil
}

func isKind(kind sdk.Kind) bool {
	return slices.Contains([]sdk.Kind{sdk.Any, sdk.Bool, sdk.Int, sdk.Number, sdk.String, sdk.Strings, sdk.Table, sdk.File, sdk.Names}, kind)
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}
