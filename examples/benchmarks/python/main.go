// Command python times a Python script that tests a scikit-learn pipeline, with jostle and with LangTest.
// Both run in one virtual environment, on the same rows and tests.
package main

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

func main() {
	sizes := flag.String("rows", "872,7791", "the numbers of rows to try: SST-2's dev set, and then its training set")
	rounds := flag.Int("rounds", 3, "how often each tool runs")
	measure.Main(func(dir string) {
		b := prepare(dir)
		for size := range strings.SplitSeq(*sizes, ",") {
			b.compare(measure.Must(strconv.Atoi(size)), *rounds)
		}
	})
}

type bench struct {
	dir, python string
	env         []string
	rows        [][]string
}

func prepare(dir string) *bench {
	// Without compiled modules, either tool would spend most of a short run on imports.
	_ = os.Unsetenv("PYTHONDONTWRITEBYTECODE")
	train := readRows("sst2/train_sentences.tsv")
	b := &bench{
		dir: dir, python: measure.Python("python", append(measure.LangTestPackages(), "scikit-learn==1.9.*")...),
		env: append(os.Environ(),
			"JOSTLE_BINARY="+measure.Jostle(dir), "JOSTLE_CACHE_DIR="+filepath.Join(dir, "cache"),
			"PYTHONPATH="+filepath.Join(measure.Root(), "sdk", "python", "src")),
		rows: append(readRows("sst2/dev.tsv")[1:], train...), // Only the first file has a header.
	}
	b.writeRows(train)
	b.script("fit.py", "rows.csv", "model.pickle")
	b.writeRows(b.rows[:2])
	b.run("langtest")
	b.run("jostle")
	return b
}

func readRows(name string) (rows [][]string) {
	for _, line := range strings.Split(strings.TrimSpace(measure.ReadData(name)), "\n") {
		text, label, _ := strings.Cut(line, "\t")
		rows = append(rows, []string{strings.TrimSpace(text), label})
	}
	return rows
}

func (b *bench) writeRows(rows [][]string) {
	var table strings.Builder
	measure.Check(csv.NewWriter(&table).WriteAll(append([][]string{{"text", "label"}}, rows...)))
	measure.Check(os.WriteFile(filepath.Join(b.dir, "rows.csv"), []byte(table.String()), 0o644))
}

func (b *bench) script(name string, args ...string) measure.Usage {
	cmd := exec.Command(b.python, append([]string{measure.Source("python/" + name)}, args...)...)
	cmd.Dir, cmd.Env = b.dir, b.env
	return measure.Run(cmd)
}

// timing is one run of the script. Import, Run and Model are seconds, and Run includes Model.
type timing struct {
	wall               float64
	Import, Run, Model float64
	Versions           string
	cases              []measure.Outcome
}

func (b *bench) run(tool string) timing {
	usage := b.script("script.py", tool)
	t := timing{wall: usage.Wall.Seconds()}
	measure.Check(json.Unmarshal(usage.Stdout, &t))
	measure.Check(json.Unmarshal(measure.Must(os.ReadFile(filepath.Join(b.dir, "cases.json"))), &t.cases))
	return t
}

type timings []timing

func (all timings) of(part func(timing) float64) (rounds measure.Rounds) {
	for _, t := range all {
		rounds = append(rounds, part(t))
	}
	return rounds
}

func wall(t timing) float64    { return t.wall }
func running(t timing) float64 { return t.Run }
func model(t timing) float64   { return t.Model }
func own(t timing) float64     { return t.Import + t.Run - t.Model }
func startUp(t timing) float64 { return t.wall - t.Import - t.Run }

func (b *bench) compare(rows, rounds int) {
	rows = min(rows, len(b.rows))
	b.writeRows(b.rows[:rows])
	var theirs, ours timings
	for range rounds {
		theirs, ours = append(theirs, b.run("langtest")), append(ours, b.run("jostle"))
	}
	// Each tool has its own typos. The other tests make the same text of a row.
	measure.CheckAgreement(ours[0].cases, theirs[0].cases, func(test string) bool { return test != "add_typo" })
	measure.Table(fmt.Sprintf("A scikit-learn pipeline on %d rows of SST-2, medians of %d rounds (%s)", rows, rounds, ours[0].Versions),
		"Tool", "Cases", "Whole script s", "Python, pandas and scikit-learn starting s", "In the model s", "In the tool s", "The tool's share")
	row := func(name string, all timings) {
		measure.Row("%s | %d | %.2f | %.2f | %.2f | %.2f | %.0f%%", name, len(all[0].cases), all.of(wall).Median(),
			all.of(startUp).Median(), all.of(model).Median(), all.of(own).Median(), 100*all.of(own).Over(all.of(wall)).Median())
	}
	row("LangTest", theirs)
	row("jostle", ours)
	whole, afterImports := theirs.of(wall).Over(ours.of(wall)), theirs.of(running).Over(ours.of(running))
	fmt.Printf("\nThe whole script has %.1f× LangTest's speed (lowest round %.1f×). After all imports, as in a notebook, it has %.1f× (%.1f×).\n",
		whole.Median(), slices.Min(whole), afterImports.Median(), slices.Min(afterImports))
}
