// Scale shows that time grows in step with the rows and with the length of the texts, and that memory
// does not grow with the rows, in a run with a model and perturbations.
//
//	go run ./scale [-rows 100000]
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

const factor = 10

type bench struct {
	work, jostle      string
	sentences, labels []string
}

func main() {
	rows := flag.Int("rows", 100_000, "the rows of the small run")
	measure.Main(func(dir string) { run(dir, *rows) })
}

func run(dir string, rows int) {
	b := &bench{work: dir, jostle: measure.Jostle(dir)}
	for line := range strings.Lines(measure.ReadData("sst2/train_sentences.tsv")) {
		sentence, label, _ := strings.Cut(strings.TrimSpace(line), "\t")
		b.sentences, b.labels = append(b.sentences, sentence), append(b.labels, label)
	}
	measure.Table("Ten times the rows, and ten times the text, one run each",
		"Rows", "Sentences a row", "Model calls", "CPU", "Wall", "Peak memory", "CPU grew", "Memory grew")
	type size struct{ rows, sentences int }
	for _, pair := range [][2]size{
		{{rows, 1}, {factor * rows, 1}},
		{{rows / 5, 1}, {rows / 5, factor}},
		{{max(rows/2000, 1), 100}, {max(rows/2000, 1), 100 * factor}},
	} {
		var small measure.Usage
		for i, s := range pair {
			usage, calls := b.measure(s.rows, s.sentences)
			growth := "|"
			if i == 0 {
				small = usage
			} else {
				growth = fmt.Sprintf("%.1f× | %.2f×", usage.CPU.Seconds()/small.CPU.Seconds(), usage.PeakMB/small.PeakMB)
			}
			measure.Row("%d | %d | %d | %.2f s | %.2f s | %.0f MB | %s",
				s.rows, s.sentences, calls, usage.CPU.Seconds(), usage.Wall.Seconds(), usage.PeakMB, growth)
		}
	}
}

// write numbers each text, so that no answer can be reused.
func (b *bench) write(path string, rows, sentences int) {
	file := measure.Must(os.Create(path))
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "text\tlabel")
	for row := range rows {
		for i := range sentences {
			fmt.Fprint(out, b.sentences[(row*sentences+i)%len(b.sentences)], " . ")
		}
		fmt.Fprintf(out, "%d\t%s\n", row, b.labels[row*sentences%len(b.labels)])
	}
	measure.Check(errors.Join(out.Flush(), file.Close()))
}

func (b *bench) measure(rows, sentences int) (usage measure.Usage, calls int) {
	name := filepath.Join(b.work, fmt.Sprint(rows, "x", sentences))
	b.write(name+".tsv", rows, sentences)
	cmd := exec.Command(b.jostle, "run", measure.Source("scale/suite.toml"), name+".tsv", "--format", "json", "--out", name)
	cmd.Env = append(os.Environ(), "JOSTLE_CACHE_DIR="+name+"-cache")
	usage = measure.Run(cmd)
	var report struct {
		Rows  int
		Model struct{ Calls int }
	}
	measure.Check(json.Unmarshal(usage.Stdout, &report))
	if report.Rows != rows || report.Model.Calls < 2*rows {
		measure.Fail("%d rows were written, but %d were read and %d calls made", rows, report.Rows, report.Model.Calls)
	}
	return usage, report.Model.Calls
}
