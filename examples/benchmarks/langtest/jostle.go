package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// timedRows is how many rows a timed run gets, so that it lasts long enough to measure.
const timedRows = 100_000

type jostle struct{ binary, dir string }

// write makes a data file of the sentences, some times over: CoNLL if they have tags, else one a line.
func (j jostle) write(sentences []sentence, times int) string {
	var text []byte
	name := "sentences.txt"
	for _, s := range sentences {
		if s.Tags == nil {
			text = fmt.Appendln(text, s.Text)
			continue
		}
		name = "sentences.conll"
		for i, token := range strings.Split(s.Text, " ") {
			text = fmt.Appendln(text, token, s.Tags[i])
		}
		text = append(text, '\n')
	}
	path := filepath.Join(j.dir, name)
	measure.Check(os.WriteFile(path, bytes.Repeat(text, times), 0o644))
	return path
}

func (j jostle) command(t test, path string, prob float64, flags ...string) *exec.Cmd {
	args := append([]string{"perturb", cmp.Or(strings.Join(t.chain, ","), t.name), path, "--prob", fmt.Sprint(prob)}, flags...)
	if t.oneEdit {
		args = append(args, "--max-edits", "1")
	}
	for name, value := range t.parameters {
		if list, ok := value.([]string); ok {
			value = fmt.Sprintf("['%s']", strings.Join(list, "', '"))
		}
		args = append(args, "--param", fmt.Sprint(name, "=", value))
	}
	cmd := exec.Command(j.binary, args...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	return cmd
}

// texts returns what becomes of each sentence.
func (j jostle) texts(t test, sentences []sentence, prob float64) []string {
	usage := measure.Run(j.command(t, j.write(sentences, 1), prob, "--edits"))
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	for line := range bytes.Lines(usage.Stdout) {
		var variant struct {
			Row            int
			Original, Text string
		}
		measure.Check(json.Unmarshal(line, &variant))
		if variant.Row > len(texts) || variant.Original != texts[variant.Row-1] {
			measure.Fail("%s: row %d is not the sentence that was written there", t.name, variant.Row)
		}
		texts[variant.Row-1] = variant.Text
	}
	return texts
}

// secondsARow returns the processor time of a whole run, divided by its rows.
func (j jostle) secondsARow(t test, sentences []sentence, prob float64) float64 {
	times := timedRows / len(sentences)
	usage := measure.Run(j.command(t, j.write(sentences, times), prob))
	rows := times * len(sentences)
	if lines := bytes.Count(usage.Stdout, []byte("\n")); lines < rows {
		measure.Fail("%s: %d lines came out for %d rows", t.name, lines, rows)
	}
	return usage.CPU.Seconds() / float64(rows)
}
