// Package parcel makes what `jostle push` sends, and checks it as those who fetch it will.
package parcel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

const (
	packName = "pack.toml"
	maxBytes = 128 << 20
)

// Parcel is a module, or the archive of a pack.
type Parcel struct {
	Content []byte
	// Summary says what it holds.
	Summary string
}

// Make reads a file or a folder that is to be pushed to the address.
func Make(ctx context.Context, path, address string) (Parcel, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Parcel{}, err
	}
	if info.IsDir() {
		return fromFolder(ctx, path, address)
	}
	content, err := suite.ReadFile(path, maxBytes, "no pack or plugin is that large")
	if err != nil {
		return Parcel{}, err
	}
	if bytes.HasPrefix(content, []byte("\x00asm")) || filepath.Ext(path) == ".wasm" {
		return module(ctx, path, content)
	}
	parcel, err := pack(ctx, map[string][]byte{packName: content}, address, strings.NewReplacer(address+"/"+packName, path))
	if err != nil && filepath.Ext(path) != ".toml" {
		err = fmt.Errorf("%s is neither a built plugin nor a plugin's folder, so it was taken for a pack: %w", path, err)
	}
	return parcel, err
}

func fromFolder(ctx context.Context, dir, address string) (Parcel, error) {
	if _, err := os.Lstat(filepath.Join(dir, packName)); err == nil {
		files, err := readFolder(dir)
		if err != nil {
			return Parcel{}, err
		}
		return pack(ctx, files, address, strings.NewReplacer(address+"/", filepath.Clean(dir)+string(filepath.Separator)))
	}
	var content []byte
	host := job.PluginHost()
	build := host.Build
	host.Build = func(ctx context.Context, dir, cacheDir string) (_ []byte, err error) {
		content, err = build(ctx, dir, cacheDir)
		return content, err
	}
	if _, err := host.Inspect(ctx, plugins.Spec{Name: filepath.Base(dir), Source: dir}); err != nil {
		return Parcel{}, fmt.Errorf("%s has no %s, so it was taken for the source of a plugin: %w", dir, packName, err)
	}
	return Parcel{content, "a plugin"}, nil
}

func module(ctx context.Context, path string, content []byte) (Parcel, error) {
	_, err := job.PluginHost().Inspect(ctx, plugins.Spec{Name: filepath.Base(path), Path: path, Files: map[string][]byte{path: content}})
	return Parcel{content, "a plugin"}, err
}

// readFolder leaves out hidden files and the lock. It follows a link only to a file in the folder.
func readFolder(dir string) (map[string][]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files, total := map[string][]byte{}, int64(0)
	return files, fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		leftOut := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "jostle.lock" || entry.Name() == "node_modules"
		if leftOut && entry.IsDir() {
			return fs.SkipDir
		}
		if leftOut || entry.IsDir() {
			return nil
		}
		info, err := root.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s leaves the pack, or is not a plain file; put a copy in its place", filepath.Join(dir, name))
		}
		if total += info.Size(); total > maxBytes {
			return fmt.Errorf("%s is larger than the limit of %d MiB", dir, maxBytes>>20)
		}
		if files[name], err = root.ReadFile(name); holdsPrivateKey(files[name]) {
			return fmt.Errorf("%s is a private key; move it out of the pack", filepath.Join(dir, name))
		}
		return err
	})
}

func holdsPrivateKey(content []byte) bool {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.HasPrefix(first, []byte("-----BEGIN ")) && bytes.Contains(first, []byte("PRIVATE KEY"))
}

// pack archives the files. In its messages, onDisk turns the names that they will have into those that they have.
func pack(ctx context.Context, files map[string][]byte, address string, onDisk *strings.Replacer) (Parcel, error) {
	archive, err := registry.Archive(files)
	if err != nil {
		return Parcel{}, err
	}
	// With no lock file, the tags that the pack names are looked up and noted nowhere.
	_, err = registry.Client{CacheDir: job.CacheDir()}.Lock(ctx, "", true, func(fetch registry.Fetch) error {
		return try(ctx, address, func(r sdk.Reference) (*sdk.Artifact, error) {
			if r.URL == address && !r.Plugin {
				r = sdk.Reference{Content: archive}
			}
			return fetch(r)
		})
	})
	if err != nil {
		return Parcel{}, errors.New(onDisk.Replace(err.Error()))
	}
	return Parcel{archive, "a pack of " + strings.Join(slices.Sorted(maps.Keys(files)), ", ")}, nil
}

// try includes the pack in an empty suite. What depends on a suite's task or model goes unchecked.
func try(ctx context.Context, address string, fetch registry.Fetch) error {
	catalogue := job.Includes(fetch)
	catalogue.Partial = true
	document, err := suite.NewDocument("jostle push", map[string]any{"include": address}).Include(catalogue)
	if err != nil {
		return err
	}
	declared, err := document.Plugins()
	if err != nil {
		return err
	}
	for _, spec := range declared {
		plugin, err := job.PluginHost().Load(ctx, plugins.Spec(spec))
		if err != nil {
			return err
		}
		defer plugin.Close()
		catalogue.Perturbations = slices.Concat(plugin.Offer.Perturbations, catalogue.Perturbations)
		catalogue.Checks = append(catalogue.Checks, plugin.Offer.Checks...)
	}
	compiled, err := document.Compile(catalogue)
	if err != nil {
		return err
	}
	return compiled.CheckExamples(ctx)
}
