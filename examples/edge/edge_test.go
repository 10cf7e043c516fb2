//go:build integration

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const (
	maxProgramBytes       = 8_250_000
	maxGzippedModuleBytes = 3_000_000
)

// moreRules reach the parts that differ most between targets: regexes, folding and segmenting.
const moreRules = `
[[test]]
operator = "not_matches"
value = '(?im)\b(\w+ing|caf.)\b.*?[.!]$|^\d{1,2}\. \p{Lu}'
[[test]]
operator = "icontains"
value = "please"
[[test]]
assert = 'len(find_all(output, "\\b\\w{2,4}\\b")) < 20'
[[test]]
assert = "sentence_count(output) < 3 or similarity(output, expected) > 0.3"
[[test]]
assert = "not has_pii(output)"
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func execute(t *testing.T, stdin []byte, env []string, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), env...), bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.4000s\n%s", name, err, out, &stderr)
	}
	return out
}

func realOutputs(t *testing.T) []byte {
	var records bytes.Buffer
	for _, path := range must(filepath.Glob("../../../shared/data/llm-outputs/*.jsonl")) {
		for line := range bytes.Lines(must(os.ReadFile(path))) {
			var row struct{ Response, Target string }
			if err := json.Unmarshal(line, &row); err != nil {
				t.Fatal(err)
			}
			records.Write(must(json.Marshal(map[string]string{"output": row.Response, "expected": row.Target, "channel": "chat"})))
			records.WriteByte('\n')
		}
	}
	if records.Len() == 0 {
		t.Fatal("the model outputs are missing")
	}
	return records.Bytes()
}

func TestSmallNativelyAndTheSameUnderNode(t *testing.T) {
	dir := t.TempDir()
	save := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	native, module := filepath.Join(dir, "edge.exe"), filepath.Join(dir, "checker.wasm")
	execute(t, nil, nil, "go", "build", "-ldflags=-s -w", "-o", native, ".")
	execute(t, nil, []string{"GOOS=wasip1", "GOARCH=wasm"}, "go", "build", "-buildmode=c-shared", "-trimpath", "-gcflags=all=-l", "-ldflags=-s -w", "-o", module, ".")
	size := must(os.Stat(native)).Size()
	if size >= maxProgramBytes {
		t.Errorf("the stripped program has %d bytes", size)
	}
	var gzipped bytes.Buffer
	packer := gzip.NewWriter(&gzipped)
	must(packer.Write(must(os.ReadFile(module))))
	if err := packer.Close(); err != nil || gzipped.Len() >= maxGzippedModuleBytes {
		t.Errorf("the module has %d bytes gzipped: %v", gzipped.Len(), err)
	}

	policy := save("policy.toml", append(must(os.ReadFile("../policy/jostle.toml")), moreRules...))
	records := append(must(os.ReadFile("../policy/responses.jsonl")), realOutputs(t)...)
	replies := execute(t, records, nil, native, policy)
	violations := bytes.Count(replies, []byte(`"verdict":"fail"`))
	if violations < 1000 {
		t.Errorf("only %d violations to compare", violations)
	}
	execute(t, nil, []string{
		"CHECKER=" + module, "POLICY=" + policy, "RECORDS=" + save("records.jsonl", records), "REPLIES=" + save("replies.jsonl", replies),
	}, "node", "--test", "handler.test.mjs")
	t.Logf("native %d bytes, module %d bytes gzipped; %d records, %d violations", size, gzipped.Len(), bytes.Count(records, []byte("\n")), violations)
}
