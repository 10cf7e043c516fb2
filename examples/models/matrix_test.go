//go:build integration

package models_test

import (
	"os/exec"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestMatrixOfPromptsOnARealModel(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	// One model, since loading is what takes the time.
	output, _ := exec.Command(binary, "run", "matrix", "--limit", "6", "--only", "quality", "--out", out,
		"--set", `matrix.model.name=["google/flan-t5-small"]`).CombinedOutput()
	m, err := report.ReadMatrix(out)
	if err != nil || m == nil || len(m.Cells) != 2 || m.Partial != "" {
		t.Fatalf("%v\n%s", err, output)
	}
	if asked := m.Cells[0]; asked.Name != "flan-t5-small+question" || asked.Report.Verdict != report.Pass {
		t.Errorf("the question should pass:\n%s", output)
	}
	for _, cell := range m.Cells {
		rows := 0
		for c, err := range cell.Outputs {
			if must(t, err); c.Output == "positive" || c.Output == "negative" {
				rows++
			}
		}
		if rows != 6 {
			t.Errorf("%s has %d outputs that are labels, want 6", cell.Name, rows)
		}
	}
}
