package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/rules/suite"
)

func parseAddressed(t *testing.T, more string) *suite.Document {
	document, err := suite.Parse("dir/suite.toml", []byte("data.path = 'own://rows'\n"+more+"[[test]]\nassert = 'output != \"\"'"))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestAnAddressNeedsItsStore(t *testing.T) {
	_, err := engine.Run(t.Context(), parseAddressed(t, ""), engine.Options{})
	if !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "fetches no data from") {
		t.Errorf("got %v", err)
	}
}

func TestTheCellsOfAMatrixShareOneFetch(t *testing.T) {
	path, fetches := filepath.Join(t.TempDir(), "copy"), 0
	if err := os.WriteFile(path, []byte("a,b\nyes,no\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	options := engine.Options{Stores: []data.Store{{Scheme: "own", Fetch: func(context.Context, string, func(string)) ([]data.Copy, error) {
		fetches++
		return []data.Copy{{Address: "own://rows.csv", Path: path}}, nil
	}}}}
	cells, err := parseAddressed(t, "matrix.'data.output' = ['a', 'b']\n").Cells()
	if err != nil {
		t.Fatal(err)
	}
	matrix, err := engine.OpenMatrix(t.Context(), cells, options)
	if err != nil {
		t.Fatal(err)
	}
	defer matrix.Close()
	for _, cell := range cells {
		if r, err := matrix.Run(t.Context(), cell, options); err != nil || r.Rows != 1 || fetches != 1 {
			t.Errorf("got %+v, %v after %d fetches", r, err, fetches)
		}
	}
}
