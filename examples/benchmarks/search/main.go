// Command search counts the rows that jostle's search and TextAttack's GreedyWordSwapWIR flip on DistilBERT,
// given the same typos, and the edits and calls that they take. The model's answers are kept from run to run.
package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// typosPerWord is how many typos are drawn for each word, and shortReview the most words of a review.
const typosPerWord, shortReview = "4", 60

const suite = `task = "classification"
[model]
type = "command"
command = [%q, %q, %q]
timeout = "10m"
[[test]]
perturb = "add_typo"
where = "output == expected"
search = %d
count = ` + typosPerWord + `
threshold = "true"
`

type row struct {
	Text  string `json:"text"`
	Label string `json:"label"`
}

// outcome is one tool's work on one row. Edits is 0 if it did not flip, and Calls includes the row as it stands.
type outcome struct{ Row, Edits, Calls, Unusable int }

type edit struct {
	Start, End int
	Text       string
}

func main() {
	sentences := flag.Int("sentences", 200, "how many rows of SST-2 dev to use")
	reviews := flag.Int("reviews", 20, "how many short IMDB reviews to use")
	budget := flag.Int("search", 150, "the most calls for a row")
	python := flag.String("python", "", "an interpreter that has TextAttack, in place of a new environment")
	store := flag.String("answers", filepath.Join(measure.Kept("search"), "answers.db"), "the file that keeps the model's answers")
	measure.Main(func(dir string) {
		if *python == "" {
			*python = measure.Python("textattack", "textattack==0.3.11", "flair>=0.14", "transformers<5", "datasets>=3")
		}
		short := sstRows(*sentences)
		var lines bytes.Buffer
		for _, r := range append(short, imdbRows(*reviews)...) {
			measure.Check(json.NewEncoder(&lines).Encode(r))
		}
		run := func(output, program string, args ...string) []byte {
			cmd := exec.Command(program, args...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "OMP_NUM_THREADS=1")
			printed := measure.Run(cmd).Stdout
			measure.Check(os.WriteFile(filepath.Join(dir, output), printed, 0o644))
			return printed
		}
		measure.Check(os.WriteFile(filepath.Join(dir, "rows.jsonl"), lines.Bytes(), 0o644))
		measure.Check(os.WriteFile(filepath.Join(dir, "jostle.toml"), fmt.Appendf(nil, suite, *python, measure.Source("search/model.py"), *store, *budget), 0o644))
		jostle := measure.Jostle(dir)
		typos := run("typos.jsonl", jostle, "perturb", "add_typo", "rows.jsonl", "--count", typosPerWord, "--edits")
		theirs := measure.DecodeLines[outcome](run("peer.jsonl", *python, measure.Source("search/peer.py"), *store, "rows.jsonl", "typos.jsonl"))
		run("summary.txt", jostle, "run", "jostle.toml", "rows.jsonl", "--out", "out", "--all-cases", "--no-cache")
		ours := readCases(measure.Must(os.ReadFile(filepath.Join(dir, "out", "cases.jsonl"))), typos)

		measure.Table(fmt.Sprintf("Flipping DistilBERT with typos, with search = %d", *budget),
			"Data", "Tool", "Rows", "Flipped", "Mean edits", "On rows that both flip", "Calls a row", "Share of the peer's calls")
		compare("SST-2", theirs[:len(short)], ours)
		compare("IMDB", theirs[len(short):], ours)
		compare("Both", theirs, ours)
	})
}

func sstRows(count int) (rows []row) {
	lines := strings.Split(strings.TrimSpace(measure.ReadData("sst2/dev.tsv")), "\n")[1:]
	for _, line := range lines[:min(count, len(lines))] {
		text, label, _ := strings.Cut(line, "\t")
		rows = append(rows, row{strings.TrimSpace(text), label})
	}
	return rows
}

func imdbRows(count int) (rows []row) {
	for _, record := range measure.Must(csv.NewReader(strings.NewReader(measure.ReadData("imdb/test_sample.csv"))).ReadAll())[1:] {
		isShort := len(strings.Fields(record[0])) <= shortReview && !strings.Contains(record[0], "<br")
		if isShort && len(rows) < count {
			rows = append(rows, row{record[0], map[bool]string{false: "0", true: "1"}[strings.HasPrefix(record[1], "pos")]})
		}
	}
	return rows
}

// readCases returns jostle's outcomes by row, and fails if it used a typo that the peer was not given.
func readCases(cases, typos []byte) map[int]outcome {
	type edited struct {
		Row    int
		Edits  []edit
		Search outcome
	}
	type offer struct {
		row int
		edit
	}
	offered := map[offer]bool{}
	for _, variant := range measure.DecodeLines[edited](typos) {
		for _, e := range variant.Edits {
			offered[offer{variant.Row, e}] = true
		}
	}
	outcomes := map[int]outcome{}
	for _, c := range measure.DecodeLines[edited](cases) {
		for _, e := range c.Edits {
			if !offered[offer{c.Row, e}] {
				measure.Fail("row %d: the peer was not given %+v", c.Row, e)
			}
		}
		outcomes[c.Row] = outcome{Edits: c.Search.Edits, Calls: c.Search.Calls + 1}
	}
	return outcomes
}

type totals struct{ flipped, edits, sharedEdits, calls float64 }

func (t *totals) add(o outcome, bothFlip bool) {
	t.flipped, t.edits, t.calls = t.flipped+float64(min(o.Edits, 1)), t.edits+float64(o.Edits), t.calls+float64(o.Calls)
	if bothFlip {
		t.sharedEdits += float64(o.Edits)
	}
}

// compare leaves out the rows that the model gets wrong as they stand, as both tools do.
func compare(data string, theirs []outcome, ours map[int]outcome) {
	var peer, jostle totals
	var rows, shared float64
	for _, their := range theirs {
		our, searched := ours[their.Row]
		if searched != (their.Calls > 1) || their.Unusable > 0 {
			measure.Fail("the tools did not have the same task: jostle has %+v, and TextAttack %+v", our, their)
		}
		if !searched {
			continue
		}
		bothFlip := our.Edits > 0 && their.Edits > 0
		peer.add(their, bothFlip)
		jostle.add(our, bothFlip)
		if rows++; bothFlip {
			shared++
		}
	}
	show := func(tool string, t totals) {
		measure.Row("%s | %s | %.0f | %.0f | %.2f | %.2f | %.1f | %.2f", data, tool, rows, t.flipped, t.edits/t.flipped, t.sharedEdits/shared, t.calls/rows, t.calls/peer.calls)
	}
	show("TextAttack", peer)
	show("jostle", jostle)
}
