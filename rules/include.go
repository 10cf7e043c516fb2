package rules

import "github.com/jostle/jostle/sdk"

// WithFetch lets the policy include packs by address, and packs with a key or a sha256. Package
// plugins/registry has such a function. Without it a policy includes only the bundled packs and,
// given WithFiles, those files.
func WithFetch(fetch func(sdk.Reference) (*sdk.Artifact, error)) Option {
	return Option{func(s *settings) { s.Fetch = fetch }}
}
