// Command benchmarks reruns the comparisons, all or those named, and prints the tables of the
// performance page. Run nothing else beside it.
package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

func main() {
	log.SetFlags(0)
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{
			"langtest", "transformer", "python", "policy", "pypolicy", "serve", "detectors", "promptfoo",
			"plugins", "asr", "scale", "temporal", "search", "load",
		}
	}
	measure.Table("The machine", "Processor", "Cores", "System", "Go", "Python")
	measure.Row("%s | %d | %s/%s | %s | %s",
		processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, strings.TrimPrefix(runtime.Version(), "go"), pythonVersion())
	var broken []string
	for _, name := range names {
		benchmark := exec.Command("go", "run", "./"+name)
		benchmark.Stdout, benchmark.Stderr = os.Stdout, os.Stderr
		if err := benchmark.Run(); err != nil {
			broken = append(broken, name)
		}
	}
	if broken != nil {
		log.Fatalf("did not finish: %s", strings.Join(broken, ", "))
	}
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name)
		}
	}
	return runtime.GOARCH
}

func pythonVersion() string {
	text, err := exec.Command("python3", "--version").Output()
	if err != nil {
		return "none"
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), "Python"))
}
