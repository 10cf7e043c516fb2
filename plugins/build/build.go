// Package build compiles a plugin's source with the user's Go or Rust toolchain. A build is not
// sandboxed: build only source that you trust.
package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const rustTarget = "wasm32-unknown-unknown"

// Module builds the Go package or Rust crate in dir. It suits Host.Build. With a cacheDir, building
// a folder that has not changed is quick.
func Module(ctx context.Context, dir, cacheDir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("a plugin's source must be a folder: %w", err)
	}
	for _, entry := range entries {
		switch {
		case entry.Name() == "Cargo.toml":
			return rustCrate(ctx, dir)
		case strings.HasSuffix(entry.Name(), ".go"):
			return goPackage(ctx, dir, cacheDir)
		}
	}
	return nil, fmt.Errorf("%s has neither Go files nor a Cargo.toml, and no main.ts or main.js that this host can build; start a plugin with `jostle plugin new`", dir)
}

func goPackage(ctx context.Context, dir, cacheDir string) ([]byte, error) {
	if cacheDir != "" && os.MkdirAll(cacheDir, 0o700) != nil {
		cacheDir = ""
	}
	scratch, err := os.MkdirTemp(cacheDir, "jostle-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	out, err := filepath.Abs(filepath.Join(scratch, "plugin.wasm"))
	if err != nil {
		return nil, err
	}
	// Go skips linking when the output is up to date. Moving the last one in and back out keeps
	// two runs from writing one file.
	if absolute, err := filepath.Abs(dir); err == nil && cacheDir != "" {
		sum := sha256.Sum256([]byte(absolute))
		last := filepath.Join(cacheDir, hex.EncodeToString(sum[:16])+".wasm")
		_ = os.Rename(last, out)
		defer func() { _ = os.Rename(out, last) }()
	}
	command := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-w", "-o", out, ".")
	command.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if _, err := run(command, dir); err != nil {
		return nil, withCure(err)
	}
	return os.ReadFile(out)
}

func withCure(err error) error {
	if !strings.Contains(err.Error(), "function too big") {
		return err
	}
	return fmt.Errorf("%w\nGo cannot compile so long a function for WebAssembly; split the literal or switch in parts (a map literal of slices holds about 10,000 entries), or read the table from an embedded file", err)
}

func rustCrate(ctx context.Context, dir string) ([]byte, error) {
	messages, err := run(exec.CommandContext(ctx, "cargo", "build", "--quiet", "--release", "--target", rustTarget, "--message-format=json-render-diagnostics"), dir)
	if err != nil {
		return nil, err
	}
	var module string
	for line := range bytes.Lines(messages) {
		var artifact struct{ Filenames []string }
		if json.Unmarshal(line, &artifact) != nil {
			continue
		}
		for _, name := range artifact.Filenames {
			if filepath.Ext(name) == ".wasm" {
				module = name
			}
		}
	}
	if module == "" {
		return nil, fmt.Errorf(`%s built no .wasm file; its Cargo.toml needs crate-type = ["cdylib"] under [lib]`, dir)
	}
	return os.ReadFile(module)
}

func run(command *exec.Cmd, dir string) (stdout []byte, err error) {
	if command.Err != nil {
		return nil, fmt.Errorf("building %s needs %s on PATH; install it, or load a built module by `path`", dir, command.Args[0])
	}
	var stderr bytes.Buffer
	command.Dir, command.Stderr = dir, &stderr
	if stdout, err = command.Output(); err != nil {
		return nil, fmt.Errorf("building %s: %w\n%s", dir, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}
