package job

import (
	"context"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// releasedKeys are the keys under which each adapter's first release stored one answer. Never change one.
var releasedKeys = map[string]struct{ model, key string }{
	"vader":       {``, "4a3f4d384a6782f80281a9c1c170298284b2c7a05880b87d92720aca6e3eb09b"},
	"command":     {`command = ["go", "no-such-file"]`, "1eb22cd41c4a822e312f177934ae354a887bddc76941cef91e7ddb6e26dae6c7"},
	"huggingface": {`name = "owner/model"`, "d3599406f97c275e050df54e8bf191120ce3321edc5fbd81e4d7483cbe35574a"},
	"openai":      {`name = "small"`, "f9773e3237bbf4efa46d102f2b614f2cd177170b8b6e9bc4e9a83509179e02d8"},
	"http":        {`url = "http://localhost:8000/ask"`, "8190b0ecf3f3456d36072e551bdc2f4cb9c88fb5a419f3504e6bdc4aceb2847c"},
	"mix":         {`model_uri = "urn:model"`, "c289cbce8f0f6d263c1098bb66b745b1625e0499d319c12b832e3be98cf7067c"},
}

// keySpy is an empty cache that notes the keys it is asked for.
type keySpy struct {
	engine.Cache
	keys []string
}

func (s *keySpy) Get(_ context.Context, keys [][32]byte) ([][]byte, error) {
	for _, key := range keys {
		s.keys = append(s.keys, hex.EncodeToString(key[:]))
	}
	return make([][]byte, len(keys)), nil
}

// portable keeps this machine out of the key: the suite's folder, and the versions of Python's packages.
func portable(adapter sdk.Adapter) sdk.Adapter {
	create := adapter.New
	adapter.New = func(setup sdk.Setup) (model *sdk.Model, err error) {
		if adapter.Name == "huggingface" {
			model = &sdk.Model{Predict: func(context.Context, []sdk.Request, []sdk.Answer) error { return nil }}
		} else if model, err = create(setup); err != nil {
			return nil, err
		}
		model.Pinned, model.Uncached = true, false
		return model, nil
	}
	return adapter
}

func TestEachAdapterKeepsItsReleasedCacheKey(t *testing.T) {
	for _, adapter := range Adapters() {
		released, task := releasedKeys[adapter.Name], "classification"
		if adapter.Name == "mix" {
			task = "nlu"
		}
		text := "task = '" + task + "'\ndata.templates = ['A good day']\n[[test]]\nassert = 'output != nil'\n[model]\ntype = '" + adapter.Name + "'\n"
		document, err := suite.Parse("suite.toml", []byte(text+released.model))
		if err != nil {
			t.Fatal(err)
		}
		spy := &keySpy{}
		if _, err := engine.Run(t.Context(), document, engine.Options{Adapters: []sdk.Adapter{portable(adapter)}, Cache: spy, DryRun: true}); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(spy.keys, " "); got == "" || got != released.key {
			t.Errorf("%s: the key is %s, so users' cached answers are lost; list a new parameter in the adapter's Earlier", adapter.Name, got)
		}
	}
}
