// Serve measures jostle serve on loopback: /v1/check against OPA's server, the time that the proxy
// adds, and many streams at once.
//
//	go run ./serve [-parts check,latency,load] [-requests 20000] [-rounds 5] [-streams 1000] [-duration 1m]
//
// It needs Linux, and builds OPA once.
package main

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/internal/load"
)

type bench struct {
	requests, rounds, streams int
	duration                  time.Duration
	work, jostle              string
	client                    *http.Client
}

func main() {
	b := bench{client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections, DisableCompression: true}, Timeout: time.Minute}}
	flag.IntVar(&b.requests, "requests", 20_000, "the requests of a round to /v1/check; the proxy gets a tenth of that")
	flag.IntVar(&b.rounds, "rounds", 5, "how often each server is measured")
	flag.IntVar(&b.streams, "streams", 1000, "the streams at once")
	flag.DurationVar(&b.duration, "duration", time.Minute, "how long the streams go on")
	parts := flag.String("parts", "check,latency,load", "the parts to run")
	measure.Main(func(dir string) {
		b.work, b.jostle = dir, measure.Jostle(dir)
		for name := range strings.SplitSeq(*parts, ",") {
			part := map[string]func(){"check": b.compareWithOPA, "latency": b.reportLatency, "load": b.reportLoad}[name]
			if part == nil {
				measure.Fail("there is no part %q", name)
			}
			part()
		}
	})
}

func (b *bench) post(url, body string) ([]byte, error) {
	response, err := b.client.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: status %d: %s", url, response.StatusCode, answer)
	}
	return answer, err
}

func (b *bench) reportLoad() {
	const pause = 50 * time.Millisecond
	l := measure.Must(load.New(b.jostle, b.work))
	defer func() { measure.Check(l.Stop()) }()
	result := measure.Must(l.Run(b.streams, b.duration, pause))
	measure.Table(fmt.Sprintf("%d clients for %s, a token every %s, with the decision log on", b.streams, b.duration, pause), "Figure", "Value")
	for _, fate := range load.Fates {
		measure.Row("Streams: %s | %d", fate, result.Streams[fate])
	}
	measure.Row("Most streams at once in the proxy | %d", result.AtOnce)
	measure.Row("Reloads | %d", result.Reloads)
	measure.Row("Streams that leaked, differed or were dropped | %d", len(result.Faults))
	measure.Row("Peak memory | %.0f MB", measure.PeakMB(l.PID()))
	measure.Row("Goroutines before and afterward | %d, %d", result.GoroutinesBefore, result.GoroutinesAfterward)
	if len(result.Faults) > 0 {
		measure.Fail("the first fault: %w", result.Faults[0])
	}
}

func percentile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1))]
}
