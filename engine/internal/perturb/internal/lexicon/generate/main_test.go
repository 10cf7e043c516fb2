//go:build integration

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/jostle/jostle/engine/internal/packed"
)

func TestReproducesTheCommittedFiles(t *testing.T) {
	out := t.TempDir()
	if err := write("/usr/share", out); err != nil {
		t.Fatal(err)
	}
	committed, _ := filepath.Glob("../generated/*")
	made, _ := os.ReadDir(out)
	if len(committed) != len(made) {
		t.Fatalf("%d files are committed, but %d are made", len(committed), len(made))
	}
	for _, path := range committed {
		name := filepath.Base(path)
		if packed.MustRead(os.DirFS("../generated"), name) != packed.MustRead(os.DirFS(out), name) {
			t.Errorf("%s is out of date: run go generate ./engine/internal/perturb/...", path)
		}
	}
}
