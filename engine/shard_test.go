package engine_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

// mergeOf runs the two shards of one suite, each with its own options, and merges them.
func mergeOf(t *testing.T, text string, first, second engine.Options) error {
	var dirs []string
	for index, options := range []engine.Options{first, second} {
		options.Shard = engine.Shard{Index: index, Count: 2}
		dirs = append(dirs, t.TempDir())
		run(t, text, reviews(12), nil, options).save(t, dirs[index])
	}
	_, err := engine.Merge(dirs, engine.Options{Recorder: &result{}})
	return err
}

func TestMergeRefusesShardsOfDifferentModels(t *testing.T) {
	with := func(weights string) engine.Options {
		adapter := keyword().adapters()[0]
		create := adapter.New
		adapter.New = func(setup sdk.Setup) (*sdk.Model, error) {
			model, err := create(setup)
			model.Identity = weights
			return model, err
		}
		return engine.Options{Adapters: []sdk.Adapter{adapter}}
	}
	for _, text := range []string{classifier + "[[test]]\nperturb = 'uppercase'", "judge.type = 'fake'\ndata.output = 'text'\n[[test]]\nassert = 'output != nil'"} {
		must(t, mergeOf(t, text, with("a"), with("a")))
		if err := mergeOf(t, text, with("a"), with("b")); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "models differ") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestMergeRefusesShardsOfDifferentPlugins(t *testing.T) {
	module, err := os.ReadFile("../plugins/testdata/abi1.wasm")
	must(t, err)
	with := func(build string) engine.Options {
		// An empty custom section, named by one letter, changes the module and not what it does.
		built := []byte(string(module) + "\x00\x02\x01" + build)
		return engine.Options{Adapters: keyword().adapters(), Plugins: plugins.Host{ReadFile: func(string) ([]byte, error) { return built, nil }}}
	}
	text := classifier + "plugins.guest.path = 'guest.wasm'\n[[test]]\nperturb = 'uppercase'"
	must(t, mergeOf(t, text, with("a"), with("a")))
	if err := mergeOf(t, text, with("a"), with("b")); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "plugins differ") {
		t.Errorf("got %v", err)
	}
}
