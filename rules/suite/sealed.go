package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/sdk"
)

// The keys that a sealed pack may use. A new key of the language is refused until it is listed here,
// which is right only if it starts nothing, names no model or host, and reads files by readNamed alone.
const (
	sealedIncludeKeys = "path url sha256 key prefix"
	sealedPluginKeys  = "path url sha256 key timeout memory config config_file"
	sealedStepKeys    = "name params"
	sealedTestKeys    = "name description skip needs where perturb params turns repeat operator value column assert compare message action by examples " +
		"prob count max_edits search protect inputs min_pass_rate threshold min_cases max_error_rate severity redact"
)

const leavesPack = "a pack from elsewhere reads only its own files"

// sealedPack is a pack from elsewhere. Its files are in memory, and it reaches no others.
type sealedPack struct {
	name string
	*sdk.Artifact
}

func (p *sealedPack) nameOf(file string) string {
	if file == "" {
		return p.name
	}
	return p.name + "/" + file
}

// readAt returns a file whose path is written at a node, and its name for messages.
func (in *included) readAt(at *source.Node, written string) (name string, content []byte, err error) {
	if from := in.files[at.File]; from.sealed != nil {
		return from.readBeside(written)
	}
	name = filepath.Clean(at.Path(written))
	if in.readFile == nil {
		return name, nil, fmt.Errorf("cannot read %s: this program lets a suite read no files", name)
	}
	if content, err = in.readFile(name); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file %s; paths are relative to the file that names them", name)
	}
	return name, content, err
}

func (f packFile) readBeside(written string) (name string, content []byte, err error) {
	inner := path.Join(path.Dir(f.path), written)
	if path.IsAbs(written) || strings.ContainsAny(written, `\:`) || !fs.ValidPath(inner) {
		return "", nil, fmt.Errorf("%q leaves the pack: %s", written, leavesPack)
	}
	content, found := f.sealed.Files[inner]
	if !found {
		return "", nil, fmt.Errorf("the pack has no file %s: %s, so share the whole folder", inner, leavesPack)
	}
	return f.sealed.nameOf(inner), content, nil
}

// checkSealed refuses what a pack from elsewhere may not say, even if the suite overrides it.
func (in *includer) checkSealed(file fields) {
	for _, test := range get[[]*source.Node](file, "test") {
		in.allowOnly(test, sealedTestKeys)
		in.refuseModel(test)
		if steps := test.Fields["perturb"]; steps != nil {
			for _, step := range steps.AsList() {
				in.allowOnly(step, sealedStepKeys)
				in.refuseModel(step)
			}
		}
	}
	if plugins := file.table("plugins"); plugins != nil {
		for _, name := range plugins.Keys {
			in.allowOnly(plugins.Fields[name], sealedPluginKeys)
		}
	}
}

func (in *includer) allowOnly(table *source.Node, allowed string) {
	names := strings.Fields(allowed)
	for _, name := range table.Keys {
		if slices.Contains(names, name) {
			continue
		}
		hint := "it may use " + strings.Join(names, ", ")
		if nearest := Nearest(name, names); nearest != "" {
			hint = fmt.Sprintf("did you mean %q?", nearest)
		} else if name == "source" {
			hint = "put the module in the pack with `jostle plugin build -o`, and name it by path"
		}
		in.mistake(table.Fields[name], "a pack from elsewhere cannot use %q; %s", name, hint)
	}
}

// refuseModel leaves it to the suite to say which of its helper models a perturbation asks.
func (in *includer) refuseModel(owner *source.Node) {
	for _, name := range owner.KeysAt("params") {
		if name == "model" || strings.HasSuffix(name, "_model") {
			in.mistake(owner.Fields["params"].Fields[name], "a pack from elsewhere cannot name a model; put this test in the suite")
		}
	}
}

// refuseShadows keeps a pack's plugin from standing in for a built-in that the suite's own tests call.
func (in *includer) refuseShadows(all *contents, perturbations []sdk.Perturbation) {
	taken := append(expression.BuiltinNames(), "judge", "grounded", "similar")
	for _, f := range Functions() {
		taken = append(taken, f.Name)
	}
	for _, p := range perturbations {
		taken = append(taken, p.Name)
	}
	for _, name := range all.plugins.Keys {
		if at := all.plugins.Fields[name]; in.sealedAt(at) != nil && slices.Contains(taken, name) {
			in.mistake(at, "this plugin would replace the built-in %s in every test; to allow that, write [plugins.%[1]s] in the suite", name)
		}
	}
}

// refuseEscapes finds the paths in expressions and parameters that leave a pack. Compile would
// refuse them too, but only once the plugins have been started.
func (in *includer) refuseEscapes(whole *Document, perturbations []sdk.Perturbation) {
	_, err := whole.Compile(Catalogue{Partial: true, Perturbations: perturbations})
	mistakes, _ := errors.AsType[Mistakes](err)
	for _, m := range mistakes {
		if strings.Contains(m.Message, leavesPack) {
			in.mistakes = append(in.mistakes, m)
		}
	}
}
