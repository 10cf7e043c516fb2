//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPluginTestCatchesTheBugsOfAScript(t *testing.T) {
	t.Setenv("JOSTLE_CACHE_DIR", t.TempDir())
	dir := t.TempDir()
	const source = `export default { perturbations: {
  misspelt: { params: { mark: { kind: "string" } }, propose: ({ text }, out, params) => out.rewrite(text ? text + "!" : params.mrak) },
  halves: { propose: (_, out) => out.replaceEach(/./, () => "x") },
} };`
	if err := os.WriteFile(filepath.Join(dir, "main.js"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("jostle", "plugin", "test", dir)
	text, _ := command.CombinedOutput()
	for _, want := range []string{`"mrak" is read but not declared; declared: mark (main.js:2)`, "a regex needs the u flag (main.js:3)"} {
		if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(text), want) {
			t.Errorf("want exit code 1 and %q, got %s:\n%s", want, command.ProcessState, text)
		}
	}
}

func TestEveryKindOfNewPluginWorksInEveryLanguage(t *testing.T) {
	t.Setenv("JOSTLE_CACHE_DIR", t.TempDir())
	jsTools, err := filepath.Abs("../../sdk/js")
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range []string{"go", "rust", "ts", "js"} {
		for _, kind := range []string{"perturbation", "check", "model"} {
			t.Run(language+"/"+kind, func(t *testing.T) {
				dir := t.TempDir()
				steps := [][]string{
					{"jostle", "plugin", "new", "mine", "--kind", kind, "--lang", language},
					{"jostle", "plugin", "build", "mine"},
					{"jostle", "plugin", "test", filepath.Join("mine", "mine.wasm")},
					{"jostle", "run", "mine", "--strict"},
				}
				if language == "rust" {
					steps = append(steps, []string{"cargo", "fmt", "--check", "--manifest-path", filepath.Join("mine", "Cargo.toml")})
				}
				if language == "ts" || language == "js" {
					steps = append(steps,
						[]string{filepath.Join(jsTools, "node_modules/.bin/tsc"), "-p", "mine"},
						[]string{filepath.Join(jsTools, "node_modules/.bin/biome"), "ci", "--error-on-warnings", "--config-path", jsTools, "mine"})
				}
				for _, step := range steps {
					command := exec.Command(step[0], step[1:]...)
					command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "CARGO_NET_OFFLINE=true")
					if text, err := command.CombinedOutput(); err != nil {
						t.Fatalf("%s: %v\n%s", command, err, text)
					}
				}
			})
		}
	}
}
