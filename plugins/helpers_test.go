package plugins_test

import (
	"context"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build"
	"github.com/jostle/jostle/sdk"
)

const fixture = "testdata/abi1.wasm"

// cacheDir lets the tests compile the Go guest only once.
var cacheDir string

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "jostle-plugins-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(cacheDir)
	m.Run()
}

var buildProbe = sync.OnceValues(func() ([]byte, error) { return build.Module(context.Background(), "testdata/probe", "") })

func goHost() plugins.Host {
	return plugins.Host{CacheDir: cacheDir, ReadFile: func(path string) ([]byte, error) {
		if path == fixture {
			return buildProbe()
		}
		return os.ReadFile(path)
	}}
}

// taggedKits holds the kits that need more than Go, which files with a build tag add.
var taggedKits = map[string]func() plugins.Host{}

// eachKit runs a test on the built Rust fixture, and on the same items made with today's Go kit.
func eachKit(t *testing.T, test func(*testing.T, plugins.Host)) {
	t.Run("rust", func(t *testing.T) { test(t, plugins.Host{CacheDir: cacheDir}) })
	t.Run("go", func(t *testing.T) { test(t, goHost()) })
	for name, host := range taggedKits {
		t.Run(name, func(t *testing.T) { test(t, host()) })
	}
}

func holding(binary []byte) plugins.Host {
	return plugins.Host{ReadFile: func(string) ([]byte, error) { return binary, nil }}
}

func load(t *testing.T, host plugins.Host, spec plugins.Spec) *plugins.Plugin {
	t.Helper()
	spec.Name, spec.Path = "guest", fixture
	plugin, err := host.Load(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = plugin.Close() })
	return plugin
}

func texts(list ...string) (in []sdk.Input) {
	for _, text := range list {
		in = append(in, sdk.Input{Text: text})
	}
	return in
}

func propose(t *testing.T, perturbation sdk.Perturbation, params sdk.Params, in []sdk.Input) []sdk.Proposal {
	t.Helper()
	perturb, err := perturbation.New(params)
	if err != nil {
		t.Fatal(err)
	}
	out := make([]sdk.Proposal, len(in))
	if err := perturb(t.Context(), in, out); err != nil {
		t.Fatal(err)
	}
	return out
}

func call(ctx context.Context, plugin *plugins.Plugin, name string, args ...any) (any, error) {
	i := slices.IndexFunc(plugin.Offer.Checks, func(check sdk.Check) bool { return check.Name == "guest."+name })
	return plugin.Offer.Checks[i].Call(ctx, args)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}
