// Package plugins turns a WebAssembly module into sdk values that run in a sandbox.
//
// A guest has no files, environment, network or real clock, and every call ends within its limits
// of time and memory. The package links neither net/http nor os/exec: a host that wants downloads,
// HTTP adapters or building from source hands in the functions of packages web and build. One that
// hands in Start also allows plugins that are programs, which no sandbox holds.
package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/jostle/jostle/plugins/internal/egress"
	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

const (
	defaultTimeout = 5 * time.Second
	defaultMemory  = 256 << 20
	// maxMemory keeps every address within an int32.
	maxMemory = 2<<30 - 1<<16
)

// ErrFault is matched by an error that a guest did not choose to give: a trap, a broken limit, or a
// reply that breaks the ABI.
var ErrFault = sandbox.ErrFault

// Host is what a program lends to its plugins. The zero value loads modules by path and no more.
type Host struct {
	// CacheDir keeps downloads, builds and compiled code. Empty keeps nothing.
	CacheDir string
	// ReadFile reads Spec.Path and Spec.ConfigFile. Nil reads from the disk.
	ReadFile func(path string) ([]byte, error)
	// HTTP makes one request, follows no redirect, and fails for a body of more than limit bytes.
	// Nil refuses Spec.URL and models behind an API. See web.Client.
	HTTP func(ctx context.Context, request *sdk.HTTPRequest, limit int) (*sdk.HTTPResponse, error)
	// Build returns the module for a folder, and may keep files in cacheDir. Nil refuses
	// Spec.Source. See build.Module.
	Build func(ctx context.Context, dir, cacheDir string) ([]byte, error)
	// Start starts a plugin that is a program. Nil refuses Spec.Command. See command.StartPlugin.
	Start func(Program) (Process, error)
	// Strict is for a plugin's own tests. It asks the kit to fail where the code reads a parameter that
	// is not declared, and refuses unknown keys in a program's manifest.
	Strict bool
	// Getenv reads the variables that Spec.TokenEnv and Spec.Secrets name. Nil has none.
	Getenv func(name string) string
	// Log, if set, gets the lines that plugins print. Calls may be concurrent.
	Log func(plugin, line string)
}

// Spec says where a module is, and what it is granted. A suite.Plugin converts to it.
type Spec struct {
	// Name is what the module's items are known by.
	Name string
	// One of these is set. A URL needs SHA256, and gets the variable TokenEnv as a bearer token.
	Path, URL, Source string
	SHA256, TokenEnv  string
	// Command, in place of those, is a program that is started in Dir. Its Timeout is for each reply, and 30 s if zero.
	Command []string
	Dir     string
	// Timeout holds for each call, and Memory, in bytes, for each instance. Zero means 5 s and 256 MiB.
	Timeout time.Duration
	Memory  int64
	// The guest is given Config and the content of ConfigFile.
	Config     map[string]any
	ConfigFile string
	// Files has the content of Path or ConfigFile where that has been fetched, and is not to be read from the disk.
	Files map[string][]byte
	// AllowHosts are where the requests of its models may go, each as [http://]HOST[:PORT].
	AllowHosts []string
	// Secrets maps a header of those requests to its value, with ${NAME} for a variable.
	Secrets map[string]string
	// Place is where the spec was written, for messages.
	Place string
}

// Description is what a module is, offers and asks for.
type Description struct {
	abi.Manifest
	SHA256 string `json:"sha256"`
	Bytes  int    `json:"bytes"`
	// Imports names the WASI functions that it links. None of them reaches outside the sandbox.
	Imports []string `json:"imports"`
}

// Plugin is a loaded module. It and the values it offers are safe for concurrent use.
type Plugin struct {
	// Offer has each item as NAME.ITEM and, where it is the only one of its kind, first as NAME.
	Offer       sdk.Plugin
	Description Description
	// Fingerprint changes with the module and its config.
	Fingerprint string

	host   Host
	spec   Spec
	grants egress.Grants
	module *sandbox.Module
	// program stands in the place of module for a command, whose every request has config.
	program *runner
	config  json.RawMessage
}

// Load fetches, checks, compiles and configures a module.
func (h Host) Load(ctx context.Context, spec Spec) (*Plugin, error) {
	p := &Plugin{host: h, spec: spec}
	err := p.compile(ctx)
	if err == nil {
		err = p.configure(ctx)
	}
	if err != nil {
		return nil, errors.Join(p.atPlace(err), p.Close())
	}
	p.offer()
	return p, nil
}

