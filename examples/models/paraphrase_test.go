//go:build integration

package models_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestParaphraseWithRealModels(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "out")
	cmd := exec.Command(binary, "run", "paraphrase/jostle.toml", "--limit", "3", "--out", out, "--all-cases")
	// Whether so small a model passes is beside the point.
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s", output)
	}
	r, err := report.Read(out)
	must(t, err)
	if got := r.Tests[0]; got.Cases == 0 || got.Errors > 0 || r.Helpers["writer"].Calls != 3 || r.Helpers["embedder"].Calls == 0 {
		t.Fatalf("%+v, with %+v", got.Counts, r.Helpers)
	}
	for c, err := range report.Cases(out) {
		must(t, err)
		reworded := c.Input != c.Original.Input && strings.HasSuffix(c.Input.(string), "?")
		if turns, _ := c.Prompt.([]any); !reworded || len(turns) != 2 || c.Usage.InputTokens == 0 || c.Usage.OutputTokens == 0 {
			t.Errorf("%+v", c)
		}
	}
}
