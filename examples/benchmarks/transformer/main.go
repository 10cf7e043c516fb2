// Command transformer times whole runs of jostle and LangTest with the same DistilBERT, rows and tests.
// It needs Linux, and a python3 on PATH that has torch and transformers.
package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

const model = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

// test is one test in the words of both tools.
type test struct {
	suite string
	peer  map[string]any
	// exact says that both tools make the same text of a row, so they must reach the same verdict.
	exact bool
}

var tests = map[string]test{
	"uppercase": {exact: true, peer: map[string]any{"min_pass_rate": 0}},
	"add_typo":  {suite: "max_edits = 1", peer: map[string]any{"min_pass_rate": 0}},
	"add_context": {
		exact: true, suite: `params = { starting_context = ["Hello."], strategy = "start" }`,
		peer: map[string]any{"parameters": map[string]any{"starting_context": []string{"Hello."}, "ending_context": []string{}, "strategy": "start"}},
	},
}

func main() {
	rows := flag.Int("rows", 100, "how many rows of SST-2 dev to use, up to 872")
	rounds := flag.Int("rounds", 3, "how often each tool runs")
	names := flag.String("tests", "add_typo,add_context,uppercase", "the tests to run")
	warm := flag.Bool("warm", true, "first run both tools on a few rows, to download the model and compile Python's modules")
	measure.Main(func(dir string) { compare(dir, *rows, *rounds, strings.Split(*names, ","), *warm) })
}

func compare(dir string, rows, rounds int, names []string, warm bool) {
	// Without compiled modules, either tool would spend most of a short run on imports.
	_ = os.Unsetenv("PYTHONDONTWRITEBYTECODE")
	data := filepath.Join(dir, "rows.csv")
	run := prepareJostle(dir, data, names)
	if warm {
		writeRows(data, 2)
		run("--no-cache")
		runPeer(dir, data, names)
	}
	rows = writeRows(data, rows)
	var peer peerRun
	var cold, repeated ourRun
	times := measure.TakeTurns(rounds,
		func() float64 {
			peer = runPeer(dir, data, names)
			return peer.Wall.Seconds()
		},
		func() float64 {
			measure.Check(os.RemoveAll(filepath.Join(dir, "cache")))
			cold = run()
			return cold.wall.Seconds()
		},
		func() float64 {
			repeated = run()
			return repeated.wall.Seconds()
		})
	measure.CheckAgreement(cold.cases, peer.Cases, func(name string) bool { return tests[name].exact })
	measure.Table(fmt.Sprintf("DistilBERT on %d rows of SST-2, medians of %d rounds: %s (%s)", rows, rounds, strings.Join(names, ", "), peer.Versions),
		"Run", "Cases", "Model calls", "Model loaded", "Wall s", "Times LangTest's speed", "Lowest round")
	measure.Row("LangTest | %d | | | %.2f | |", len(peer.Cases), times[0].Median())
	row := func(name string, r ourRun, wall measure.Rounds) {
		ratios := times[0].Over(wall)
		measure.Row("%s | %d | %d | %t | %.2f | %.1f× | %.1f×", name, len(r.cases), r.calls, r.loaded, wall.Median(), ratios.Median(), slices.Min(ratios))
	}
	row("jostle, cold", cold, times[1])
	row("jostle, repeated", repeated, times[2])
	fmt.Printf("\nThe last cold run took %.1f s of CPU, %.1f%% of it in jostle itself, and LangTest's took %.1f s.\n",
		cold.cpu.Seconds(), 100*cold.ownCPU.Seconds()/cold.cpu.Seconds(), peer.CPU.Seconds())
}

func writeRows(path string, most int) int {
	lines := strings.Split(strings.TrimSpace(measure.ReadData("sst2/dev.tsv")), "\n")[1:]
	records := [][]string{{"text", "label"}}
	for _, line := range lines[:min(most, len(lines))] {
		text, label, _ := strings.Cut(line, "\t")
		records = append(records, []string{strings.TrimSpace(text), label})
	}
	var table strings.Builder
	measure.Check(csv.NewWriter(&table).WriteAll(records))
	measure.Check(os.WriteFile(path, []byte(table.String()), 0o644))
	return len(records) - 1
}
