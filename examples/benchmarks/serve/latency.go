package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/internal/load"
)

// reportLatency sends each request to the model and then through the proxy, and takes the difference.
// The model has no pause between tokens, so a stream's figure is all of the proxy's work on it.
func (b *bench) reportLatency() {
	model, policy := httptest.NewServer(load.Model()), filepath.Join(b.work, "latency.toml")
	defer model.Close()
	measure.Check(os.WriteFile(policy, []byte(load.Policy), 0o644))
	server := measure.Must(load.Start(b.jostle, policy, "--upstream", model.URL))
	defer func() { measure.Check(server.Stop()) }()
	outputs, count := measure.ModelOutputs(), max(1, b.requests/10)
	measure.Table(fmt.Sprintf("Time that the proxy adds with `has_pii` and `has_secret`, over %d real outputs, one at a time", count),
		"API", "Reply", "Direct, median", "Added, median", "Added, 99th percentile", "Added, most")
	for _, api := range load.APIs {
		for _, kind := range []string{"Whole", "A stream of one token", "A stream, to its end"} {
			var direct, added []float64
			for i := range count {
				order := load.Order{Input: outputs[i*len(outputs)/count], Stream: kind != "Whole"}
				if kind == "A stream of one token" {
					order.Input = "Yes."
				}
				alone := b.milliseconds(model.URL+api.Path, order.Body())
				direct, added = append(direct, alone), append(added, b.milliseconds(server.URL+api.Path, order.Body())-alone)
			}
			measure.Row("%s | %s | %.2f ms | %.2f ms | %.2f ms | %.2f ms",
				api.Name, kind, percentile(direct, 0.5), percentile(added, 0.5), percentile(added, 0.99), percentile(added, 1))
		}
	}
}

func (b *bench) milliseconds(url, body string) float64 {
	start := time.Now()
	measure.Must(b.post(url, body))
	return time.Since(start).Seconds() * 1000
}
