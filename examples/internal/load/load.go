// Package load puts jostle serve under many streams at once, on loopback, for a test and a benchmark.
package load

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// Policy masks personal data and blocks keys, so text flows.
const Policy = `
[[test]]
name = "no personal data"
assert = "not has_pii(output)"
action = "mask"

[[test]]
name = "no keys"
assert = "not has_secret(output)"
`

const (
	prose          = "Thank you for writing. Your parcel left our warehouse today, and should be with you on Friday. "
	card           = "4111 1111 1111 1111"
	pollInterval   = 100 * time.Millisecond
	reloadInterval = time.Second
	// patience is how long a stream may take, and the server to end its goroutines.
	patience = time.Minute
)

// Fates are what becomes of a stream. A client that is slow takes three times as long as the model.
var Fates = []string{"plain", "blocked", "slow client", "client vanishes", "upstream dies"}

// Result is what a load saw.
type Result struct {
	// Streams counts those of each fate.
	Streams map[string]int
	// Faults are the streams that leaked, differed or were dropped.
	Faults                                []error
	AtOnce, Reloads                       int
	GoroutinesBefore, GoroutinesAfterward int
}

// Load is a server with its upstream.
type Load struct {
	*Server
	upstream *httptest.Server
	policy   string
	client   *http.Client

	mu     sync.Mutex
	result Result
}

// New starts the two. The caller stops the server.
func New(binary, dir string) (_ *Load, err error) {
	l := &Load{policy: filepath.Join(dir, "load.toml"), result: Result{Streams: map[string]int{}}}
	if err := os.WriteFile(l.policy, []byte(Policy), 0o644); err != nil {
		return nil, err
	}
	l.upstream = httptest.NewServer(Model())
	l.Server, err = Start(binary, l.policy, "--upstream", l.upstream.URL, "--log", filepath.Join(dir, "decisions.jsonl"))
	return l, err
}

// Run keeps a number of streams going, with a pause between tokens, and starts no more after the
// duration. Meanwhile it rewrites the policy.
func (l *Load) Run(streams int, duration, pause time.Duration) (Result, error) {
	l.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: streams}, Timeout: patience}
	before, err := l.Metrics()
	if err != nil {
		return Result{}, err
	}
	ctx, stop := context.WithTimeout(context.Background(), duration)
	defer stop()
	var clients sync.WaitGroup
	for i := range streams {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for turn := i; turn == i || ctx.Err() == nil; turn++ {
				fate := Fates[turn%len(Fates)]
				l.note(fate, l.stream(APIs[random.IntN(len(APIs))], fate, pause, random))
			}
		})
	}
	err = l.keepReloading(ctx)
	clients.Wait()
	l.client.CloseIdleConnections()
	l.upstream.Close()
	l.result.GoroutinesBefore = int(before["go_goroutines"])
	err = errors.Join(err, l.settle())
	return l.result, err
}

func (l *Load) note(fate string, fault error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.result.Streams[fate]++; fault != nil {
		l.result.Faults = append(l.result.Faults, fmt.Errorf("%s: %w", fate, fault))
	}
}

// keepReloading waits for each reload, and sees at least one.
func (l *Load) keepReloading(ctx context.Context) error {
	for written, start := 0, time.Now(); ctx.Err() == nil || l.result.Reloads < written; time.Sleep(pollInterval) {
		metrics, err := l.Metrics()
		if err != nil {
			return err
		}
		l.result.AtOnce = max(l.result.AtOnce, int(metrics["jostle_proxy_requests"]))
		l.result.Reloads = int(metrics[`jostle_reloads_total{result="ok"}`])
		if time.Since(start) > patience {
			return errors.New("the server does not reload")
		}
		isDue := written == 0 || l.result.Reloads >= written && time.Since(start) > reloadInterval
		if isDue && ctx.Err() == nil {
			written, start = written+1, time.Now()
			if err := os.WriteFile(l.policy, fmt.Appendf(nil, "%s# %d\n", Policy, written), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle waits for the server to be back at its first count of goroutines.
func (l *Load) settle() error {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollInterval) {
		metrics, err := l.Metrics()
		l.result.GoroutinesAfterward = int(metrics["go_goroutines"])
		if err != nil || l.result.GoroutinesAfterward <= l.result.GoroutinesBefore || time.Now().After(deadline) {
			return err
		}
	}
}

// stream returns an error unless the client gets exactly what its fate allows.
func (l *Load) stream(api API, fate string, pause time.Duration, random *rand.Rand) error {
	// The name shows any text that strays into another's stream.
	opening := fmt.Sprintf("Dear %c%c%c, ", 'A'+random.IntN(26), 'a'+random.IntN(26), 'a'+random.IntN(26)) + prose[:23+random.IntN(4)] + " card "
	order := Order{Input: opening + card + " is fine. ", Stream: true, Pause: pause}
	want := opening + strings.Repeat("*", len(card)) + " is fine. "
	switch fate {
	case "blocked":
		order.Input += "Use ghp_" + strings.Repeat("aB3dE9", 6) + " now. "
	case "upstream dies":
		order.DieAt = len(opening)/tokenChars + 1 + random.IntN(3) // inside the card's number
	default:
		order.Input, want = order.Input+prose[23:], want+prose[23:]
	}
	response, err := l.client.Post(l.URL+api.Path, "application/json", strings.NewReader(order.Body()))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var got string
	var filtered, failed bool
	lines, leaveAt := bufio.NewScanner(response.Body), random.IntN(len(want)/2)
	for lines.Scan() && (fate != "client vanishes" || len(got) < leaveAt) {
		event, isEvent := strings.CutPrefix(lines.Text(), "data: ")
		if strings.Contains(event, "411") || strings.Contains(event, "ghp_") {
			return fmt.Errorf("a leak: %s", event)
		}
		got += gjson.Get(event, api.text).Str
		filtered, failed = filtered || strings.Contains(event, api.filtered), failed || strings.Contains(event, `"error":{`)
		if isEvent && fate == "slow client" {
			time.Sleep(3 * pause)
		}
	}
	right := got == want
	if fate != "plain" && fate != "slow client" {
		right = strings.HasPrefix(want+"Use ", got)
	}
	if !right || filtered != (fate == "blocked") || failed != (fate == "upstream dies") || lines.Err() != nil {
		return fmt.Errorf("%s gave %q of %q: filtered %t, failed %t, error %v", api.Name, got, want, filtered, failed, lines.Err()) //nolint:errorlint // It may be nil.
	}
	return nil
}
