package suite

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/jostle/jostle/rules/internal/source"
)

// Plugin is a [plugins.NAME] table.
type Plugin struct {
	Name              string
	Path, URL, Source string
	SHA256, TokenEnv  string
	// Command is a program, which is started in Dir.
	Command    []string
	Dir        string
	Timeout    time.Duration
	Memory     int64
	Config     map[string]any
	ConfigFile string
	// Files has the content of Path or ConfigFile where that has been fetched, and is not to be read from the disk.
	Files      map[string][]byte
	AllowHosts []string
	// Secrets maps a header of an adapter's requests to its value, with ${NAME} for a variable of
	// the environment. The host adds them, so the guest never sees one.
	Secrets map[string]string
	Place   string
}

func pluginKeys() []key {
	return []key{
		{name: "path", shape: text, doc: "A .wasm file."},
		{name: "url", shape: text, doc: "The address of a module: oci://, or https:// with sha256."},
		{name: "source", shape: text, doc: "A folder of source code, built on first use."},
		{name: "command", shape: texts, doc: "A program and its arguments, which runs unsandboxed and speaks JSON Lines."},
		{name: "sha256", shape: text, doc: "The SHA-256 that the module must have."},
		{name: "key", shape: text, doc: "A public key, in PEM, whose cosign signature the module must have."},
		{name: "token_env", shape: text, doc: "The environment variable that holds a token for url."},
		{name: "timeout", shape: duration, doc: `The longest that one call may take, in seconds or as in "5s".`},
		{name: "memory", shape: size, doc: `The most memory, in MiB or as in "128MiB".`},
		{name: "config", shape: table, open: true, doc: "Settings that the module is given."},
		{name: "config_file", shape: text, doc: "A file that the module is given."},
		{name: "allow_hosts", shape: texts, doc: "The hosts that a model adapter may send requests to."},
		{name: "secrets", shape: labelTable, doc: "Headers that the host adds to requests, with ${NAME} for an environment variable."},
	}
}

func (c *collector) plugins(all *source.Node) []Plugin {
	if all == nil {
		return nil
	}
	var plugins []Plugin
	for _, name := range all.Keys {
		at := all.Fields[name]
		if at.Kind != source.Table {
			c.mistake(at, `a plugin is a table under its name: write [plugins.NAME], then path = "..."`)
			continue
		}
		before := c.count
		f := c.read(at, " in [plugins."+name+"]", pluginKeys())
		p := Plugin{
			Name: name, Path: f.path("path"), URL: f.text("url"), Source: f.path("source"),
			SHA256: strings.ToLower(f.text("sha256")), TokenEnv: f.text("token_env"),
			Timeout: get[time.Duration](f, "timeout"), Memory: get[int64](f, "memory"), ConfigFile: f.path("config_file"),
			AllowHosts: f.texts("allow_hosts"), Secrets: get[map[string]string](f, "secrets"), Place: at.Place(),
		}
		if f.has("command") {
			p.Command, p.Dir = f.texts("command"), f.nodes["command"].Path(".")
		}
		if config := f.table("config"); config != nil {
			p.Config = config.Plain().(map[string]any)
		}
		if c.count == before {
			c.checkPlugin(p, f)
		}
		plugins = append(plugins, p)
	}
	return plugins
}

func (c *collector) checkPlugin(p Plugin, f fields) {
	if p.Name == "" || strings.ContainsFunc(p.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }) {
		c.mistake(f.at, "the plugin name %q may hold only letters, digits, _ and -", p.Name)
	}
	if f.has("command") {
		c.checkCommand(p, f)
		return
	}
	if given := slices.DeleteFunc([]string{p.Path, p.URL, p.Source}, func(s string) bool { return s == "" }); len(given) != 1 {
		c.mistake(f.at, "the plugin %q needs exactly one of path, url and source, or a command", p.Name)
	}
	c.checkAddress(f, "plugin")
}

func (c *collector) checkCommand(p Plugin, f fields) {
	if len(p.Command) == 0 || p.Command[0] == "" {
		c.mistake(f.nodes["command"], `command is empty: give the program and its arguments, as in command = ["python3", "plugin.py"]`)
	}
	for _, name := range keyNames(pluginKeys()) {
		if f.has(name) && !slices.Contains([]string{"command", "timeout", "config"}, name) {
			c.mistake(f.nodes[name], "%s is for a module; a command runs outside the sandbox, and takes only timeout and config", name)
		}
	}
}
