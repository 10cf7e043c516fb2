// Command load measures the first load of the costliest plugins that the sandbox admits, and of Go
// plugins with long tables. Arguments name the shapes to run, or "go". It fails past 30 seconds or 1 GB.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/plugins"
)

const (
	maxTime = 30 * time.Second
	maxMB   = 1000
)

var only = flag.String("module", "", "load this module and no more, as the benchmark does in a process of its own")

func main() {
	measure.Main(func(dir string) {
		if *only != "" {
			fmt.Print(outcome(*only, dir))
			return
		}
		costly := measure.Build(filepath.Join(measure.Root(), "plugins", "internal", "wasmtest", "costly"), dir)
		shapes := flag.Args()
		if len(shapes) == 0 {
			shapes = append([]string{"go"}, lines(costly)...)
		}
		measure.Table("First load at the limits", "Shape", "Size", "Module, MB", "Seconds", "CPU seconds", "Peak MB", "Outcome")
		within := true
		for _, shape := range shapes {
			if shape == "go" {
				for _, table := range goTables {
					within = load(table.name, fmt.Sprint(table.entries), table.build(dir)) && within
				}
				continue
			}
			written := lines(costly, shape, dir)
			if len(written) == 0 {
				measure.Fail("no shape is named %q", shape)
			}
			for _, line := range written {
				way, size, _ := strings.Cut(line, " ")
				within = load(shape+", "+way, size, filepath.Join(dir, way+".wasm")) && within
			}
		}
		if !within {
			measure.Fail("a load took more than %s or %d MB", maxTime, maxMB)
		}
	})
}

func lines(program string, args ...string) []string {
	return strings.FieldsFunc(string(measure.Run(exec.Command(program, args...)).Stdout), func(r rune) bool { return r == '\n' })
}

// load prints a row, and says whether it is within the bounds. Time spent waiting for a core does not count.
func load(name, size, path string) bool {
	used := measure.Run(exec.Command(measure.Must(os.Executable()), "-module", path))
	megabytes := float64(measure.Must(os.Stat(path)).Size()) / 1e6
	measure.Row("%s | %s | %.1f | %.1f | %.1f | %.0f | %s", name, size, megabytes, used.Wall.Seconds(), used.CPU.Seconds(), used.PeakMB, used.Stdout)
	return min(used.Wall, used.CPU) <= maxTime && used.PeakMB <= maxMB
}

// outcome loads a module. One with a check is asked whether its table is right.
func outcome(path, cacheDir string) string {
	ctx := context.Background()
	plugin, err := plugins.Host{CacheDir: cacheDir}.Load(ctx, plugins.Spec{Name: "costly", Path: path})
	if err != nil {
		reason, stopped := strings.CutPrefix(err.Error(), "plugin costly: the module takes more than ")
		if !stopped {
			measure.Check(err)
		}
		limit, _, _ := strings.Cut(reason, " to compile")
		return "stopped at " + limit
	}
	defer plugin.Close()
	if len(plugin.Offer.Checks) == 0 {
		return "loads"
	}
	if measure.Must(plugin.Offer.Checks[0].Call(ctx, []any{"word"})) != true {
		measure.Fail("%s has a wrong entry", path)
	}
	return "loads, and every entry is right"
}
