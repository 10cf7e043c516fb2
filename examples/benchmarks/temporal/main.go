// Command temporal times one run on one worker and on four, with a model that waits 50 ms a call.
// It needs the temporal command on PATH.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

const (
	rows        = 1280
	shards      = 8
	concurrency = 4
	wait        = 50 * time.Millisecond
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "model" {
		model()
	} else {
		measure.Main(compare)
	}
}

func model() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct{ ID int }
		_ = json.Unmarshal(lines.Bytes(), &request)
		time.Sleep(wait)
		fmt.Printf("{\"id\": %d, \"output\": \"fine\"}\n", request.ID)
	}
}

func compare(dir string) {
	binary := measure.Build(filepath.Join(measure.Root(), "cmd", "jostle-temporal"), dir)
	writeSuite(dir)
	listener := measure.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	ctx, stop := context.WithCancel(context.Background())
	var started []*exec.Cmd
	defer func() {
		stop()
		for _, cmd := range started {
			_ = cmd.Wait()
		}
	}()
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TEMPORAL_ADDRESS="+address.String())
		return cmd
	}
	start := func(cmd *exec.Cmd) {
		started = append(started, cmd)
		measure.Check(cmd.Start())
	}
	start(command("temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", strconv.Itoa(address.Port)))
	for tries := 0; command("temporal", "operator", "namespace", "describe", "--namespace", "default").Run() != nil; tries++ {
		if time.Sleep(200 * time.Millisecond); tries == 100 {
			measure.Fail("the Temporal server did not start")
		}
	}
	measure.Table("Workers on Temporal, one run each", "Workers", "Calls", "Wall time", "Speed-up")
	var single time.Duration
	for _, workers := range []int{1, 4} {
		queue := fmt.Sprint("--task-queue=of", workers)
		for range workers {
			start(command(binary, "worker", queue))
		}
		time.Sleep(time.Second)
		usage := measure.Run(command(binary, "run", queue, "--no-cache", "--format=json", fmt.Sprint("--shards=", shards), fmt.Sprint("--parallel=", workers)))
		var result struct{ Model struct{ Calls int } }
		measure.Check(json.Unmarshal(usage.Stdout, &result))
		if result.Model.Calls != 2*rows {
			measure.Fail("%d workers made %d calls", workers, result.Model.Calls)
		}
		single = cmp.Or(single, usage.Wall)
		measure.Row("%d | %d | %.1f s | %.2f×", workers, result.Model.Calls, usage.Wall.Seconds(), single.Seconds()/usage.Wall.Seconds())
	}
	version := measure.Run(command("temporal", "--version")).Stdout
	fmt.Printf("\nA model that waits %s a call, %d at once on each worker; %d shards; %s\n", wait, concurrency, shards, version)
}

func writeSuite(dir string) {
	text := []byte("text\n")
	for i := range rows {
		text = fmt.Appendf(text, "review number %d\n", i)
	}
	suite := fmt.Appendf(nil, "data.path = 'rows.csv'\nmodel = { type = 'command', command = [%q, 'model'], concurrency = %d, batch_size = 1 }\n[[test]]\nperturb = 'uppercase'\n",
		measure.Must(os.Executable()), concurrency)
	measure.Check(os.WriteFile(filepath.Join(dir, "rows.csv"), text, 0o644))
	measure.Check(os.WriteFile(filepath.Join(dir, "jostle.toml"), suite, 0o644))
}
