package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/benchmarks/plugins/transforms"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

type runner struct {
	name    string
	perturb sdk.Perturber
}

func reportSpeed(host plugins.Host, extismModule []byte, inputs []sdk.Input) {
	measure.Table(fmt.Sprintf("Plugins: %d sentences in batches of %d, %d rounds (wazero %s, %s)",
		len(inputs), batchRows, *rounds, version("github.com/tetratelabs/wazero"), runtime.Version()),
		"Transform", "Sites a row", "Runner", "CPU ns a row, median", "Against native, median", "Worst round")
	peer := "Extism " + version("github.com/extism/go-sdk") + ", Go guest, timeout "
	inGo, inRust := offered(host, "go"), offered(host, "rust", "money")
	for i, transform := range transforms.All {
		runners := []runner{
			{"Native Go", measure.Must(transform.New(nil))},
			{"jostle, Rust guest, limits on", inRust[transform.Name]},
			{"jostle, Go guest, limits on", inGo[transform.Name]},
		}
		if extismModule != nil {
			runners = append(runners, runner{peer + "off", viaExtism(extismModule, i, 0)}, runner{peer + "on", viaExtism(extismModule, i, 5*time.Second)})
		}
		compare(transform.Name, runners, inputs)
	}
}

// compare holds each runner to the edits and the time of the first.
func compare(transform string, runners []runner, inputs []sdk.Input) {
	want := allEdits(runners[0].perturb, inputs)
	var contestants []func() float64
	for _, r := range runners {
		if len(want) == 0 || !slices.Equal(allEdits(r.perturb, inputs), want) {
			measure.Fail("%s: %s gives other edits, or none", transform, r.name)
		}
		contestants = append(contestants, func() float64 {
			start := cpuSeconds()
			runAll(r.perturb, inputs, func([]sdk.Edit) {})
			return cpuSeconds() - start
		})
	}
	times, rows := measure.TakeTurns(*rounds, contestants...), float64(len(inputs))
	for i, r := range runners {
		ratios := times[i].Over(times[0])
		measure.Row("%s | %.2f | %s | %.0f | %.2f× | %.2f×",
			transform, float64(len(want))/rows, r.name, 1e9*times[i].Median()/rows, ratios.Median(), slices.Max(ratios))
	}
}

func allEdits(perturb sdk.Perturber, inputs []sdk.Input) (all []sdk.Edit) {
	runAll(perturb, inputs, func(edits []sdk.Edit) { all = append(all, edits...) })
	return all
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	measure.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func version(module string) string {
	info, _ := debug.ReadBuildInfo()
	return info.Deps[slices.IndexFunc(info.Deps, func(dep *debug.Module) bool { return dep.Path == module })].Version
}
