//go:build integration

package tune_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/jostle/jostle/plugins/internal/wasmtest"
)

// Tuning rests on how Go resumes, panics and grows its stacks. These tests of Go's own do all that.
func TestGoPassesItsOwnTestsWhenTunedAndGuarded(t *testing.T) {
	ctx, out := t.Context(), filepath.Join(t.TempDir(), "test.wasm")
	build := exec.Command("go", "test", "-c", "-o", out, "sync")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if text, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	binary, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	program, err := wasmtest.Prepare(binary)
	if err != nil {
		t.Fatal(err)
	}
	machine := wasmtest.NewMachineWith(t, wazero.NewRuntimeConfig(), math.MaxInt)
	var printed bytes.Buffer
	config := wazero.NewModuleConfig().WithArgs("test", "-test.short", "-test.v", "-test.run=^Test").WithStdout(&printed).WithStderr(&printed)
	module, err := machine.InstantiateWithConfig(ctx, program.Binary, config.WithSysNanotime().WithSysNanosleep().WithStartFunctions())
	if err != nil {
		t.Fatal(err)
	}
	module.Memory().Write(program.Data.Address, program.Data.Content)
	_, err = module.ExportedFunction("_start").Call(ctx)
	if !bytes.HasSuffix(printed.Bytes(), []byte("\nPASS\n")) || bytes.Count(printed.Bytes(), []byte("--- PASS")) < 40 {
		t.Fatalf("%v\n%s", err, &printed)
	}
}
