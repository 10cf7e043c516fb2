//go:build integration

package main

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/cmd/internal/cli"
	"github.com/jostle/jostle/engine/report"
)

// TestMain lets the test binary stand in for both commands and for the model.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 {
		switch os.Args[1] {
		case "run", "worker":
			main()
		case "jostle":
			os.Exit(cli.Main(os.Args[2:]))
		case "model":
			model()
			return
		}
	}
	os.Exit(m.Run())
}

// model logs the time of each call with its worker's id. Under $STALL_AFTER it goes silent mid-shard.
func model() {
	log, _ := os.OpenFile("calls", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	lines := bufio.NewScanner(os.Stdin)
	for answered := 0; lines.Scan(); answered++ {
		if os.Getenv("STALL_AFTER") == strconv.Itoa(answered) {
			_ = os.WriteFile("stalled", nil, 0o600)
			for lines.Scan() {
			}
			return
		}
		var request struct {
			ID    int
			Input string
		}
		_ = json.Unmarshal(lines.Bytes(), &request)
		fmt.Fprintln(log, time.Now().UnixMilli(), os.Getppid())
		time.Sleep(2 * time.Millisecond)
		fmt.Printf("{\"id\": %d, \"output\": %t}\n", request.ID, strings.Contains(request.Input, "good"))
	}
}

type rig struct {
	*testing.T
	dir, self, address string
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = r.dir, r.Output(), time.Second
	cmd.Env = append(os.Environ(), "TEMPORAL_ADDRESS="+r.address, "JOSTLE_CACHE_DIR="+filepath.Join(r.dir, "cache"))
	return cmd
}

func (r rig) background(cmd *exec.Cmd) *exec.Cmd {
	r.must(cmd.Start())
	r.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func (r rig) await(what string, done func() bool) {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Minute)
	defer cancel()
	for !done() {
		if time.Sleep(100 * time.Millisecond); ctx.Err() != nil {
			r.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (r rig) read(name string) string {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	r.must(err)
	return string(text)
}

func newRig(t *testing.T) rig {
	r := rig{T: t, dir: t.TempDir()}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.address = listener.Addr().String()
	r.must(listener.Close())
	r.self, err = os.Executable()
	r.must(err)
	_, port, _ := net.SplitHostPort(r.address)
	server := r.command("temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--log-level", "never")
	r.background(server)
	r.await("the server", func() bool {
		health := r.command("temporal", "operator", "namespace", "describe", "--namespace", "default")
		health.Stderr = nil
		return health.Run() == nil
	})
	rows := "text,label\n"
	for i := range 240 {
		rows += fmt.Sprintf("confidential review %d was %s,%t\n", i, []string{"good", "poor"}[i%2], i%2 == 0 != (i%9 == 0))
	}
	r.must(os.WriteFile(filepath.Join(r.dir, "rows.csv"), []byte(rows), 0o600))
	r.must(os.WriteFile(filepath.Join(r.dir, "jostle.toml"), fmt.Appendf(nil, `task = "classification"
include = "noise.toml"
data.path = "rows.csv"
model = { type = "command", command = [%q, "model"] }
[[test]]
threshold = "accuracy > 0.8 && p95(len(input)) > 10"
[[test]]
name = "add_typo"
min_pass_rate = 0.5
`, r.self), 0o600))
	r.must(os.WriteFile(filepath.Join(r.dir, "noise.toml"), []byte(`test = { perturb = "add_typo", prob = 0.3, count = 2 }`), 0o600))
	return r
}

func TestOnARealServer(t *testing.T) {
	r := newRig(t)
	r.must(r.command(r.self, "jostle", "run", "--all-cases", "--shrink=3", "--out", "single").Run())
	doomed := r.command(r.self, "worker")
	doomed.Env = append(doomed.Env, "STALL_AFTER=20")
	r.background(doomed)
	r.background(r.command(r.self, "worker"))

	t.Run("a killed worker loses and repeats no case", func(t *testing.T) {
		r := rig{t, r.dir, r.self, r.address}
		run := r.command(r.self, "run", "--all-cases", "--shrink=3", "--shards=8", "--parallel=8", "--id=killed", "--set", "model.version='s3cret'", "--out", "merged")
		r.must(run.Start())
		r.await("a worker to be mid-shard", func() bool {
			_, err := os.Stat(filepath.Join(r.dir, "stalled"))
			return err == nil
		})
		r.must(doomed.Process.Kill())
		r.must(run.Wait())
		var reports [2]*report.Report
		for i, dir := range []string{"single", "merged"} {
			var err error
			reports[i], err = report.Read(filepath.Join(r.dir, dir))
			r.must(err)
			reports[i].Seconds, reports[i].Model = 0, nil
		}
		if !reflect.DeepEqual(reports[0], reports[1]) || reports[0].Tests[0].Failed == 0 {
			t.Errorf("the reports differ:\n%s\n%s", r.read("single/report.json"), r.read("merged/report.json"))
		}
		if cases := r.read("merged/cases.jsonl"); cases != r.read("single/cases.jsonl") || strings.Count(cases, "\n") < 600 {
			t.Error("the cases differ")
		}
		history, err := r.command("temporal", "workflow", "show", "--workflow-id=killed", "--output=json").Output()
		r.must(err)
		text := string(history)
		for _, payload := range regexp.MustCompile(`"data": "([^"]*)"`).FindAllStringSubmatch(text, -1) {
			plain, _ := base64.StdEncoding.DecodeString(payload[1])
			text += string(plain)
		}
		if !strings.Contains(text, `"attempt": 2`) || !strings.Contains(text, "RateShare") ||
			strings.Contains(text, "confidential") || strings.Contains(text, "s3cret") {
			t.Errorf("the history shows no retry, or more than references:\n%s", text)
		}
	})

	r.background(r.command(r.self, "worker"))
	t.Run("the rate limit holds across workers", func(t *testing.T) {
		r := rig{t, r.dir, r.self, r.address}
		r.must(os.Remove(filepath.Join(r.dir, "calls")))
		r.must(r.command(r.self, "run", "--limit=40", "--shards=2", "--parallel=2", "--set", "model.rate_limit=20").Run())
		var times []int64
		workers := map[int]bool{}
		for line := range strings.Lines(r.read("calls")) {
			var at int64
			var worker int
			_, err := fmt.Sscan(line, &at, &worker)
			r.must(err)
			times, workers[worker] = append(times, at), true
		}
		// A lower bound, which a slow machine cannot break. A second is allowed for the models' start.
		if took := slices.Max(times) - slices.Min(times); len(workers) != 2 || len(times) < 80 || took < int64(len(times)-20)*1000/20 {
			t.Errorf("%d workers made %d calls in %d ms", len(workers), len(times), took)
		}
	})

	t.Run("a wrong suite is not retried", func(t *testing.T) {
		r := rig{t, r.dir, r.self, r.address}
		run := r.command(r.self, "run", "--set", "data.input=txet")
		run.Stderr = nil
		if text, _ := run.CombinedOutput(); run.ProcessState.ExitCode() != 2 || !strings.Contains(string(text), `no column "txet"`) {
			t.Errorf("exit code %d: %s", run.ProcessState.ExitCode(), text)
		}
	})
}

func TestEveryPromisedFlagIsKept(t *testing.T) {
	r := rig{T: t, dir: "../../docs", self: os.Args[0]}
	promised := regexp.MustCompile(`(?m)^command jostle-temporal (\w+) (--\S+)$`).FindAllStringSubmatch(r.read("api.txt"), -1)
	if len(promised) == 0 {
		t.Fatal("docs/api.txt promises no flag")
	}
	for _, match := range promised {
		if help, _ := r.command(r.self, match[1], "--help").Output(); !strings.Contains(string(help), match[2]+" ") {
			t.Errorf("promised, and now gone: %s", match[0])
		}
	}
}
