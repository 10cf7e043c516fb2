package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// clockTick is the unit of the times in /proc.
const clockTick = 10 * time.Millisecond

type ourRun struct {
	// cpu includes the Python worker, and ownCPU does not.
	wall, cpu, ownCPU time.Duration
	calls             int
	loaded            bool
	cases             []measure.Outcome
}

// prepareJostle builds the command and writes its suite, and returns what runs them.
func prepareJostle(dir, data string, names []string) func(flags ...string) ourRun {
	binary := measure.Jostle(dir)
	suite := fmt.Sprintf("task = \"classification\"\n[model]\ntype = \"huggingface\"\nname = %q\ndevice = \"cpu\"\nlabels = { NEGATIVE = \"0\", POSITIVE = \"1\" }\n", model)
	for _, name := range names {
		if _, ok := tests[name]; !ok {
			measure.Fail("there is no test %q", name)
		}
		suite += fmt.Sprintf("[[test]]\nperturb = %q\nmin_pass_rate = 0\n%s\n", name, tests[name].suite)
	}
	measure.Check(os.WriteFile(filepath.Join(dir, "jostle.toml"), []byte(suite), 0o644))
	return func(flags ...string) ourRun {
		cmd := exec.Command(binary, append([]string{"run", "jostle.toml", data, "--out", "out", "--all-cases", "--format", "json"}, flags...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "JOSTLE_CACHE_DIR="+filepath.Join(dir, "cache"))
		r := timeJostle(cmd)
		r.cases = readCases(filepath.Join(dir, "out", "cases.jsonl"))
		return r
	}
}

func timeJostle(cmd *exec.Cmd) (r ourRun) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout := measure.Must(cmd.StdoutPipe())
	start := time.Now()
	measure.Check(cmd.Start())
	// The output ends when the process does, and until it is waited for, /proc has its own times.
	output, _ := io.ReadAll(stdout)
	stat, statErr := os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid))
	if err := cmd.Wait(); err != nil || statErr != nil {
		measure.Fail("jostle: %w\n%s", errors.Join(err, statErr), &stderr)
	}
	r.wall, r.cpu = time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	for _, field := range strings.Fields(string(stat))[13:15] {
		ticks, _ := strconv.Atoi(field)
		r.ownCPU += time.Duration(ticks) * clockTick
	}
	var report struct{ Model struct{ Calls int } }
	measure.Check(json.Unmarshal(output, &report))
	r.calls, r.loaded = report.Model.Calls, strings.Contains(stderr.String(), "loading")
	return r
}

func readCases(path string) (cases []measure.Outcome) {
	for line := range bytes.Lines(measure.Must(os.ReadFile(path))) {
		var c struct {
			Test, Verdict string
			Original      struct{ Input, Output string }
		}
		measure.Check(json.Unmarshal(line, &c))
		if c.Verdict != "skip" {
			label := map[string]string{"0": "NEGATIVE", "1": "POSITIVE"}[c.Original.Output]
			cases = append(cases, measure.Outcome{Test: c.Test, Original: c.Original.Input, Label: label, Pass: c.Verdict == "pass"})
		}
	}
	return cases
}

type peerRun struct {
	measure.Usage
	Versions string
	Cases    []measure.Outcome
}

func runPeer(dir, data string, names []string) (r peerRun) {
	packages := measure.Run(exec.Command(measure.LangTest(), "-c", "import site; print(site.getsitepackages()[0], end='')")).Stdout
	config := map[string]any{}
	for _, name := range names {
		config[name] = tests[name].peer
	}
	request, _ := json.Marshal(map[string]any{"packages": string(packages), "model": model, "data": data, "tests": config})
	cmd := exec.Command("python3", measure.Source("transformer/peer.py"), string(request))
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CUDA_VISIBLE_DEVICES=")
	r.Usage = measure.Run(cmd)
	measure.Check(json.Unmarshal(r.Stdout, &r))
	return r
}
