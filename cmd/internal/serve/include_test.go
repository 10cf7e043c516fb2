package serve

import (
	"path/filepath"
	"testing"
)

func TestAChangeToAnIncludedFileReloadsThePolicy(t *testing.T) {
	t.Parallel()
	path := policyFile(t, `include = "shared.toml"`)
	shared := write(t, filepath.Join(filepath.Dir(path), "shared.toml"), forbidding("zebra"))
	r := start(t, Options{Policy: path})
	r.expect("/v1/check", `{"output": "ox"}`, `"allow":true`)
	write(t, shared, `include = "deeper.toml"`)
	r.await("the old policy stays")
	write(t, filepath.Join(filepath.Dir(path), "deeper.toml"), forbidding("ox"))
	r.await("reloaded")
	r.expect("/v1/check", `{"output": "ox"}`, `"allow":false`)
}
