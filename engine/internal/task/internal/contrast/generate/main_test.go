//go:build integration

package main

import (
	"os"
	"testing"

	"github.com/jostle/jostle/engine/internal/packed"
)

func TestReproducesTheCommittedOpposites(t *testing.T) {
	want, err := opposites(installed)
	if err != nil {
		t.Fatal(err)
	}
	if packed.MustRead(os.DirFS("../generated"), "opposites.txt.gz") != want {
		t.Error("opposites.txt.gz is out of date: run go generate ./engine/internal/task/...")
	}
}
