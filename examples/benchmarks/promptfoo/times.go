package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/benchmarks/internal/promptfoo"
)

const matrixConfig = `
prompts:
  - 'Answer briefly: {{question}}'
  - 'You are a patient agent of a shop. A customer writes: {{question}}'
providers: [openai:chat:parrot, openai:chat:shout]
defaultTest:
  assert:
    - {type: not-contains, value: As an AI}
    - {type: regex, value: '\d+'}
tests: file://tests.csv
`

// writeMatrix gives each row an assertion of its own, which one row in ten fails. No two rows are alike.
func (b *bench) writeMatrix(rows int) (config string) {
	var tests strings.Builder
	tests.WriteString("question,__expected\n")
	for i := range rows {
		wanted := fmt.Sprintf("order %d", i)
		if i%10 == 0 {
			wanted = "refund"
		}
		fmt.Fprintf(&tests, "Where is order %d? It was due on Monday and has not come.,icontains: %s\n", i, wanted)
	}
	config = filepath.Join(b.work, "promptfooconfig.yaml")
	measure.Check(os.WriteFile(filepath.Join(b.work, "tests.csv"), []byte(tests.String()), 0o644))
	measure.Check(os.WriteFile(config, []byte(matrixConfig), 0o644))
	return config
}

// compareTimes counts each program's whole process, and not the server. Neither has a cache or writes its results.
func (b *bench) compareTimes(rows, rounds int) {
	config := b.writeMatrix(rows)
	mustEqual(config, "jostle", b.jostleRecord(config), b.promptfooRecord(config))
	times := measure.TakeTurns(rounds,
		func() float64 { return b.runJostle(config).CPU.Seconds() },
		func() float64 { return b.runPromptfoo(config).CPU.Seconds() },
	)
	measure.Table(fmt.Sprintf("Two prompts on two models, %d rows with three assertions each", rows), "Program", "CPU seconds", "Times jostle's")
	for i, name := range []string{"jostle", "promptfoo " + promptfoo.Version} {
		measure.Row("%s | %.2f | %.0f", name, times[i].Median(), times[i].Over(times[0]).Median())
	}
}
