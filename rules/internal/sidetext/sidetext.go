// Package sidetext lends the proxy what package rules knows about side texts, without adding to its API.
package sidetext

import "context"

// Rules are those of Policy.ForSideText. P is *rules.Policy and D is rules.Decision.
type Rules[P, D any] struct {
	// Early has the rules that need nothing of the reply, and Waits says that there are others.
	Early P
	Waits bool
	// Beside returns what decides on a record whose output is a side text of the replies. A where that
	// reads the reply must pick one of them. With no reply to ask, it is taken to.
	Beside func(ctx context.Context, replies []map[string]any) func(record map[string]any) D
}

// Of returns the Rules of a policy that came from ForSideText. It is nil until one has.
var Of func(policy any) any
