package engine

import (
	"context"
	"maps"

	"github.com/jostle/jostle/engine/internal/task/rewrite"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// Example returns what a perturbation of text makes of its own example, for listings. For one that
// asks a model, it is what a model might write.
func Example(ctx context.Context, p sdk.Perturbation) (string, error) {
	if written := rewrite.Illustration(p); written != "" {
		return written, nil
	}
	params := sdk.Params{}
	for _, declared := range p.Params {
		if declared.Default != nil {
			params[declared.Name] = declared.Default
		}
	}
	maps.Copy(params, p.ExampleParams)
	// Several draws, since one with a low default prob may change nothing.
	test := &suite.Test{Steps: []suite.Step{{Perturbation: p, Params: params}}, Count: 16}
	maker, err := variant.New(test, 0, []string{"input"}, func() (map[string][]string, error) { return nil, nil })
	if err != nil {
		return "", err
	}
	for _, v := range maker.Make(ctx, []variant.Source{{Texts: []string{p.Example}}}, &variant.Scratch{}) {
		if v.Changed || v.Err != nil {
			return v.Texts[0], v.Err
		}
	}
	return p.Example, nil
}
