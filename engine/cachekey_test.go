package engine_test

import (
	"context"
	"sync"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/sdk"
)

type memoryCache struct{ sync.Map }

func (c *memoryCache) Get(_ context.Context, keys [][32]byte) ([][]byte, error) {
	values := make([][]byte, len(keys))
	for i, key := range keys {
		value, _ := c.Load(key)
		values[i], _ = value.([]byte)
	}
	return values, nil
}

func (c *memoryCache) Put(_ context.Context, keys [][32]byte, values [][]byte) error {
	for i, key := range keys {
		c.Store(key, values[i])
	}
	return nil
}

func TestCachedAnswersOutliveANewParameterAndNoChangedValue(t *testing.T) {
	size := func(fallback int) sdk.Param { return sdk.Param{Name: "size", Kind: sdk.Int, Default: fallback} }
	heat := func(fallback int) sdk.Param { return sdk.Param{Name: "heat", Kind: sdk.Number, Default: fallback} }
	earlier := sdk.Params{"heat": 1}
	for name, c := range map[string]struct {
		params  []sdk.Param
		earlier sdk.Params
		keys    string
		hits    bool
	}{
		"no change":                 {params: []sdk.Param{size(8)}, hits: true},
		"the default, written out":  {params: []sdk.Param{size(8)}, keys: "model.size = 8", hits: true},
		"a new parameter":           {params: []sdk.Param{size(8), heat(1)}, earlier: earlier, hits: true},
		"its earlier value, chosen": {params: []sdk.Param{size(8), heat(2)}, earlier: earlier, keys: "model.heat = 1.0", hits: true},
		"another value of it":       {params: []sdk.Param{size(8), heat(1)}, earlier: earlier, keys: "model.heat = 2"},
		"another default of it":     {params: []sdk.Param{size(8), heat(2)}, earlier: earlier},
		"no earlier value for it":   {params: []sdk.Param{size(8), heat(1)}},
		"another old value":         {params: []sdk.Param{size(8)}, keys: "model.size = 9"},
		"another old default":       {params: []sdk.Param{size(9)}},
	} {
		cache := &memoryCache{}
		calls := func(params []sdk.Param, earlier sdk.Params, keys string) int {
			adapters := keyword().adapters()
			adapters[0].Params, adapters[0].Earlier = params, earlier
			text := classifier + "model.version = '1'\n" + keys + "\n[[test]]\nthreshold = 'accuracy > 0'"
			return run(t, text, reviews(3), nil, engine.Options{Adapters: adapters, Cache: cache}).Model.Calls
		}
		first, second := calls([]sdk.Param{size(8)}, nil, ""), calls(c.params, c.earlier, c.keys)
		if first != 3 || (second == 0) != c.hits {
			t.Errorf("%s: %d calls, then %d", name, first, second)
		}
	}
}
