package script

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/plugins/build/quickjs"
)

func folderWith(t *testing.T, name, content string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantFailure(t *testing.T, dir, cacheDir, want string) {
	t.Helper()
	if _, err := Module(t.Context(), dir, cacheDir); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestAMistakeInTheSourceIsToldWithItsPlace(t *testing.T) {
	for source, want := range map[string]string{
		"type A = 1;\nconst a = ;":               `main.ts:2:11: Unexpected ";"`,
		`import fs from "node:fs"; fs.open();`:   `main.ts:1:16: Could not resolve "node:fs"; it is part of Node`,
		`import a from "not-installed"; a();`:    `"not-installed"; install it with npm`,
		"export default await Promise.resolve()": "main.ts:1:16: Top-level await",
	} {
		wantFailure(t, folderWith(t, "main.ts", source), "", want)
	}
}

func TestWithoutAnEngineTheMessageSaysWhatToDo(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("JOSTLE_QUICKJS_DIR", "")
	dir := folderWith(t, "main.js", "export default {};")
	wantFailure(t, dir, t.TempDir(), "apt install cargo clang lld wasi-libc")
	wantFailure(t, dir, folderWith(t, quickjs.FileName(), "\x00asm"), "is damaged; delete or replace it")
}

func TestABundleDoesNotDependOnItsFolder(t *testing.T) {
	const source = "export default { version: `1` };"
	first, err := bundle(folderWith(t, "main.ts", source), "main.ts")
	if err != nil {
		t.Fatal(err)
	}
	if second, err := bundle(folderWith(t, "main.ts", source), "main.ts"); err != nil || first != second {
		t.Errorf("the same source gave another bundle (%v)", err)
	}
}
