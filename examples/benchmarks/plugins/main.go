// This benchmark runs one transform natively, in jostle's sandbox with its limits on, and in Extism
// with its timeout on. It needs cargo with the target wasm32-unknown-unknown.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	extism "github.com/extism/go-sdk"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/benchmarks/plugins/leet"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build"
	"github.com/jostle/jostle/sdk"
)

const (
	rows, rowBytes, batchRows = 16384, 100, 256
	rounds                    = 41
	soakRows                  = 1_000_000
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// transform fills out with the new text of each input.
type transform func(in []sdk.Input, out []string)

func main() {
	dir := must(os.MkdirTemp("", "jostle-benchmark-"))
	defer os.RemoveAll(dir)
	modules := map[string][]byte{}
	for _, guest := range []string{"go", "rust", "extism"} {
		modules[guest] = must(build.Module(ctx, filepath.Join(measure.Root(), "examples", "benchmarks", "plugins", "guests", guest), ""))
	}
	host := plugins.Host{CacheDir: dir, ReadFile: func(guest string) ([]byte, error) { return modules[guest], nil }}
	inputs := makeInputs()
	reportLoading(host, modules)
	reportSpeed(host, modules["extism"], inputs)
	reportMemory(host, inputs)
}

// makeInputs returns distinct rows, since equal ones would flatter the branch predictor.
func makeInputs() []sdk.Input {
	words := strings.Fields("the a this film story acting was is not quite very good poor slow and but with moments of real charm that never lasts")
	random, inputs := sdk.NewRand(1), make([]sdk.Input, rows)
	for i := range inputs {
		var text string
		for len(text) < rowBytes {
			text += words[random.IntN(len(words))] + " "
		}
		inputs[i] = sdk.Input{Text: text[:rowBytes], Seed: random.Uint64()}
	}
	return inputs
}

func load(host plugins.Host, guest string) *plugins.Plugin {
	return must(host.Load(ctx, plugins.Spec{Name: guest, Path: guest}))
}

func viaSDK(perturbation sdk.Perturbation) transform {
	perturb, proposals := must(perturbation.New(nil)), make([]sdk.Proposal, batchRows)
	return func(in []sdk.Input, out []string) {
		must(0, perturb(ctx, in, proposals[:len(in)]))
		for i := range in {
			out[i] = must(proposals[i].Edits, proposals[i].Err)[0].Text
			proposals[i].Reset()
		}
	}
}

func viaExtism(module []byte, timeout time.Duration) transform {
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: module}}, Timeout: uint64(timeout.Milliseconds())}
	plugin := must(extism.NewPlugin(ctx, manifest, extism.PluginConfig{EnableWasi: true}, nil))
	var request []byte
	return func(in []sdk.Input, out []string) {
		request = request[:0]
		for i := range in {
			request = append(append(request, in[i].Text...), '\n')
		}
		_, reply, err := plugin.Call("leet", request)
		rest := string(must(reply, err))
		for i := range in {
			out[i], rest, _ = strings.Cut(rest, "\n")
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func runAll(run transform, inputs []sdk.Input, out []string) {
	for start := 0; start < len(inputs); start += batchRows {
		run(inputs[start:start+batchRows], out[start:])
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func version(module string) string {
	info, _ := debug.ReadBuildInfo()
	return info.Deps[slices.IndexFunc(info.Deps, func(dep *debug.Module) bool { return dep.Path == module })].Version
}

func reportSpeed(host plugins.Host, extismModule []byte, inputs []sdk.Input) {
	const native, goGuest, extismTimed = 0, 2, 3
	peer := "Extism " + version("github.com/extism/go-sdk") + ", Go guest, timeout "
	contestants := []struct {
		name, target string
		run          transform
		times        []float64
	}{
		{name: "Native Go", run: viaSDK(leet.Perturbation())},
		{name: "jostle, Rust guest, limits on", target: "at most 1.5×", run: viaSDK(load(host, "rust").Offer.Perturbations[0])},
		{name: "jostle, Go guest, limits on", target: "at most 3×", run: viaSDK(load(host, "go").Offer.Perturbations[0])},
		{name: peer + "on", run: viaExtism(extismModule, 5*time.Second)},
		{name: peer + "off", run: viaExtism(extismModule, 0)},
	}
	// They take turns, and the best round of each counts, as the one that other work disturbed least.
	for range rounds {
		for i := range contestants {
			c, out := &contestants[i], make([]string, rows)
			start := cpuTime()
			runAll(c.run, inputs, out)
			c.times = append(c.times, float64(cpuTime()-start)/rows)
			if !slices.EqualFunc(out, inputs, func(got string, in sdk.Input) bool { return got == leet.Text(in.Text) }) {
				log.Fatalf("%s gives other text", c.name)
			}
		}
	}
	table := [][]string{{"Runner", "CPU ns a row, at best", "Against native", "In the median round", "Target"}}
	for _, c := range contestants {
		best, usual := slices.Min(c.times)/slices.Min(contestants[native].times), median(c.times)/median(contestants[native].times)
		table = append(table, []string{c.name, fmt.Sprintf("%.0f", slices.Min(c.times)), fmt.Sprintf("%.2f×", best), fmt.Sprintf("%.2f×", usual), c.target})
	}
	share := slices.Min(contestants[goGuest].times) / slices.Min(contestants[extismTimed].times)
	usualShare := median(contestants[goGuest].times) / median(contestants[extismTimed].times)
	table = append(table, []string{"jostle's Go guest as a share of Extism's, timeout on", "", fmt.Sprintf("%.2f", share), fmt.Sprintf("%.2f", usualShare), "at most 0.2"})
	measure.Table(fmt.Sprintf("Plugins: a %d-byte transform in batches of %d (wazero %s, %s)", rowBytes, batchRows, version("github.com/tetratelabs/wazero"), runtime.Version()), table...)
}

func reportLoading(host plugins.Host, modules map[string][]byte) {
	table := [][]string{{"Guest", "Module", "First load", "Cached load, median", "At best", "Target"}}
	for _, guest := range []string{"rust", "go"} {
		var times []float64
		for range 1 + rounds {
			// The pause spreads the loads over the machine's slow and quick spells.
			time.Sleep(300 * time.Millisecond)
			runtime.GC()
			start := time.Now()
			plugin := load(host, guest)
			times = append(times, time.Since(start).Seconds()*1000)
			must(0, plugin.Close())
		}
		table = append(table, []string{guest, fmt.Sprintf("%d kB", len(modules[guest])/1000), fmt.Sprintf("%.0f ms", times[0]), fmt.Sprintf("%.0f ms", median(times[1:])), fmt.Sprintf("%.0f ms", slices.Min(times[1:])), "under 100 ms"})
	}
	measure.Table("Plugins: wall time to hash, prepare, compile, start and configure", table...)
}

func reportMemory(host plugins.Host, inputs []sdk.Input) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	table := [][]string{{"Guest", "After 100,000 rows", "After 1,000,000 rows", "Target"}}
	for _, guest := range []string{"rust", "go"} {
		before, plugin := live(), load(host, guest)
		run, out, row, done := viaSDK(plugin.Offer.Perturbations[0]), make([]string, rows), []string{guest}, 0
		for _, until := range []int{soakRows / 10, soakRows} {
			for ; done < until; done += rows {
				runAll(run, inputs, out)
			}
			clear(out)
			row = append(row, fmt.Sprintf("%.1f MB", live()-before))
		}
		table = append(table, append(row, "flat"))
		must(0, plugin.Close())
	}
	measure.Table("Plugins: the heap that a plugin holds, its guest's memory included", table...)
}
