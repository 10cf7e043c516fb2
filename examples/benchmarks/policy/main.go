// Policy runs six output rules over real model outputs, in jostle and in its peers.
//
//	go run ./policy [-peers plain,opa,promptfoo] [-rows 100000] [-rounds 15] [-resources=false]
//
// It needs Linux with taskset and unshare, about 2 GB of temporary space and, for promptfoo, npm
// with Node 22.22 or later, or else micromamba to fetch that.
package main

import (
	"encoding/json"
	"flag"
	"os/exec"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// exitFailed is jostle's exit code when a policy fails.
const exitFailed = 1

type bench struct {
	rows, rounds int
	work, jostle string
	outputs      [][]byte
	// failures is what jostle run counts for each rule, and so what every program must.
	failures []int
}

func main() {
	var b bench
	flag.IntVar(&b.rows, "rows", 100_000, "the rows of a timed run")
	flag.IntVar(&b.rounds, "rounds", 15, "how often each program runs")
	peers := flag.String("peers", "plain,opa,promptfoo", "the peers to run")
	resources := flag.Bool("resources", true, "also measure cores, memory, start-up and size")
	measure.Main(func(dir string) {
		b.work, b.jostle, b.outputs = dir, measure.Jostle(dir), readOutputs()
		b.comparePeers(strings.FieldsFunc(*peers, func(r rune) bool { return r == ',' }))
		if *resources {
			b.reportResources()
		}
	})
}

func onCores(cores string, args ...string) *exec.Cmd {
	return exec.Command("taskset", append([]string{"-c", cores}, args...)...)
}

func (b *bench) jostleOn(cores, data string) *exec.Cmd {
	return onCores(cores, b.jostle, "run", measure.Source("policy/policy.toml"), data, "--format", "json")
}

func (b *bench) runJostle(count int, cores string) measure.Usage {
	return measure.Run(b.jostleOn(cores, b.dataFile(count)), exitFailed)
}

// countFailures returns what jostle run finds for each rule.
func (b *bench) countFailures(count int) (failures []int) {
	var report struct {
		Rows  int
		Tests []struct{ Failed int }
	}
	measure.Check(json.Unmarshal(b.runJostle(count, "0").Stdout, &report))
	if report.Rows != count {
		measure.Fail("jostle read %d rows of %d", report.Rows, count)
	}
	for _, test := range report.Tests {
		failures = append(failures, test.Failed)
	}
	return failures
}
