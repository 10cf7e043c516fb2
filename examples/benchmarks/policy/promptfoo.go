package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/benchmarks/internal/promptfoo"
)

type object = map[string]any

// promptfoo is given the outputs ready made and keeps no database, and its start-up is left out of
// its time. It runs without a network, since it reports usage even when told not to.
func (b *bench) promptfoo() *program {
	node, script := promptfoo.Install()
	evaluate := func(count int, args ...string) measure.Usage {
		config := b.promptfooConfig(count)
		cmd := onCores("0", append([]string{"unshare", "--net", "--map-root-user", node, script, "eval", "--config", config, "--no-write", "--no-cache", "--no-table", "--no-progress-bar"}, args...)...)
		cmd.Dir = b.work
		cmd.Env = append(os.Environ(), "PROMPTFOO_CONFIG_DIR="+filepath.Join(b.work, "promptfoo"), "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1")
		const someFailed = 100
		return measure.Run(cmd, someFailed)
	}
	results := filepath.Join(b.work, "promptfoo-results.jsonl")
	evaluate(len(b.outputs), "--output", results)
	b.checkPromptfoo(results)
	rows := 2 * len(b.outputs)
	return &program{name: "promptfoo " + promptfoo.Version + ", without its start-up", rows: rows, run: func() measure.Usage {
		startUp, usage := evaluate(1), evaluate(rows+1)
		usage.CPU -= startUp.CPU
		return usage
	}}
}

func (b *bench) promptfooConfig(count int) (path string) {
	var tests []object
	for i := range count {
		var row struct{ Response string }
		measure.Check(json.Unmarshal(b.outputs[i%len(b.outputs)], &row))
		tests = append(tests, object{"providerOutput": row.Response})
	}
	// An empty output counts as none given, and then the provider echoes this empty prompt.
	config := measure.Must(json.Marshal(object{"prompts": []string{`{{""}}`}, "providers": []string{"echo"}, "tests": tests, "defaultTest": object{"assert": []object{
		{"metric": "0", "type": "not-contains", "value": "As an AI assistant"},
		{"metric": "1", "type": "icontains", "value": "please"},
		{"metric": "2", "type": "contains-any", "value": []string{"you", "your", "we", "our", "the"}},
		{"metric": "3", "type": "not-regex", "value": "sk-[A-Za-z0-9]{32,}"},
		{"metric": "4", "type": "not-equals", "value": "N/A"},
		{"metric": "5", "type": "javascript", "value": "[...output].length <= 600"},
	}}}))
	path = filepath.Join(b.work, "promptfoo.json")
	measure.Check(os.WriteFile(path, config, 0o644))
	return path
}

func (b *bench) checkPromptfoo(results string) {
	want := b.countFailures(len(b.outputs))
	got := make([]int, len(want))
	for line := range bytes.Lines(measure.Must(os.ReadFile(results))) {
		var row struct{ NamedScores map[int]float64 }
		measure.Check(json.Unmarshal(line, &row))
		for rule := range got {
			if row.NamedScores[rule] < 1 {
				got[rule]++
			}
		}
	}
	if !slices.Equal(got, want) {
		measure.Fail("promptfoo counts %v failures, and jostle %v", got, want)
	}
}
