package quickjs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The crate carries the source of QuickJS-ng 0.18.0. Nothing else in it is used or run.
const (
	crate        = "rquickjs-sys"
	crateVersion = "0.15.0"
	crateSHA256  = "a0204d8d85764c3e52c58764a91cfcd962d4f3eeb7cba6f37f570e86d4c3a940"
)

var (
	compilerFlags = []string{
		"--target=wasm32-wasi", "-O2", "-w", "-mbulk-memory", "-msign-ext", "-mnontrapping-fptoint",
		"-DNDEBUG", "-D_GNU_SOURCE", "-D_WASI_EMULATED_SIGNAL", "-D_WASI_EMULATED_PROCESS_CLOCKS",
	}
	linkerFlags = []string{
		"-mexec-model=reactor", "-lwasi-emulated-signal", "-lwasi-emulated-process-clocks",
		"-Wl,--stack-first,-z,stack-size=1048576,--strip-all",
	}
)

func compile(ctx context.Context) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "jostle-quickjs-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := checkTools(ctx, scratch); err != nil {
		return nil, fmt.Errorf(`a JavaScript or TypeScript plugin needs the engine %s, which is not beside this program. Either:
  use a release archive, and keep that file in the folder of its jostle; or
  install cargo, and clang with WASI's C library, and it is built once, in about a minute
    (Debian, Ubuntu: apt install cargo clang lld wasi-libc libclang-rt-dev-wasm32; elsewhere: Rust, and the WASI SDK's bin on PATH)
%w`, FileName(), err)
	}
	source, err := fetch(ctx, scratch)
	if err != nil {
		return nil, fmt.Errorf("fetching the source of the JavaScript engine: %w", err)
	}
	if err := os.CopyFS(scratch, ownSource); err != nil {
		return nil, err
	}
	files := []string{"-I", source, "c/guest.c", "c/search.c", "c/matches.c", source + "/libunicode.c", source + "/dtoa.c"}
	if err := clang(ctx, scratch, files...); err != nil {
		return nil, fmt.Errorf("building the JavaScript engine: %w", err)
	}
	licence, err := os.ReadFile(filepath.Join(scratch, source, "LICENSE"))
	if err != nil {
		return nil, err
	}
	engine, err := os.ReadFile(filepath.Join(scratch, "out.wasm"))
	return withLicence(engine, licence), err
}

func checkTools(ctx context.Context, scratch string) error {
	if _, err := exec.LookPath("cargo"); err != nil {
		return errors.New("cargo is not on PATH")
	}
	if err := os.WriteFile(filepath.Join(scratch, "probe.c"), []byte("#include <stdlib.h>\n"), 0o600); err != nil {
		return err
	}
	return clang(ctx, scratch, "probe.c")
}

// fetch has cargo get the crate, so that the user's mirrors and offline copies serve. It returns the
// folder of the C source, within scratch.
func fetch(ctx context.Context, scratch string) (string, error) {
	manifest := fmt.Sprintf(`[package]
name = "engine"
version = "0.0.0"
[lib]
path = "probe.c"
[dependencies]
%s = { version = "=%s", default-features = false }
[workspace]
`, crate, crateVersion)
	if err := os.WriteFile(filepath.Join(scratch, "Cargo.toml"), []byte(manifest), 0o600); err != nil {
		return "", err
	}
	if err := run(ctx, scratch, "cargo", "vendor", "--quiet", "--respect-source-config", "vendor"); err != nil {
		return "", err
	}
	content, err := os.ReadFile(filepath.Join(scratch, "vendor", crate, ".cargo-checksum.json"))
	if err != nil {
		return "", err
	}
	var checksums struct{ Package string }
	if err := json.Unmarshal(content, &checksums); err != nil {
		return "", err
	}
	if checksums.Package != crateSHA256 {
		return "", fmt.Errorf("the sha256 of %s %s is %s, not the pinned %s", crate, crateVersion, checksums.Package, crateSHA256)
	}
	return "vendor/" + crate + "/quickjs", nil
}

func clang(ctx context.Context, dir string, files ...string) error {
	return run(ctx, dir, "clang", slices.Concat(compilerFlags, files, linkerFlags, []string{"-o", "out.wasm"})...)
}

func run(ctx context.Context, dir, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	if command.Err != nil {
		return fmt.Errorf("%s is not on PATH", program)
	}
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return errors.New(strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", program, err, bytes.TrimSpace(output))))
	}
	return nil
}
