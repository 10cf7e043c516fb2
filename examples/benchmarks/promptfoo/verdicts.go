package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/examples/benchmarks/internal/promptfoo"
	"github.com/jostle/jostle/examples/internal/parity"
)

func (b *bench) compareVerdicts(record bool) {
	measure.Table("Verdicts that equal those of promptfoo "+promptfoo.Version, "Config", "Passed", "Failed", "Equal requests")
	for _, config := range measure.Must(filepath.Glob(filepath.Join(measure.Root(), "examples", "internal", "parity", "testdata", "*.yaml"))) {
		theirs := b.promptfooRecord(config)
		if record {
			measure.Check(os.WriteFile(parity.RecordPath(config), append(measure.Must(json.MarshalIndent(theirs, "", "  ")), '\n'), 0o644))
		} else {
			mustEqual(config, "the stored record", measure.Must(parity.ReadRecord(config)), theirs)
			mustEqual(config, "jostle", b.jostleRecord(config), theirs)
		}
		all := strings.Join(theirs.Verdicts, "")
		measure.Row("%s | %d | %d | %d", filepath.Base(config), strings.Count(all, "P"), strings.Count(all, "F"), len(theirs.Requests))
	}
}

func mustEqual(config, whose string, got, theirs parity.Record) {
	if found := got.Differences(theirs); found != nil {
		measure.Fail("%s: %s differs from promptfoo: %s", config, whose, strings.Join(found, "\n"))
	}
}

func (b *bench) promptfooRecord(config string) (record parity.Record) {
	results := filepath.Join(measure.Must(os.MkdirTemp(b.work, "results")), "results.jsonl")
	b.runPromptfoo(config, "--output", results)
	for line := range bytes.Lines(measure.Must(os.ReadFile(results))) {
		var result struct{ PromptIdx, TestIdx, FailureReason int }
		measure.Check(json.Unmarshal(line, &result))
		record.Add(result.PromptIdx, result.TestIdx, "PFE"[result.FailureReason])
	}
	record.Requests = b.server.TakeRequests()
	return record
}

func (b *bench) jostleRecord(config string) (record parity.Record) {
	out := filepath.Join(measure.Must(os.MkdirTemp(b.work, "out")), "run")
	printed := b.runJostle(config, "--out", out, "--all-cases").Stdout
	var matrix struct{ Cells []struct{ Name string } }
	measure.Check(json.Unmarshal(printed, &matrix))
	if matrix.Cells == nil {
		matrix.Cells = make([]struct{ Name string }, 1)
	}
	for i, cell := range matrix.Cells {
		var run report.Report
		measure.Check(json.Unmarshal(measure.Must(os.ReadFile(filepath.Join(out, cell.Name, "report.json"))), &run))
		var cases []*report.Case
		for line := range bytes.Lines(measure.Must(os.ReadFile(filepath.Join(out, cell.Name, "cases.jsonl")))) {
			cases = append(cases, new(report.Case))
			measure.Check(json.Unmarshal(line, cases[len(cases)-1]))
		}
		measure.Check(record.AddRun(i, &run, cases))
	}
	record.Requests = b.server.TakeRequests()
	return record
}
