//go:build integration

// Package python runs the Python package's own tests.
package python

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPackage(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "jostle")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../cmd/jostle").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	source, err := filepath.Abs("src")
	if err != nil {
		t.Fatal(err)
	}
	pytest := exec.CommandContext(t.Context(), "python3", "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests")
	// The models are too small to gain from threads, which spin where the cores are shared.
	pytest.Env = append(os.Environ(), "JOSTLE_BINARY="+binary, "PYTHONPATH="+source, "OMP_NUM_THREADS=1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
	output, err := pytest.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
}
