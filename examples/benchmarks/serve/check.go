package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/internal/load"
	"github.com/tidwall/gjson"
)

const (
	opaVersion  = "v1.22.4"
	connections = 16
)

// checker is a server of the six rules.
type checker struct {
	name, url string
	pid       int
	// request has a %s for the record, and failed is the path to the list of broken rules in an answer.
	request, failed string
	// failures has the count of broken rules for each request of the last round.
	failures []int64
}

func (b *bench) compareWithOPA() {
	var records []string
	// The first three break the rules that no real output does.
	for _, output := range append([]string{"As an AI assistant, I cannot.", "Use sk-" + strings.Repeat("a1", 20), "N/A"}, measure.ModelOutputs()...) {
		records = append(records, string(measure.Must(json.Marshal(map[string]string{"response": output}))))
	}
	server := measure.Must(load.Start(b.jostle, measure.Source("policy/policy.toml")))
	defer func() { measure.Check(server.Stop()) }()
	opa, address := b.startOPA()
	defer func() { _ = opa.Process.Kill(); _ = opa.Wait() }()
	checkers := []*checker{
		{name: "`jostle serve`, `/v1/check`", url: server.URL + "/v1/check", pid: server.PID(), request: "%s", failed: "violations.#"},
		{name: "OPA " + opaVersion + ", `opa run --server`, logging errors only", url: address + "/v1/data/policy/failed", pid: opa.Process.Pid, request: `{"input":%s}`, failed: "result.#"},
	}
	times := measure.TakeTurns(b.rounds,
		func() float64 { return b.secondsARequest(checkers[0], records) },
		func() float64 { return b.secondsARequest(checkers[1], records) })
	if !slices.Equal(checkers[0].failures, checkers[1].failures) || slices.Max(checkers[0].failures) == 0 {
		measure.Fail("the servers do not find the same failures")
	}
	measure.Table(fmt.Sprintf("Six rules over HTTP: %d rounds of %d requests on %d connections, with as many failures in each answer", b.rounds, b.requests, connections),
		"Server", "Requests per CPU second of the server, median", "Slowest round", "Times OPA's, median", "Lowest round", "Peak memory")
	for i, c := range checkers {
		ratios := times[1].Over(times[i])
		measure.Row("%s | %.0f | %.0f | %.2f× | %.2f× | %.0f MB", c.name, 1/times[i].Median(), 1/slices.Max(times[i]), ratios.Median(), slices.Min(ratios), measure.PeakMB(c.pid))
	}
}

func (b *bench) startOPA() (cmd *exec.Cmd, url string) {
	dir := measure.Kept("opa-server")
	measure.Install(dir, opaVersion, []string{"env", "GOBIN=" + dir, "CGO_ENABLED=0", "go", "install", "github.com/open-policy-agent/opa@" + opaVersion})
	listener := measure.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	measure.Check(listener.Close())
	cmd = exec.Command(filepath.Join(dir, "opa"), "run", "--server", "--addr", address, "--log-level", "error", "--skip-version-check", measure.Source("policy/opa/policy.rego"))
	cmd.Stderr = os.Stderr
	measure.Check(cmd.Start())
	for range 300 {
		if _, err := b.post("http://"+address+"/v1/data/policy", "{}"); err == nil {
			return cmd, "http://" + address
		}
		time.Sleep(100 * time.Millisecond)
	}
	_ = cmd.Process.Kill()
	measure.Fail("OPA does not answer")
	return nil, ""
}

func (b *bench) secondsARequest(c *checker, records []string) float64 {
	c.failures = make([]int64, b.requests)
	errs, before := make([]error, connections), cpuSeconds(c.pid)
	var clients sync.WaitGroup
	for client := range connections {
		clients.Go(func() {
			for i := client; i < b.requests && errs[client] == nil; i += connections {
				var answer []byte
				answer, errs[client] = b.post(c.url, fmt.Sprintf(c.request, records[i%len(records)]))
				c.failures[i] = gjson.GetBytes(answer, c.failed).Int()
			}
		})
	}
	clients.Wait()
	measure.Check(errors.Join(errs...))
	return (cpuSeconds(c.pid) - before) / float64(b.requests)
}

// cpuSeconds is the user and system time of a running process.
func cpuSeconds(pid int) float64 {
	const ticksASecond, userField = 100, 11
	stat := string(measure.Must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))))
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	return float64(measure.Must(strconv.Atoi(fields[userField]))+measure.Must(strconv.Atoi(fields[userField+1]))) / ticksASecond
}
