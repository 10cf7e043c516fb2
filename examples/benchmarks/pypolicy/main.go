// Pypolicy times jostle.Policy, the Python package's door to a policy, over real model outputs.
//
//	go run ./pypolicy [-calls 20000] [-rounds 5]
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// exitBlocked is the exit code of jostle check when a record is not allowed.
const exitBlocked = 1

// ways are those of calls.py, each with its row's name.
var ways = [][2]string{
	{"check", "`check`"},
	{"threads", "`check`, from 4 threads"},
	{"acheck", "`await acheck`"},
	{"push", "`push`, 16 characters"},
}

// timing is what calls.py prints. Its times are microseconds a call.
type timing struct {
	CPU, Median, P99 float64
	// Allowed tells of each record that was tried, in order, whether it was allowed.
	Allowed []bool
}

type bench struct {
	calls, rounds   int
	jostle, records string
}

func main() {
	var b bench
	flag.IntVar(&b.calls, "calls", 20_000, "the calls of a timed run")
	flag.IntVar(&b.rounds, "rounds", 5, "how often each way runs")
	measure.Main(func(dir string) {
		b.jostle, b.records = measure.Jostle(dir), filepath.Join(dir, "records.jsonl")
		measure.Table("A policy from Python", "Policy", "Call", "CPU of both processes, µs", "Median, µs", "99th percentile, µs")
		b.report("Six plain rules", measure.Source("policy/policy.toml"), "response")
		b.report("`examples/policy`", filepath.Join(measure.Root(), "examples/policy/jostle.toml"), "output")
	})
}

// records has each output under the column that a policy reads.
func records(column string) (lines []byte) {
	for _, output := range measure.ModelOutputs() {
		lines = fmt.Appendf(lines, "{\"channel\": \"chat\", %q: %s}\n", column, measure.Must(json.Marshal(output)))
	}
	return lines
}

func (b *bench) report(name, policy, column string) {
	measure.Check(os.WriteFile(b.records, records(column), 0o644))
	allowed := b.allowedByCommand(policy)
	medians, slow := make([]measure.Rounds, len(ways)), make([]measure.Rounds, len(ways))
	var contestants []func() float64
	for i, way := range ways {
		contestants = append(contestants, func() float64 {
			t := b.time(way[0], policy)
			if len(t.Allowed) == 0 || !slices.Equal(t.Allowed, allowed[:len(t.Allowed)]) {
				measure.Fail("%s does not decide as jostle check does", way[0])
			}
			medians[i], slow[i] = append(medians[i], t.Median), append(slow[i], t.P99)
			return t.CPU
		})
	}
	for i, cpu := range measure.TakeTurns(b.rounds, contestants...) {
		measure.Row("%s | %s | %.0f | %.0f | %.0f", name, ways[i][1], cpu.Median(), medians[i].Median(), slow[i].Median())
	}
}

func (b *bench) allowedByCommand(policy string) (allowed []bool) {
	cmd := exec.Command(b.jostle, "check", policy)
	cmd.Stdin = bytes.NewReader(measure.Must(os.ReadFile(b.records)))
	for line := range bytes.Lines(measure.Run(cmd, exitBlocked).Stdout) {
		allowed = append(allowed, bytes.HasPrefix(line, []byte(`{"allow":true`)))
	}
	if !slices.Contains(allowed, true) || !slices.Contains(allowed, false) {
		measure.Fail("%s treats all records alike, so agreement would show nothing", policy)
	}
	return allowed
}

func (b *bench) time(way, policy string) (t timing) {
	cmd := exec.Command("python3", measure.Source("pypolicy/calls.py"), way, policy, b.records, strconv.Itoa(b.calls))
	cmd.Env = append(os.Environ(), "JOSTLE_BINARY="+b.jostle, "PYTHONPATH="+filepath.Join(measure.Root(), "sdk/python/src"))
	measure.Check(json.Unmarshal(measure.Run(cmd).Stdout, &t))
	return t
}
