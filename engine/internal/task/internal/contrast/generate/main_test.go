//go:build integration

package main

import (
	"os"
	"testing"
)

func TestReproducesTheCommittedOpposites(t *testing.T) {
	want, err := opposites(installed)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../generated/opposites.txt"); err != nil || string(got) != want {
		t.Error("opposites.txt is out of date: run go generate ./engine/internal/task/...")
	}
}
