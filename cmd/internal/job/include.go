package job

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/jostle/jostle/rules/suite"
)

// maxIncludedBytes caps a pack's archive, a signed module or a key before it is looked at.
const maxIncludedBytes = 256 << 20

// Registry returns the client for a suite's file, beside which its lock lies.
func Registry(suitePath string) registry.Client {
	return registry.Client{CacheDir: CacheDir(), LockFile: filepath.Join(filepath.Dir(suitePath), "jostle.lock"), Getenv: os.Getenv}
}

// Includes lends Document.Include all that the command line allows.
func Includes(fetch registry.Fetch) suite.Catalogue {
	return suite.Catalogue{Fetch: fetch, Perturbations: engine.Perturbations(), ReadFile: func(path string) ([]byte, error) {
		return suite.ReadFile(path, maxIncludedBytes, "check that the suite names the right file")
	}}
}

// include applies the settings of include itself, and returns the others, which may then name an included test.
// A nil fetch obeys the suite's lock.
func (l *Loaded) include(ctx context.Context, suitePath string, fetch registry.Fetch, settings []setting) (others []setting, err error) {
	isOfInclude := func(s setting) bool { return within(s.key, "include") }
	for _, s := range settings {
		if isOfInclude(s) {
			if err := l.document.Set(s.key, s.value); err != nil {
				return nil, err
			}
		}
	}
	if fetch == nil {
		fetch = Registry(suitePath).Fetcher(ctx)
	}
	l.document, err = l.document.Include(Includes(fetch))
	return slices.DeleteFunc(settings, isOfInclude), err
}
