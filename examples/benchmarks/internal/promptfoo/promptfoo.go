// Package promptfoo installs that peer. Run it without a network: it reports usage even when told not to.
package promptfoo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// Version is the one that is compared.
const Version = "0.126.0"

// Install returns the programs to run it by.
func Install() (node, script string) {
	dir := measure.Kept("promptfoo")
	// Of its optional packages, which are large, it needs only the binding for SQLite.
	binding := "@libsql/linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "-gnu@0.5.29"
	measure.Install(dir, Version,
		[]string{"npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--omit=optional", "--ignore-scripts", "promptfoo@" + Version, binding})
	return findNode(), filepath.Join(dir, "node_modules", "promptfoo", "dist", "src", "entrypoint.js")
}

func findNode() string {
	var major, minor int
	version, _ := exec.Command("node", "--version").Output()
	if _, err := fmt.Sscanf(string(version), "v%d.%d", &major, &minor); err == nil && (major > 22 || major == 22 && minor >= 22) {
		return "node"
	}
	prefix := filepath.Join(measure.Kept(""), "node")
	node := filepath.Join(prefix, "bin", "node")
	if _, err := os.Stat(node); err == nil {
		return node
	}
	if text, err := exec.Command("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "nodejs>=24").CombinedOutput(); err != nil {
		measure.Fail("promptfoo needs Node 22.22 or later; install it, or leave this peer out: %w\n%s", err, text)
	}
	return node
}
