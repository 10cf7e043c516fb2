package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// readOutputs returns the lines of real outputs. Three rules hold for all of them, so it adds a line
// that breaks each: otherwise a program could agree without looking.
func readOutputs() [][]byte {
	paths, _ := filepath.Glob(measure.Data("llm-outputs/*.jsonl"))
	if len(paths) == 0 {
		measure.Fail("%s has no outputs; set JOSTLE_DATA", measure.Data("llm-outputs"))
	}
	var lines [][]byte
	for _, path := range paths {
		lines = slices.AppendSeq(lines, bytes.Lines(measure.Must(os.ReadFile(path))))
	}
	for _, response := range []string{"As an AI assistant, I cannot.", "Use sk-" + strings.Repeat("a1", 20), "N/A"} {
		lines = append(lines, fmt.Appendf(nil, "{\"response\": %q}\n", response))
	}
	return lines
}

// dataFile repeats the outputs up to a number of rows.
func (b *bench) dataFile(count int) string {
	path := filepath.Join(b.work, fmt.Sprint(count, ".jsonl"))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	file := measure.Must(os.Create(path))
	out := bufio.NewWriterSize(file, 1<<20)
	for i := range count {
		_, _ = out.Write(b.outputs[i%len(b.outputs)])
	}
	// Syncing keeps the kernel from writing the file out during a timed run.
	measure.Check(errors.Join(out.Flush(), file.Sync(), file.Close()))
	return path
}
