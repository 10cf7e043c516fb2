//go:build integration

package main

import (
	"os"
	"testing"
)

func TestReproducesTheCommittedFile(t *testing.T) {
	got, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if want, err := os.ReadFile("../layouts.txt"); err != nil || got != string(want) {
		t.Errorf("layouts.txt is not what go generate writes (%v):\n%s", err, got)
	}
}
