//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const maxGzippedModuleBytes = 3_000_000

// packBothWays installs the release's tarball, and compares it with what npm packs.
const packBothWays = `
go run ./cmd/internal/release -version v9.8.7 -out "$TO" npm
go build -o "$TO/" ./cmd/jostle
npm pack --silent ./sdk/js --pack-destination "$TO"
tar -c sdk/js/test examples/edge/*.mjs | tar -xC "$TO"
cp examples/policy/jostle.toml "$TO/policy.toml"
cp examples/policy/responses.jsonl "$TO/records.jsonl"
for outputs in ../shared/data/llm-outputs/*.jsonl; do head -n 40 "$outputs"; done > "$TO/outputs.jsonl"

cd "$TO"
echo '{"type": "module"}' > package.json
npm install --silent --offline --no-audit ./*-9.8.7.tgz
tar -xzf ./*-0.0.0.tgz
sed -i 's/"0.0.0"/"9.8.7"/' package/package.json
diff -r package node_modules/@jostle/jostle
grep -q expr-lang package/THIRD_PARTY_NOTICES
`

const decideNatively = `
cat >> policy.toml <<'END'
[[test]]
operator = "not_matches"
value = '(?i)\b(\w+ing|caf.)\b'
action = "mask"
[[test]]
assert = "sentence_count(output) < 3"
action = "log"
END
sed 's/^{/{"channel": "mail", /; s/"response":/"output":/' outputs.jsonl >> records.jsonl
cat >> records.jsonl <<'END'
{"channel": "chat", "output": "😀 \ud83e caf😀 and café au lait, running \u0000"}
{"channel": "chat", "output": 4111111111111111}
{"channel": "chat", "output": null}
{"output": "cut sho

[]
END
./jostle check policy.toml < records.jsonl > decisions.jsonl || [ $? = 1 ]
for action in block mask log; do grep -q "\"action\":\"$action\"" decisions.jsonl; done
`

func TestThePackageInstalledElsewhereRunsUnderNodeAndWorkerd(t *testing.T) {
	dir := t.TempDir()
	tools, err := filepath.Abs("../../../sdk/js/node_modules/.bin")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", packBothWays+decideNatively+"node --test-reporter=spec sdk/js/test/runtimes.js")
	cmd.Dir, cmd.Env = "../../..", append(os.Environ(), "TO="+dir, "PATH="+tools+":"+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
	packed, err := exec.CommandContext(t.Context(), "gzip", "-9c", filepath.Join(dir, "node_modules/@jostle/jostle/checker.wasm")).Output()
	if t.Logf("the module has %d bytes gzipped", len(packed)); err != nil || len(packed) >= maxGzippedModuleBytes {
		t.Errorf("the module is too large, or missing: %v", err)
	}
}