// Inspect describes a module without configuring it.
func (h Host) Inspect(ctx context.Context, spec Spec) (*Description, error) {
	p := &Plugin{host: h, spec: spec}
	if err := p.compile(ctx); err != nil {
		return nil, errors.Join(p.atPlace(err), p.Close())
	}
	return &p.Description, p.Close()
}

// Reset frees the instances that are idle. Later calls start new ones.
func (p *Plugin) Reset() {
	if p.program != nil {
		p.program.reset()
	} else {
		p.module.Reset()
	}
}

// Close waits for the calls under way and frees the module. Later calls fail, as does one that a
// program is still answering.
func (p *Plugin) Close() error {
	if p.program != nil {
		p.program.close()
	}
	if p.module == nil {
		return nil
	}
	return p.module.Close()
}

func (p *Plugin) compile(ctx context.Context) (err error) {
	if len(p.spec.Command) > 0 {
		return p.startProgram(ctx)
	}
	options := sandbox.Options{Timeout: p.spec.Timeout, Memory: min(p.spec.Memory, maxMemory), CacheDir: p.host.cached("compiled"), Log: p.logger()}
	if options.Timeout <= 0 {
		options.Timeout = defaultTimeout
	}
	if options.Memory <= 0 {
		options.Memory = defaultMemory
	}
	if p.grants, err = egress.ParseGrants(p.spec.AllowHosts); err != nil {
		return err
	}
	binary, verify, err := p.host.fetch(ctx, &p.spec)
	if err != nil {
		return err
	}
	if p.module, err = sandbox.Compile(ctx, binary, verify, options); err != nil {
		return err
	}
	p.Description = Description{SHA256: p.module.SHA256, Bytes: len(binary), Imports: importNames(p.module)}
	manifest, err := p.module.Describe(ctx)
	if err != nil {
		return err
	}
	p.Description.Manifest, err = readManifest(manifest, p.module)
	return err
}

func (p *Plugin) configure(ctx context.Context) error {
	config, err := abi.Params(p.Description.Config, p.spec.Config)
	if err != nil {
		return fmt.Errorf("config: %w", err)
	}
	row := map[string]any{"config": map[string]any(config)}
	if p.spec.ConfigFile != "" {
		if row["file"], err = p.host.read(&p.spec, p.spec.ConfigFile); err != nil {
			return fmt.Errorf("config_file: %w", err)
		}
	}
	var w abi.Writer
	if err := w.Value(row); err != nil {
		return fmt.Errorf("config: %w", err)
	}
	p.Fingerprint = digest([]byte(p.Description.SHA256 + digest(w.Bytes)))
	if p.program != nil {
		p.config, err = json.Marshal(withNulls(p.Description.Config, config))
		return err
	}
	if p.host.Strict {
		row["strict"], w = true, abi.Writer{}
		if err := w.Value(row); err != nil {
			return err
		}
	}
	return p.module.Configure(ctx, w.Bytes)
}

func (p *Plugin) offer() {
	m := &p.Description.Manifest
	p.Offer = sdk.Plugin{
		Perturbations: offerAll(p.spec.Name, m.Perturbations, p.perturbation),
		Checks:        offerAll(p.spec.Name, m.Checks, p.check),
		Adapters:      offerAll(p.spec.Name, m.Models, p.adapter),
	}
}

// offerAll keeps NAME.ITEM valid for a lone item, so that a suite can outlast the arrival of a second.
func offerAll[T any](plugin string, items []abi.Item, offer func(name string, index int) T) (offered []T) {
	if len(items) == 1 {
		offered = append(offered, offer(plugin, 0))
	}
	for i, item := range items {
		offered = append(offered, offer(plugin+"."+item.Name, i))
	}
	return offered
}

// cached returns a folder of the cache, or "" where there is none.
func (h Host) cached(name string) string {
	if h.CacheDir == "" {
		return ""
	}
	return filepath.Join(h.CacheDir, "plugins", name)
}

func (p *Plugin) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("plugin %s: %w", p.spec.Name, err)
}

func (p *Plugin) atPlace(err error) error {
	if p.spec.Place == "" {
		return p.named(err)
	}
	return fmt.Errorf("%s: %w", p.spec.Place, p.named(err))
}
