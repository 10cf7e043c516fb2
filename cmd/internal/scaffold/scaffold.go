// Package scaffold writes a new plugin: one function, a suite that uses it, and a copy of the kit.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/jostle/jostle/sdk"
)

//go:embed templates
var templates embed.FS

// kitDir holds the copy of the kit, which lets a plugin build offline and always the same.
const kitDir = "jostle-kit"

// Kinds lists what a new plugin can offer.
func Kinds() []string { return []string{"perturbation", "check", "model"} }

// Languages lists the languages that have a kit.
func Languages() []string { return []string{"go", "rust", "ts", "js"} }

// Name makes what a suite can call a plugin from the name of its folder or file.
func Name(location string) string {
	if absolute, err := filepath.Abs(location); err == nil {
		location = absolute
	}
	name := strings.Trim(strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.TrimSuffix(strings.ToLower(filepath.Base(location)), ".wasm")), "_")
	if name == "" || name[0] <= '9' {
		return strings.TrimSuffix("plugin_"+name, "_")
	}
	return name
}

// Write fills dir, which must be new or empty, and returns the file for the author to edit.
func Write(dir, kind, language string) (main string, err error) {
	if !slices.Contains(Kinds(), kind) {
		return "", fmt.Errorf("--kind is %q; choose from %s", kind, strings.Join(Kinds(), ", "))
	}
	if !slices.Contains(Languages(), language) {
		return "", fmt.Errorf("--lang is %q; choose from %s, or write a program in any language and name it as a plugin's `command`", language, strings.Join(Languages(), ", "))
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" }) {
		return "", fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	files, err := kit(language)
	if err != nil {
		return "", err
	}
	sources := map[string]string{"jostle.toml": "jostle.toml", "data.csv": "data.csv", ".gitignore": "gitignore"}
	switch language {
	case "go":
		main = "main.go"
		sources[main], sources["go.mod"], sources[kitDir+"/go.mod"] = kind+".go", "go.mod", "kit.mod"
	case "rust":
		main = "src/lib.rs"
		sources[main], sources["Cargo.toml"] = kind+".rs", "Cargo.toml"
	default:
		main = "main." + language
		sources[main], sources["package.json"], sources["tsconfig.json"] = kind+".ts", "package.json", "tsconfig.json"
	}
	values := map[string]any{"Name": Name(dir), "Kind": kind, "Kit": kitDir, "Typed": language == "ts"}
	for name, source := range sources {
		if files[name], err = render(source, values); err != nil {
			return "", err
		}
	}
	for name, content := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644)); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, filepath.FromSlash(main)), nil
}

func render(name string, values map[string]any) ([]byte, error) {
	// The usual delimiters are common in Go source.
	parsed, err := template.New(name+".tmpl").Delims("<%", "%>").ParseFS(templates, "templates/"+name+".tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, values)
	return out.Bytes(), err
}

func kit(language string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(sdk.Source(), ".", func(name string, entry fs.DirEntry, err error) error {
		target, wanted := placeInKit(name, language)
		if err != nil || entry.IsDir() || !wanted {
			return err
		}
		files[path.Join(kitDir, target)], err = fs.ReadFile(sdk.Source(), name)
		return err
	})
}

// placeInKit says where a file of package sdk's folder goes in the kit of a language, if it does.
func placeInKit(name, language string) (target string, wanted bool) {
	switch language {
	case "go":
		return "sdk/" + name, path.Ext(name) == ".go" && name != "source.go" && !strings.HasSuffix(name, "_test.go")
	case "rust":
		return strings.CutPrefix(name, "rust/")
	default:
		return strings.CutPrefix(name, "ts/")
	}
}
