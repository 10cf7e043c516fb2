//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jostle/jostle/engine/report"
)

const faultRows = 600

// faultRun prepares a run in a new working folder. Its model hangs after HANG_AFTER answers.
func faultRun(t *testing.T) func(env string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	t.Chdir(t.TempDir())
	rows := "text,label\n"
	for i := range faultRows {
		rows += fmt.Sprintf("film %d is %s\n", i, []string{"good,positive", "bad,negative"}[i%2])
	}
	write(t, "rows.csv", rows)
	write(t, "jostle.toml", "task = 'classification'\ndata.path = 'rows.csv'\n"+
		"model = { type = 'command', command = ['fakemodel', '-log=asked'], batch_size = 4 }\n[[test]]\nthreshold = 'accuracy > 0.5'\n")
	return func(env string, args ...string) (*exec.Cmd, *bytes.Buffer) {
		cmd, stderr := exec.CommandContext(t.Context(), "jostle", append([]string{"run"}, args...)...), &bytes.Buffer{}
		cmd.Env, cmd.Stderr = append(os.Environ(), "JOSTLE_CACHE_DIR=cache", env), stderr
		return cmd, stderr
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// signalWhenHanging returns the model's process id once jostle has ended.
func signalWhenHanging(t *testing.T, cmd *exec.Cmd, signal os.Signal) int {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for range 6000 {
		text, _ := os.ReadFile("hanging")
		if model, err := strconv.Atoi(string(text)); err == nil {
			_ = cmd.Process.Signal(signal)
			_ = cmd.Wait()
			return model
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the model never hung")
	return 0
}

func wantExit(t *testing.T, cmd *exec.Cmd, stderr *bytes.Buffer, code int, words string) {
	t.Helper()
	if cmd.ProcessState == nil {
		_ = cmd.Run()
	}
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(stderr.String(), words) {
		t.Fatalf("%s, want %d and %q: %s", cmd.ProcessState, code, words, stderr)
	}
}

func TestCtrlCWritesAPartialReportAndLeavesNoChild(t *testing.T) {
	cmd, stderr := faultRun(t)("HANG_AFTER=300", "--out", "out", "--jobs=2")
	model := signalWhenHanging(t, cmd, os.Interrupt)
	wantExit(t, cmd, stderr, 130, "interrupted")
	r, err := report.Read("out")
	if err != nil || r.Partial != "interrupted" || r.Verdict != report.Error || r.Rows == 0 || r.Rows > 300 {
		t.Fatalf("got %+v, %v", r, err)
	}
	if syscall.Kill(model, 0) == nil {
		t.Fatal("the model is still running")
	}
}

func TestResumeAfterAKillRepeatsOnlyTheCallsInFlight(t *testing.T) {
	run := faultRun(t)
	cmd, _ := run("HANG_AFTER=302", "--out", "out")
	signalWhenHanging(t, cmd, os.Kill)
	if _, err := os.Stat("out/report.json"); err == nil {
		t.Fatal("the killed run left a report")
	}
	cmd, stderr := run("", "--resume", "--out", "out")
	wantExit(t, cmd, stderr, 0, "")
	asked, _ := os.ReadFile("asked")
	if calls := bytes.Count(asked, []byte("\n")); calls < faultRows || calls > faultRows+4 {
		t.Fatalf("%d calls for %d rows in batches of 4", calls, faultRows)
	}
}

func TestAHangingModelNeverPasses(t *testing.T) {
	cmd, stderr := faultRun(t)("HANG_AFTER=0", "--set", "model.timeout=0.05", "--limit=8")
	wantExit(t, cmd, stderr, 3, "")
}

func TestAClosedPipeIsAnError(t *testing.T) {
	cmd, stderr := faultRun(t)("")
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	cmd.Stdout = writer
	wantExit(t, cmd, stderr, 3, "printing the report")
}

// A limit on the size of files fails writes midway, as a full disk does.
func TestAFullDiskLeavesTheEarlierRunWhole(t *testing.T) {
	run := faultRun(t)
	cmd, stderr := run("", "--out", "out", "--limit=4")
	wantExit(t, cmd, stderr, 0, "")
	cmd, stderr = run("", "--out", "out", "--all-cases", "--no-cache")
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 32 && exec "$@"`, "sh"}, cmd.Args...)
	wantExit(t, cmd, stderr, 3, "file too large")
	if r, err := report.Read("out"); err != nil || r.Rows != 4 {
		t.Fatalf("got %+v, %v", r, err)
	}
}

func TestACorruptCacheIsNamedWithItsCure(t *testing.T) {
	run := faultRun(t)
	cmd, stderr := run("", "--limit=4")
	wantExit(t, cmd, stderr, 0, "")
	files, _ := filepath.Glob("cache/*")
	for _, file := range files {
		write(t, file, strings.Repeat("not a database ", 1000))
	}
	cmd, stderr = run("", "--resume")
	wantExit(t, cmd, stderr, 3, "--no-cache")
}

func TestCtrlCKeepsACompleteRun(t *testing.T) {
	prepare := faultRun(t)
	if cmd, stderr := prepare("HANG_AFTER=", "--out", "out"); cmd.Run() != nil {
		t.Fatal(stderr)
	}
	cmd, stderr := prepare("HANG_AFTER=300", "--out", "out", "--jobs=2")
	signalWhenHanging(t, cmd, os.Interrupt)
	wantExit(t, cmd, stderr, 130, "keeps the complete run")
	if r, err := report.Read("out"); err != nil || r.Verdict != report.Pass || r.Rows != faultRows || report.Unfinished("out") == "" {
		t.Fatalf("got %+v, %v", r, err)
	}
}
