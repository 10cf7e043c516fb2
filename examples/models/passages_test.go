//go:build integration

package models_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestARealModelReadsRearrangedPassages(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "out")
	if output, err := exec.Command(binary, "run", "passages/jostle.toml", "--limit", "4", "--out", out, "--all-cases").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// The answers are nowhere but in the passages, so the gates hold only if the model was sent them.
	passages := map[string]int{}
	for c, err := range report.Cases(out) {
		must(t, err)
		passages[c.Test] += len(c.Passages)
	}
	if passages["the order does not matter"] != 4*3 || passages["other passages do not matter"] != 4*5 {
		t.Errorf("the cases have these numbers of passages: %v", passages)
	}
}
