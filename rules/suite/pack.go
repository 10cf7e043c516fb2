package suite

import "github.com/jostle/jostle/sdk"

// Pack is a file or an artifact that a suite includes, directly or through another.
type Pack struct {
	// Name is the pack's own, or else its Source: a path, or an address without credentials.
	Name, Source string
	// Version is its pack_version, or else its tag. It may be empty.
	Version string
	// Digest is sha256:HEX, of the manifest in a registry and else of the file.
	Digest string
}

// included is what Include leaves on a document. It does not change after that.
type included struct {
	readFile func(path string) ([]byte, error)
	fetch    func(sdk.Reference) (*sdk.Artifact, error)
	packs    []Pack
}
