// Package script builds plugins written in TypeScript or JavaScript, with esbuild and QuickJS. None of
// the plugin's code runs during a build, though its imports may name any file.
package script

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jostle/jostle/plugins/build"
	"github.com/jostle/jostle/plugins/build/quickjs"
)

// Module builds the plugin whose main.ts or main.js is in dir, and hands any other folder to
// build.Module. It suits Host.Build. cacheDir keeps the engine, if that has to be built.
func Module(ctx context.Context, dir, cacheDir string) ([]byte, error) {
	main := mainFile(dir)
	if main == "" {
		return build.Module(ctx, dir, cacheDir)
	}
	script, err := bundle(dir, main)
	if err != nil {
		return nil, fmt.Errorf("building %s:\n%w", dir, err)
	}
	engine, err := quickjs.Engine(ctx, cacheDir)
	if err != nil {
		return nil, err
	}
	module, err := link(engine, script)
	if err != nil {
		return nil, fmt.Errorf("the JavaScript engine %s is damaged; delete or replace it: %w", quickjs.FileName(), err)
	}
	return module, nil
}

// mainFile returns "" for a Go package or a Rust crate, whatever scripts lie in it.
func mainFile(dir string) (main string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "Cargo.toml" || filepath.Ext(name) == ".go":
			return ""
		case name == "main.js" || name == "main.ts":
			main = name // the last in order, so a compiled main.js yields to its main.ts
		}
	}
	return main
}
