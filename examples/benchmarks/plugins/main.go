// Command plugins runs three transforms natively, in jostle's sandbox with its limits on, and in
// Extism. It also runs two in TypeScript. It needs cargo with the target wasm32-unknown-unknown, and clang.
package main

import (
	"context"
	"flag"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build/script"
	"github.com/jostle/jostle/sdk"
)

const batchRows = 256

var (
	rows       = flag.Int("rows", 10_000, "the sentences of a round")
	rounds     = flag.Int("rounds", 15, "how often each runner runs")
	withExtism = flag.Bool("extism", true, "also run Extism")
	ctx        = context.Background()
	// proposals is reused by every batch, as in the engine.
	proposals = make([]sdk.Proposal, batchRows)
)

func main() { measure.Main(run) }

func run(dir string) {
	module := func(folder string) []byte { return measure.Must(script.Module(ctx, measure.Source(folder), dir)) }
	modules := map[string][]byte{"go": module("plugins/guests/go"), "rust": module("plugins/guests/rust"), "money": module("../plugins/money")}
	modules["ts"] = module("plugins/guests/ts")
	if *withExtism {
		modules["extism"] = module("plugins/guests/extism")
	}
	host := plugins.Host{CacheDir: dir, ReadFile: func(guest string) ([]byte, error) { return modules[guest], nil }}
	inputs := readInputs()
	reportLoading(host, modules)
	reportMemory(host, inputs)
	reportSpeed(host, modules["extism"], inputs)
	reportScript(host, inputs)
}

// readInputs repeats the news, captions and forum posts of STS-B, each time with another seed.
func readInputs() []sdk.Input {
	var sentences []string
	for line := range strings.Lines(measure.ReadData("stsb/dev.tsv")) {
		sentences = append(sentences, strings.Split(line, "\t")[7:9]...)
	}
	sentences = sentences[2:] // the header
	random, inputs := sdk.NewRand(1), make([]sdk.Input, *rows)
	for i := range inputs {
		inputs[i] = sdk.Input{Text: sentences[i%len(sentences)], Seed: random.Uint64()}
	}
	return inputs
}

func load(host plugins.Host, guest string) *plugins.Plugin {
	return measure.Must(host.Load(ctx, plugins.Spec{Name: guest, Path: guest}))
}

// offered returns the perturbations of some guests, by name.
func offered(host plugins.Host, guests ...string) map[string]sdk.Perturber {
	byName := map[string]sdk.Perturber{}
	for _, guest := range guests {
		for _, perturbation := range load(host, guest).Offer.Perturbations {
			byName[strings.TrimPrefix(perturbation.Name, guest+".")] = measure.Must(perturbation.New(nil))
		}
	}
	return byName
}

// runAll lends the edits of each input to use.
func runAll(perturb sdk.Perturber, inputs []sdk.Input, use func([]sdk.Edit)) {
	for batch := range slices.Chunk(inputs, batchRows) {
		measure.Check(perturb(ctx, batch, proposals[:len(batch)]))
		for i := range batch {
			use(measure.Must(proposals[i].Edits, proposals[i].Err))
			proposals[i].Reset()
		}
	}
}
