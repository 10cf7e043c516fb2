//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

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
