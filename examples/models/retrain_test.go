//go:build integration

package models_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

func TestTrainingOnExportedFailuresHelpsOnOtherRows(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	jostle := func(args ...string) []byte {
		cmd := exec.Command(binary, args...)
		var messages strings.Builder
		cmd.Stderr = &messages
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v\n%s%s", err, output, &messages)
		}
		return output
	}
	write := func(name string, content []byte) string {
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	all, err := os.ReadFile(data + "sst2/train_sentences.tsv")
	must(t, err)
	lines := strings.SplitAfter(string(all), "\n")
	train := write("train.tsv", []byte("sentence\tlabel\n"+strings.Join(lines[:800], "")))
	heldOut := write("held-out.tsv", []byte("sentence\tlabel\n"+strings.Join(lines[800:1100], "")))
	out := filepath.Join(dir, "run")
	run := func(rows string, training ...string) *report.Report {
		command := fmt.Sprintf(`model.command=['python3', 'model.py', '%s']`, strings.Join(training, "', '"))
		jostle("run", "retrain", rows, "--set", command, "--out", out, "--no-cache")
		r, err := report.Read(out)
		must(t, err)
		return r
	}
	before := run(heldOut, train)
	run(train, train)
	after := run(heldOut, train, write("failures.tsv", jostle("export", out)))
	was, is := *before.Tests[1].PassRate, *after.Tests[1].PassRate
	t.Logf("the pass rate went from %.3f to %.3f, and accuracy from %.3f to %.3f", was, is, before.Metrics["accuracy"], after.Metrics["accuracy"])
	if is < was+0.05 || after.Metrics["accuracy"] < before.Metrics["accuracy"]-0.03 {
		t.Fail()
	}
}
