package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/plugins/internal/wasmtest"
	"github.com/jostle/jostle/plugins/internal/whole"
)

func TestALoadRemovesOnlyWhatOtherVersionsLeftLongAgo(t *testing.T) {
	cache, elsewhere := filepath.Join(t.TempDir(), "cache"), t.TempDir()
	const entry, inUse, linked = "/0123abcd-99", "guarded-2222222222222222", "guarded-3333333333333333"
	code := "/" + strings.Repeat("ab", 32)
	stays := map[string]bool{
		"guarded-0000000000000000" + entry:                           false,
		"guarded-0000000000000000/partial-17":                        false,
		"guarded-0000000000000000/wazero-v1.12.0-arm64-linux" + code: false,
		"wazero-v1.12.0-amd64-linux" + code:                          false,
		"wazero-v1.12.0-amd64-linux" + code + ".5.tmp":               false,
		"guarded-1111111111111111" + entry:                           false,
		"guarded-1111111111111111/notes.txt":                         true,
		"guarded-by-someone" + entry:                                 true,
		"guarded-" + revision + entry:                                true,
		inUse + entry:                                                true,
		linked + entry:                                               true,
	}
	err := errors.Join(os.Mkdir(cache, 0o700), os.Symlink(elsewhere, filepath.Join(cache, linked)))
	for name := range stays {
		err = errors.Join(err, whole.Write(filepath.Join(cache, name), nil))
	}
	longAgo := time.Now().Add(-2 * keepOthers)
	for name := range stays {
		if folder, _, _ := strings.Cut(name, "/"); folder != inUse {
			err = errors.Join(err, os.Chtimes(filepath.Join(cache, folder), longAgo, longAgo))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	m, err := Compile(t.Context(), wasmtest.Plugin{}.Bytes(), unpinned, Options{CacheDir: cache, Memory: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	stays["guarded-0000000000000000"], stays["wazero-v1.12.0-amd64-linux"] = false, false
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(cache, name)); (err == nil) != want {
			t.Errorf("%s: stays is %t, want %t", name, err == nil, want)
		}
	}
}

func TestAVersionInUseMarksItsFolder(t *testing.T) {
	cache, later := t.TempDir(), time.Now().Add(time.Hour).Truncate(time.Minute)
	if err := os.Mkdir(ownFolder(cache), 0o700); err != nil {
		t.Fatal(err)
	}
	sweep(cache, later)
	if info, err := os.Stat(ownFolder(cache)); err != nil || !info.ModTime().Equal(later) {
		t.Errorf("the folder is %v, %v", info, err)
	}
}
