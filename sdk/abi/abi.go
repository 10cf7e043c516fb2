// Package abi is the wire format between a host and a plugin, as docs/abi.md lays it out. Both sides
// use it; plugin authors need only package guest.
package abi

import "github.com/jostle/jostle/sdk"

// Version is the number in the name of the marker export, jostle_abi_1.
const Version = 1

// The status of a row in a reply. With any but OK, the payload is a message.
const (
	OK byte = iota
	Broken
	Refused
	Transient
	Fatal
	Misconfigured
)

// The forms of a perturbation's reply.
const (
	FormSites byte = iota
	FormText
	FormAudio
)

// Manifest is what a module offers and asks for.
type Manifest struct {
	// Version is the plugin's own, which reports name. It may be empty.
	Version       string `json:"version,omitempty"`
	Perturbations []Item `json:"perturbations"`
	Checks        []Item `json:"checks"`
	Models        []Item `json:"models"`
	// Config declares the keys of the suite's config table.
	Config []sdk.Param `json:"config"`
}

// Item describes a perturbation, a check or a model.
type Item struct {
	Name    string      `json:"name"`
	Doc     string      `json:"doc"`
	Example string      `json:"example"`
	Params  []sdk.Param `json:"params"`
	// ExampleParams are those that the example needs.
	ExampleParams map[string]any `json:"example_params"`

	// For a perturbation.
	ChangesMeaning bool    `json:"changes_meaning"`
	Audio          bool    `json:"audio"`
	DefaultProb    float64 `json:"default_prob"`

	// For a check.
	Args   []sdk.Kind `json:"args"`
	Result sdk.Kind   `json:"result"`

	// For a model. Hosts and Secrets tell the user what to grant, and grant nothing.
	HTTP    bool              `json:"http"`
	Hosts   []string          `json:"hosts"`
	Secrets map[string]string `json:"secrets"`
}
