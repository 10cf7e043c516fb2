package suite

import (
	"strings"

	"github.com/jostle/jostle/sdk"
)

// fetchedPlugins returns the plugins once every one that is in a registry, signed or part of a
// sealed pack has been fetched and verified, so that none starts unless all are sound.
func (d *Document) fetchedPlugins() ([]Plugin, error) {
	var c collector
	all := d.root.Fields["plugins"]
	plugins := c.plugins(all)
	if err := c.err(); err != nil {
		return nil, err
	}
	for i := range plugins {
		p := &plugins[i]
		f := c.read(all.Fields[p.Name], "", pluginKeys())
		if err := d.included.fetchPlugin(p, f); err != nil {
			c.mistake(f.at, "plugin %s: %v", p.Name, err)
		}
	}
	if err := c.err(); err != nil {
		return nil, err
	}
	return plugins, nil
}

func (in *included) fetchPlugin(p *Plugin, f fields) error {
	isSealed := func(name string) bool { return f.has(name) && in.sealedAt(f.nodes[name]) != nil }
	files := map[string][]byte{}
	switch {
	case f.has("key") || strings.HasPrefix(p.URL, registryScheme) || isSealed("url") || isSealed("path") && f.has("sha256"):
		name, artifact, err := in.obtain(f, sdk.Reference{Plugin: true})
		if err != nil {
			return err
		}
		// The host is given the very bytes that were verified.
		p.Path, p.URL, p.SHA256, p.TokenEnv, files[name] = name, "", "", "", artifact.Files[artifact.Main]
	case isSealed("path"):
		name, content, err := in.readAt(f.nodes["path"], f.text("path"))
		if err != nil {
			return err
		}
		p.Path, files[name] = name, content
	}
	if isSealed("config_file") {
		name, content, err := in.readAt(f.nodes["config_file"], f.text("config_file"))
		if err != nil {
			return err
		}
		p.ConfigFile, files[name] = name, content
	}
	if len(files) > 0 {
		p.Files = files
	}
	return nil
}
