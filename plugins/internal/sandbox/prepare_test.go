package sandbox

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/plugins/internal/wasmtest"
)

func TestTheRevisionIsThatOfTheCode(t *testing.T) {
	hash := sha256.New()
	for _, pattern := range []string{"../guard/*.go", "../tune/*.go", "../wasm/*.go", "prepare.go"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(path, "_test.go") {
				fmt.Fprint(hash, strings.NewReplacer(revision, "", "\r", "").Replace(string(source)))
			}
		}
	}
	modules, err := os.ReadFile("../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	hash.Write(regexp.MustCompile(`tetratelabs/wazero \S+`).Find(modules))
	if want := fmt.Sprintf("%x", hash.Sum(nil)[:8]); revision != want {
		t.Errorf("set revision to %q, so that modules which older code prepared are not used", want)
	}
}

func TestAKeptModuleServesOnlyWhileItIsWholeAndTheSame(t *testing.T) {
	options := Options{CacheDir: filepath.Join(t.TempDir(), "cache"), Timeout: time.Minute, Memory: 1 << 20}
	first, second := wasmtest.Plugin{Manifest: "first"}.Bytes(), wasmtest.Plugin{Manifest: "second"}.Bytes()
	describe := func(binary []byte, sum string, mismatch error) string {
		m, err := Compile(t.Context(), binary, func() (string, error) { return sum, mismatch }, options)
		if err != nil {
			return err.Error()
		}
		defer m.Close()
		manifest, _ := m.Describe(t.Context())
		return manifest
	}
	want := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	want(describe(first, "1", nil), "first")
	want(describe(first, "", errors.New("not the pinned one")), "not the pinned one")

	// Here the two modules share a checksum.
	kept, err := os.ReadFile(preparedPath(options.CacheDir, first))
	path := preparedPath(options.CacheDir, second)
	if err = errors.Join(err, os.WriteFile(path, kept, 0o600)); err != nil {
		t.Fatal(err)
	}
	want(describe(second, "1", nil), "first")
	want(describe(second, "2", nil), "second")

	for _, damaged := range []string{"", string(kept[:len(kept)/2]), strings.Replace(string(kept), "first", "fir5t", 1)} {
		if err := os.WriteFile(preparedPath(options.CacheDir, first), []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		want(describe(first, "1", nil), "first")
	}
}
