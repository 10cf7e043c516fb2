//go:build integration

package models_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestMultipleChoiceWithARealModel(t *testing.T) {
	t.Parallel()
	const rows = 8
	out := filepath.Join(t.TempDir(), "out")
	if output, err := exec.Command(binary, "run", "multiple-choice", "--limit", "8", "--shrink=1", "--out", out).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	r, err := report.Read(out)
	must(t, err)
	shuffled, chosen := r.Tests[1], 0
	for _, position := range r.Details.Positions {
		chosen += position.Chosen
	}
	if chosen != rows || shuffled.Cases < rows || shuffled.Passed == 0 || len(shuffled.Details.Positions) != 4 {
		t.Errorf("%d replies were read, and %d of %d shuffles agree", chosen, shuffled.Passed, shuffled.Cases)
	}
}
