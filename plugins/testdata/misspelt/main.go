// Misspelt has a perturbation for each way to read a parameter, of which only the first is right.
package main

import (
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/guest"
)

func reading(name string, read func(sdk.Params)) sdk.Perturbation {
	return sdk.Perturbation{Name: name, Params: []sdk.Param{{Name: "times", Kind: sdk.Int}}, New: func(params sdk.Params) (sdk.Perturber, error) {
		return sdk.Each(func(*sdk.Input, *sdk.Proposal) error {
			read(params)
			return nil
		}), nil
	}}
}

func init() {
	guest.Serve(guest.Module{Version: "1.2.0", Perturbations: []sdk.Perturbation{
		reading("right", func(p sdk.Params) { p.Int("times") }),
		reading("name", func(p sdk.Params) { p.Int("tims") }),
		reading("kind", func(p sdk.Params) { p.Number("times") }),
	}})
}

func main() {}
