package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

func (b *bench) reportResources() {
	whole, half, oneRow := b.dataFile(2*b.rows), b.dataFile(b.rows), b.dataFile(1)
	// These runs are short, and two shared cores are seldom both quiet, so they get more rounds.
	times := measure.TakeTurns(2*b.rounds, b.wall(whole, "0"), b.wall(whole, "0,1"), b.wall(half, "0", "1"), b.wall(oneRow, "0,1"))
	twoCores, twoProcesses, startUp := times[0].Over(times[1]), times[0].Over(times[2]), times[3]
	measure.Table("Cores, start-up, memory and size", "Measure", "Result", "Worst round")
	measure.Row("Two cores against one, %d rows, median | %.2f× | %.2f×", 2*b.rows, twoCores.Median(), slices.Min(twoCores))
	measure.Row("The machine's own gain: two processes with half each | %.2f× | %.2f×", twoProcesses.Median(), slices.Min(twoProcesses))
	measure.Row("A run of one row, median | %.0f ms | %.0f ms", 1000*startUp.Median(), 1000*slices.Max(startUp))
	for _, rows := range []int{b.rows, 10 * b.rows} {
		measure.Row("Peak memory, %d rows | %.0f MB |", rows, b.runJostle(rows, "0,1").PeakMB)
	}
	embedded := measure.Must(os.Stat(filepath.Join(b.work, "embedded")))
	measure.Row("A stripped program with only `rules` | %.1f MB |", float64(embedded.Size())/1e6)
}

// wall times one process on each set of cores, all at once. Nothing watches their memory, which would
// take time from a run that has both cores.
func (b *bench) wall(data string, cores ...string) func() float64 {
	return func() float64 {
		var commands []*exec.Cmd
		start := time.Now()
		for _, set := range cores {
			cmd := b.jostleOn(set, data)
			measure.Check(cmd.Start())
			commands = append(commands, cmd)
		}
		for _, cmd := range commands {
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed {
				measure.Check(err)
			}
		}
		return time.Since(start).Seconds()
	}
}
