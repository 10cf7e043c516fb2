// Promptfoo runs promptfoo configs in jostle and in promptfoo, against one scripted server. It checks that the
// requests and the verdicts are the same, and times two prompts on two models.
//
//	go run ./promptfoo [-rows 1000] [-rounds 3] [-record]
//
// It needs Linux with unshare and ip, and npm with Node 22.22 or later, or else micromamba to fetch that.
package main

import (
	"flag"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/benchmarks/internal/promptfoo"
	"github.com/jostle/jostle/examples/internal/parity"
)

type bench struct {
	work, jostle, node, script string
	server                     parity.Server
	environment                []string
}

func main() {
	var b bench
	rows := flag.Int("rows", 1000, "the rows of the timed matrix; 0 times nothing")
	rounds := flag.Int("rounds", 3, "how often each program runs")
	record := flag.Bool("record", false, "store promptfoo's verdicts, for the test in examples/internal/parity")
	measure.Main(func(dir string) {
		if os.Getenv(nodeVariable) == "" {
			runWithoutNetwork(dir)
			return
		}
		b.work, b.jostle, b.node, b.script = dir, measure.Jostle(dir), os.Getenv(nodeVariable), os.Getenv(scriptVariable)
		measure.Run(exec.Command("ip", "link", "set", "lo", "up"))
		server := httptest.NewServer(&b.server)
		defer server.Close()
		b.environment = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "JOSTLE_CACHE_DIR=" + filepath.Join(dir, "cache"),
			"PROMPTFOO_CONFIG_DIR=" + filepath.Join(dir, "promptfoo"), "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1",
		}
		for name, value := range parity.Environment(server.URL) {
			b.environment = append(b.environment, name+"="+value)
		}
		b.compareVerdicts(*record)
		if *rows > 0 {
			b.compareTimes(*rows, *rounds)
		}
	})
}

// These tell the second run of this program where promptfoo is.
const (
	nodeVariable   = "JOSTLE_BENCHMARK_NODE"
	scriptVariable = "JOSTLE_BENCHMARK_PROMPTFOO"
)

// runWithoutNetwork installs what is needed, and runs this program again where there is only a loopback of its own.
func runWithoutNetwork(dir string) {
	node, script := promptfoo.Install()
	cmd := exec.Command("unshare", append([]string{"--net", "--map-root-user", measure.Must(os.Executable())}, os.Args[1:]...)...)
	cmd.Env = append(os.Environ(), nodeVariable+"="+node, scriptVariable+"="+script, "JOSTLE_BINARY="+measure.Jostle(dir))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	measure.Check(cmd.Run())
}

// runPromptfoo gives it a namespace's loopback and no more, whoever has set the variables above.
func (b *bench) runPromptfoo(config string, args ...string) measure.Usage {
	if interfaces := measure.Must(net.Interfaces()); slices.ContainsFunc(interfaces, reachesOut) {
		measure.Fail("promptfoo is only run without a network; unset %s", nodeVariable)
	}
	const someFailed = 100
	args = append([]string{b.script, "eval", "--config", config, "--no-write", "--no-cache", "--no-table", "--no-progress-bar"}, args...)
	return b.run(exec.Command(b.node, args...), someFailed)
}

func reachesOut(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }

func (b *bench) runJostle(config string, args ...string) measure.Usage {
	const someFailed = 1
	return b.run(exec.Command(b.jostle, append([]string{"run", config, "--no-cache", "--format", "json"}, args...)...), someFailed)
}

func (b *bench) run(cmd *exec.Cmd, allowed int) measure.Usage {
	cmd.Dir, cmd.Env = b.work, b.environment
	return measure.Run(cmd, allowed)
}
