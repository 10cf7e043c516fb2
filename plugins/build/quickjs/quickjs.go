// Package quickjs provides the engine of JavaScript plugins: QuickJS-ng as a module of ABI 1 that lacks
// only its script. A release has the engine beside the program. Elsewhere it is built once, from source.
package quickjs

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/jostle/jostle/plugins/internal/whole"
)

//go:embed c
var ownSource embed.FS

// building keeps the plugins of one suite from each building the engine.
var building sync.Mutex

// FileName names the engine's file after all that goes into it, so that no other version's is used.
func FileName() string {
	hash := sha256.New()
	fmt.Fprintln(hash, crateSHA256, compilerFlags, linkerFlags)
	names, _ := fs.Glob(ownSource, "c/*")
	for _, name := range names {
		content, _ := ownSource.ReadFile(name)
		hash.Write(content)
	}
	return fmt.Sprintf("jostle-quickjs-%x.wasm", hash.Sum(nil)[:6])
}

// Engine looks beside the running program, and then in $JOSTLE_QUICKJS_DIR or else cacheDir. If the
// engine is in neither, it is built with cargo and clang, which takes about a minute, and kept there.
func Engine(ctx context.Context, cacheDir string) ([]byte, error) {
	name := FileName()
	if engine, err := besideProgram(name); err == nil {
		return engine, nil
	}
	if chosen := os.Getenv("JOSTLE_QUICKJS_DIR"); chosen != "" {
		cacheDir = chosen
	}
	if cacheDir == "" {
		return compile(ctx)
	}
	building.Lock()
	defer building.Unlock()
	kept := filepath.Join(cacheDir, name)
	if engine, err := os.ReadFile(kept); err == nil {
		return engine, nil
	}
	// Finding this out after the build would waste it.
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return nil, fmt.Errorf("the JavaScript engine needs a folder to be kept in; set JOSTLE_QUICKJS_DIR: %w", err)
	}
	engine, err := compile(ctx)
	if err != nil {
		return nil, err
	}
	return engine, whole.Write(kept, engine)
}

func besideProgram(name string) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if program, err = filepath.EvalSymlinks(program); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(filepath.Dir(program), name))
}
