package importer

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/importer/internal/draft"
	"github.com/jostle/jostle/rules/importer/internal/recheck"
	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/rules/suite"
)

//go:embed templates/*.toml
var bundled embed.FS

// ErrNoTemplate is wrapped in the error for a name that is neither a file nor a template.
var ErrNoTemplate = errors.New("no such model template")

// ModelTemplate returns the text of a suite whose [model] is that of a template, and the name to parse
// it under, which places its relative paths. A template is a file, or the name of one in
// configs/custom_model, or of a bundled one. It is a suite or a reliability-checklist config.
func ModelTemplate(nameOrPath string) (file string, toml []byte, err error) {
	file, src, err := findTemplate(nameOrPath)
	if err != nil {
		return "", nil, err
	}
	root, err := read(file, src)
	switch {
	case err != nil:
		return "", nil, err
	case isYAML(file) || recheck.Detect(root):
	case lacksModel(file, src):
		return "", nil, fmt.Errorf("%s has no [model] table; put the model's keys under one", file)
	default:
		return file, src, nil
	}
	var d draft.Draft
	recheck.Model(&d, file, root)
	return Name(file), d.Bytes(), mistakes(file, d.Mistakes...)
}

// lacksModel leaves a file that cannot be read to the suite's parser.
func lacksModel(file string, src []byte) bool {
	root, err := source.Parse(source.Origin{File: file}, src)
	return err == nil && root.Fields["model"] == nil
}

// TemplateSuite is like ModelTemplate, but returns a whole suite that reports on the model.
func TemplateSuite(name string) (file string, toml []byte, err error) {
	file, model, err := ModelTemplate(name)
	if err != nil {
		return "", nil, err
	}
	var d draft.Draft
	recheck.Suite(&d, func() { d.Raw([]byte("\n" + strings.TrimSpace(string(model)) + "\n")) })
	return file, d.Bytes(), nil
}

// Templates lists the names of the bundled templates and of those in configs/custom_model.
func Templates() []string {
	own, _ := os.ReadDir(recheck.Folder) // most projects have none
	entries, _ := bundled.ReadDir("templates")
	var names []string
	for _, entry := range append(entries, own...) {
		if extension := path.Ext(entry.Name()); isYAML(entry.Name()) || extension == ".toml" {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func findTemplate(name string) (file string, src []byte, err error) {
	inProject := filepath.Join(recheck.Folder, name)
	for _, file := range []string{name, inProject, inProject + ".yaml", inProject + ".yml", inProject + ".toml"} {
		if info, err := os.Stat(file); err == nil && !info.IsDir() || errors.Is(err, fs.ErrPermission) {
			src, err := suite.ReadFile(file, maxBytes, "check that it is not the data")
			return file, src, err
		}
	}
	if src, err := bundled.ReadFile("templates/" + name + ".toml"); err == nil {
		return name + ".toml", src, nil
	}
	return "", nil, fmt.Errorf("%w: %q is not a file, nor in %s, nor bundled%s", ErrNoTemplate, name, recheck.Folder, near.Hint(name, Templates()))
}
