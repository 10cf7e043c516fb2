package job

import (
	"context"
	"path/filepath"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Lock fetches all that the suite takes from elsewhere, in every cell of a matrix, and notes its digests.
func (j Job) Lock(ctx context.Context, update bool) (lockFile string, changes []registry.Change, err error) {
	source, err := ReadSource(j.Suite)
	if err != nil {
		return "", nil, Invalid(err)
	}
	client := Registry(source.Name)
	changes, err = client.Lock(ctx, filepath.Base(source.Name), update, func(fetch registry.Fetch) error {
		j.fetch = fetch
		loaded, err := j.Load(ctx)
		if err != nil {
			return err
		}
		if loaded.Cells == nil {
			return fetchPlugins(ctx, loaded.document, fetch)
		}
		for _, cell := range loaded.Cells {
			if err := fetchPlugins(ctx, cell.Document, fetch); err != nil {
				return err
			}
		}
		return nil
	})
	return client.LockFile, changes, Invalid(err)
}

func fetchPlugins(ctx context.Context, document *suite.Document, fetch registry.Fetch) error {
	declared, err := document.Plugins()
	if err != nil {
		return err
	}
	for _, p := range declared {
		if p.URL == "" {
			continue
		}
		// A plugin at a plain address is its host's to download, into a cache of its own.
		if _, err := PluginHost().Inspect(ctx, plugins.Spec(p)); err != nil {
			return err
		}
		if _, err := fetch(sdk.Reference{URL: p.URL, SHA256: p.SHA256, TokenEnv: p.TokenEnv, Plugin: true}); err != nil {
			return err
		}
	}
	return nil
}
