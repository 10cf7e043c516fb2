package plugins

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// startProgram starts the spec's command, and reads what it says of itself.
func (p *Plugin) startProgram(ctx context.Context) (err error) {
	spec := &p.spec
	switch {
	case p.host.Start == nil:
		return errors.New("this program does not start a plugin's `command`; set Start in its plugins.Host to command.StartPlugin")
	case spec.Path+spec.URL+spec.Source+spec.SHA256+spec.ConfigFile != "":
		return errors.New("`command` goes with none of `path`, `url`, `source`, `sha256` and `config_file`")
	}
	if p.Description.SHA256, err = p.host.commandDigest(spec); err != nil {
		return err
	}
	log := p.logger()
	p.program = newRunner(func() (Process, error) {
		stderr := &lineWriter{log: log}
		process, err := p.host.Start(Program{Args: spec.Command, Dir: spec.Dir, Timeout: cmp.Or(spec.Timeout, defaultProgramTimeout), Stderr: stderr})
		if err != nil {
			return nil, err
		}
		return flushing{process, stderr}, nil
	})
	responses, err := p.program.ask(ctx, []map[string]any{{"describe": true}})
	if err != nil {
		return err
	}
	if err := responses[0].err; err != nil {
		return fmt.Errorf("asked to describe itself: %w", err)
	}
	p.Description.Manifest, err = programManifest(responses[0].fields["output"], p.host.Strict)
	return err
}

// flushing passes on a last line that has no line break.
type flushing struct {
	Process
	stderr *lineWriter
}

func (f flushing) Close() {
	f.Process.Close()
	f.stderr.flush()
}

// commandDigest covers a command's words and the files that they name. What those files load is out of sight.
func (h Host) commandDigest(spec *Spec) (string, error) {
	var parts []byte
	for _, word := range spec.Command {
		parts = fmt.Appendf(parts, "%q\n", word)
		path := word
		if !filepath.IsAbs(path) {
			path = filepath.Join(spec.Dir, word)
		}
		switch info, err := os.Stat(path); {
		case err != nil || !info.Mode().IsRegular():
		case info.Size() > maxFileBytes:
			parts = fmt.Appendln(parts, info.Size())
		default:
			content, err := h.read(spec, path)
			if err != nil {
				return "", err
			}
			parts = fmt.Appendln(parts, digest(content))
		}
	}
	return digest(parts), nil
}

// anyExport stands for a program, which has no exports to check.
type anyExport struct{}

func (anyExport) Exports(sandbox.Export) bool { return true }

func programManifest(output any, strict bool) (m abi.Manifest, err error) {
	if table, _ := output.(map[string]any); table["perturbations"] == nil && table["checks"] == nil {
		return m, errors.New(`its program must answer {"describe": true} with an output that lists its "perturbations" or "checks"`)
	}
	text, err := json.Marshal(output)
	if err != nil {
		return m, err
	}
	// A run ignores unknown keys, which a later release may know.
	decoder := json.NewDecoder(bytes.NewReader(text))
	if strict {
		decoder.DisallowUnknownFields()
	}
	if err := decoder.Decode(&m); err != nil {
		return m, fmt.Errorf("its description is not a manifest: %s", sandbox.Printable(err.Error()))
	}
	switch {
	case len(m.Models) > 0:
		return m, errors.New(`a program cannot offer models here; use type = "command" under [model]`)
	case len(m.Perturbations)+len(m.Checks) == 0:
		return m, errors.New("its program offers nothing")
	}
	declared := slices.Clone(m.Config)
	for _, item := range m.Perturbations {
		if declared = append(declared, item.Params...); item.Audio {
			return m, fmt.Errorf("its perturbation %.64q: a program can perturb only text", item.Name)
		}
	}
	if i := slices.IndexFunc(declared, func(param sdk.Param) bool { return param.Kind == sdk.File }); i >= 0 {
		return m, fmt.Errorf("parameter %.64q: a program reads its own files, so give it the kind string", declared[i].Name)
	}
	return readManifest(string(text), anyExport{})
}

// withNulls has every declared name, so that a key which a program misses is one that it misspelt.
func withNulls(declared []sdk.Param, params sdk.Params) map[string]any {
	all := make(map[string]any, len(declared))
	for _, param := range declared {
		all[param.Name] = params[param.Name]
	}
	return all
}
