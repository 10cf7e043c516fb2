//go:build integration

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

const (
	maxBytes = 18_350_000

	// The fixture's mark never returns from the text "loop".
	suiteText = `
[data]
path = "rows.csv"
[plugins.guest]
path = "abi1.wasm"
timeout = "1s"
[model]
type = "plugin"
name = "guest.echo"
[[test]]
perturb = "guest.mark"
assert = "guest.greet(output) == 'Hello ' + input"
`
	runInNode = `
const wasi = new (require('node:wasi').WASI)({version: 'preview1', args: ['host', '/jostle.toml'], preopens: {'/': '.'}});
WebAssembly.instantiate(require('node:fs').readFileSync('host'), wasi.getImportObject())
  .then(({instance}) => { process.exitCode = wasi.start(instance); });`
)

func prepare(t *testing.T, env ...string) (dir string, binary []byte) {
	dir = t.TempDir()
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(dir, "host"), ".")
	build.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	if text, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	binary, binaryErr := os.ReadFile(filepath.Join(dir, "host"))
	fixture, err := os.ReadFile("../../../plugins/testdata/abi1.wasm")
	for name, content := range map[string]string{"abi1.wasm": string(fixture), "jostle.toml": suiteText, "rows.csv": "text,speaker\nfine,a\nloop,a\nwell,a\n"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if err := errors.Join(binaryErr, err); err != nil {
		t.Fatal(err)
	}
	return dir, binary
}

func wantOnlyTheLoopStopped(t *testing.T, dir string, command *exec.Cmd) {
	command.Dir, command.Stderr = dir, os.Stderr
	out, err := command.Output()
	var r report.Report
	if err := errors.Join(err, json.Unmarshal(out, &r)); err != nil {
		t.Fatal(err)
	}
	if test := r.Tests[0]; test.Passed != 2 || test.Errors != 1 || !bytes.Contains(out, []byte("ran past its time limit of 1s")) {
		t.Errorf("want two passes and one timeout:\n%s", out)
	}
}

func TestTheHostIsSmallAndCarriesNoKit(t *testing.T) {
	dir, binary := prepare(t)
	t.Logf("%d bytes", len(binary))
	if len(binary) >= maxBytes {
		t.Errorf("the stripped program has %d bytes", len(binary))
	}
	if bytes.Contains(binary, []byte("The kit for writing jostle plugins in Rust")) {
		t.Error("the program carries the source of the kits")
	}
	wantOnlyTheLoopStopped(t, dir, exec.Command(filepath.Join(dir, "host"), "jostle.toml"))
}

func TestInsideWebAssemblyTheHostStillStopsALoop(t *testing.T) {
	dir, _ := prepare(t, "GOOS=wasip1", "GOARCH=wasm")
	wantOnlyTheLoopStopped(t, dir, exec.Command("node", "--no-warnings", "-e", runInNode))
}
