// Command asr compares a whole jostle run on recorded transcripts with jiwer, on one core each.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

const (
	peer  = "jiwer==4.0.0"
	rows  = 100_000
	suite = "task = 'asr'\n[[test]]\nthreshold = 'wer <= 0.2'\n"
)

var rounds = flag.Int("rounds", 3, "how often each program runs")

type benchmark struct{ jostle, python, suite string }

// result is one program's run, with what it printed.
type result struct {
	measure.Usage  `json:"-"`
	Metrics        map[string]float64 `json:"metrics"`
	ScoringSeconds float64            `json:"scoring_seconds"`
}

func main() { measure.Main(run) }

func run(dir string) {
	b := benchmark{measure.Jostle(dir), measure.Python("jiwer", peer), filepath.Join(dir, "jostle.toml")}
	measure.Check(os.WriteFile(b.suite, []byte(suite), 0o644))
	b.compare("100,000 utterances", repeatPairs(dir))
	b.compare("One pair of 20,013 words", measure.Data("asr/long_pair.tsv"))
}

func repeatPairs(dir string) (path string) {
	lines := slices.Collect(strings.Lines(measure.ReadData("asr/pairs.tsv")))
	pairs := slices.Repeat(lines[1:], rows/(len(lines)-1)+1)[:rows]
	path = filepath.Join(dir, "many.tsv")
	measure.Check(os.WriteFile(path, []byte(lines[0]+strings.Join(pairs, "")), 0o644))
	return path
}

func (b benchmark) compare(title, data string) {
	script := measure.Source("asr/score.py")
	var ours, both, words result
	times := measure.TakeTurns(*rounds,
		timed(&ours, b.jostle, "run", b.suite, data, "--format", "json"),
		timed(&both, b.python, script, data, "--cer"),
		timed(&words, b.python, script, data),
		func() float64 { return words.ScoringSeconds })
	for name, want := range both.Metrics {
		if got, ok := ours.Metrics[name]; !ok || math.Abs(got-want) > 1e-12 {
			measure.Fail("%s: %s is %v, and jiwer's is %v", title, name, got, want)
		}
	}
	measure.Table(fmt.Sprintf("%s, medians of %d rounds", title, *rounds), "Program", "CPU seconds", "Peak MB", "Times jostle's CPU", "Lowest round")
	row := func(name string, seconds measure.Rounds, peakMB float64) {
		ratios := seconds.Over(times[0])
		measure.Row("%s | %.3f | %.0f | %.1f× | %.1f×", name, seconds.Median(), peakMB, ratios.Median(), slices.Min(ratios))
	}
	jiwer := strings.Replace(peer, "==", " ", 1)
	row("jostle run, words and characters", times[0], ours.PeakMB)
	row(jiwer+", words and characters", times[1], both.PeakMB)
	row(jiwer+", words only", times[2], words.PeakMB)
	row(jiwer+", words only, without start-up and reading", times[3], words.PeakMB)
}

// timed runs a program on one core, and leaves its latest run in r.
func timed(r *result, program string, args ...string) func() float64 {
	return func() float64 {
		cmd := exec.Command(program, args...)
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
		r.Usage = measure.Run(cmd)
		measure.Check(json.Unmarshal(r.Stdout, r))
		return r.CPU.Seconds()
	}
}
