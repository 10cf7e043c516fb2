package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// keepOthers is how long another version's files outlast their last use, so that two versions
// which share a cache do not take turns at compiling.
const keepOthers = 24 * time.Hour

// The names that any version gives its folders, and the files in them.
var (
	cacheFolder = regexp.MustCompile(`^(guarded-[0-9a-f]{16}|wazero-.+-\w+-\w+)$`)
	cacheFile   = regexp.MustCompile(`^([0-9a-f]{8}-\d+|partial-\d+|[0-9a-f]{64}(\.\d+\.tmp)?)$`)
)

// ownFolder holds all that this version keeps in a cache.
func ownFolder(cacheDir string) string { return filepath.Join(cacheDir, "guarded-"+revision) }

// sweep marks this version's folder as in use, and removes those that other versions have left. A
// version that loses a file as it runs has read it whole, or compiles again.
func sweep(cacheDir string, now time.Time) {
	own := ownFolder(cacheDir)
	_ = os.Chtimes(own, now, now)
	entries, _ := os.ReadDir(cacheDir)
	for _, entry := range entries {
		dir := filepath.Join(cacheDir, entry.Name())
		if dir == own || !entry.IsDir() || !cacheFolder.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > keepOthers {
			removeCached(dir)
		}
	}
}

// removeCached follows no link, and leaves what jostle did not write, with the folders that hold it.
func removeCached(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.IsDir() && cacheFolder.MatchString(entry.Name()):
			removeCached(path)
		case entry.Type().IsRegular() && cacheFile.MatchString(entry.Name()):
			_ = os.Remove(path)
		}
	}
	_ = os.Remove(dir)
}
