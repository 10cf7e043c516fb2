// Package transforms holds what every runner runs. guests/rust has the first two in Rust, and the
// example plugin money has the third.
package transforms

import "github.com/jostle/jostle/sdk"

// All run both natively and in a sandbox.
var All = []sdk.Perturbation{
	perturbation("swap", swap),
	perturbation("typo", typo),
	perturbation("restyle", restyle),
}

func perturbation(name string, propose func(*sdk.Input, *sdk.Proposal) error) sdk.Perturbation {
	return sdk.Perturbation{Name: name, New: func(sdk.Params) (sdk.Perturber, error) { return sdk.Each(propose), nil }}
}
