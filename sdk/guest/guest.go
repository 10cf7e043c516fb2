// Package guest turns sdk values into a plugin. A main package calls Serve from its init function,
// and is built with `jostle plugin build`, or:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o plugin.wasm
//
// The host runs one call at a time in each instance, and may run several instances or replace one
// at any moment, so a result must not depend on earlier calls.
package guest

import "github.com/jostle/jostle/sdk"

// Module is all that a plugin offers.
type Module struct {
	// Version is the plugin's own, such as "1.2.0", which reports name.
	Version       string
	Perturbations []sdk.Perturbation
	Checks        []sdk.Check
	// Adapters are models that are computed inside the sandbox.
	Adapters []sdk.Adapter
	// Services are models behind an HTTP API.
	Services []Service
	// Config declares the keys of the suite's config table.
	Config []sdk.Param
	// Configure, if set, runs first in each instance, with that table and the content of the
	// suite's config_file. An error from it stops the run.
	Configure func(config sdk.Params, file []byte) error
}

// Service describes a model behind an HTTP API. The plugin builds requests and reads replies. The
// host sends them, adds the secrets, and deals with redirects and with statuses that call for a retry.
type Service struct {
	Name string
	// Doc is one sentence, and Example the lines of a [model] table.
	Doc     string
	Example string
	Params  []sdk.Param
	// ExampleParams stand in for the required parameters in `jostle plugin test`.
	ExampleParams sdk.Params
	// Hosts and Secrets are what `jostle plugin inspect` tells the user to grant. Secrets maps a
	// header to its value, such as "Bearer ${API_KEY}".
	Hosts   []string
	Secrets map[string]string
	// Request builds the request for one input.
	Request func(setup *sdk.Setup, in *sdk.Request) (sdk.HTTPRequest, error)
	// Answer reads the reply to it, perhaps in another instance.
	Answer func(setup *sdk.Setup, in *sdk.Request, reply *sdk.HTTPResponse) (sdk.Answer, error)
}

// Serve offers the module to the host. Call it once, from init: a plugin's main function never runs.
func Serve(module Module) { offer(module) }
