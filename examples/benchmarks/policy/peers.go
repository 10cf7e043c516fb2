package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// program is a peer, or one of the doors to jostle's rules: the command, and the package with bytes or a map.
type program struct {
	name   string
	rows   int
	run    func() measure.Usage
	peakMB float64
}

func (p *program) secondsARow() float64 {
	usage := p.run()
	p.peakMB = max(p.peakMB, usage.PeakMB)
	return usage.CPU.Seconds() / float64(p.rows)
}

func (b *bench) comparePeers(peers []string) {
	if b.failures = b.countFailures(b.rows); slices.Contains(b.failures, 0) {
		measure.Fail("a rule that never fails cannot show that the programs agree: %v", b.failures)
	}
	doors := []string{"command", "raw", "embedded"}
	var programs []*program
	var contestants []func() float64
	for _, name := range slices.Concat(doors, peers) {
		p := b.prepare(name)
		programs, contestants = append(programs, p), append(contestants, p.secondsARow)
	}
	times := measure.TakeTurns(b.rounds, contestants...)
	measure.Table(fmt.Sprintf("Six rules on one core, %d rounds, with the same failures in all programs: %v", b.rounds, b.failures),
		"Program", "Rows", "Rows per CPU second, median", "Slowest round", "Peak memory")
	for i, p := range programs {
		measure.Row("%s | %d | %.0f | %.0f | %.0f MB", p.name, p.rows, 1/times[i].Median(), 1/slices.Max(times[i]), p.peakMB)
	}
	measure.Table("Each door against each peer", "Door", "Peer", "Times the peer's speed, median", "Lowest round")
	for door := range doors {
		for peer := len(doors); peer < len(programs); peer++ {
			ratios := times[peer].Over(times[door])
			measure.Row("%s | %s | %.2f× | %.2f×", programs[door].name, programs[peer].name, ratios.Median(), slices.Min(ratios))
		}
	}
}

func (b *bench) prepare(name string) *program {
	build := func() string { return measure.Build(measure.Source("policy/"+name), b.work) }
	switch name {
	case "command":
		return &program{name: "`jostle run`", rows: b.rows, run: func() measure.Usage { return b.runJostle(b.rows, "0") }}
	case "raw":
		return b.goProgram("Package `rules`, on raw JSON", build())
	case "embedded":
		return b.goProgram("Package `rules`, after encoding/json", build())
	case "plain":
		return b.goProgram("Go loop (encoding/json, strings, regexp)", build())
	case "opa":
		binary := build()
		return b.goProgram(fmt.Sprintf("OPA %s, prepared query", measure.Run(exec.Command(binary)).Stdout), binary)
	case "promptfoo":
		return b.promptfoo()
	}
	measure.Fail("there is no peer %q", name)
	return nil
}

// goProgram is for a binary that prints the failures of each rule.
func (b *bench) goProgram(name, binary string) *program {
	return &program{name: name, rows: b.rows, run: func() measure.Usage {
		usage := measure.Run(onCores("0", binary, b.dataFile(b.rows), measure.Source("policy/policy.toml")))
		if got := string(bytes.TrimSpace(usage.Stdout)); got != fmt.Sprint(b.failures) {
			measure.Fail("%s counts %s failures, and jostle %v", name, got, b.failures)
		}
		return usage
	}}
}
