package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

func reportLoading(host plugins.Host, modules map[string][]byte) {
	measure.Table("Plugins: wall time to hash, prepare, compile, start and configure", "Guest", "Module", "First load", "Cached load, median", "Slowest")
	for _, guest := range []string{"rust", "go", "ts"} {
		var times measure.Rounds
		for range 1 + *rounds {
			// The pause spreads the loads over the machine's slow and quick spells.
			time.Sleep(300 * time.Millisecond)
			runtime.GC()
			start := time.Now()
			plugin := load(host, guest)
			times = append(times, time.Since(start).Seconds()*1000)
			measure.Check(plugin.Close())
		}
		first, cached := times[0], times[1:]
		measure.Row("%s | %d kB | %.0f ms | %.0f ms | %.0f ms", guest, len(modules[guest])/1000, first, cached.Median(), slices.Max(cached))
	}
}

func reportMemory(host plugins.Host, inputs []sdk.Input) {
	const few, many = 10, 100 // passes over the inputs
	measure.Table("Plugins: the heap that a plugin holds, its guest's memory included",
		"Guest", fmt.Sprintf("After %d rows", few*len(inputs)), fmt.Sprintf("After %d rows", many*len(inputs)))
	for _, guest := range []string{"rust", "go"} {
		before, plugin := liveMB(), load(host, guest)
		perturb := measure.Must(plugin.Offer.Perturbations[0].New(nil))
		heldAfter := func(passes int) float64 {
			for range passes {
				runAll(perturb, inputs, func([]sdk.Edit) {})
			}
			return liveMB() - before
		}
		measure.Row("%s | %.1f MB | %.1f MB", guest, heldAfter(few), heldAfter(many-few))
		measure.Check(plugin.Close())
	}
}

func liveMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
