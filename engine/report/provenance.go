package report

// Provenance says what made a run. It is empty in a report of the first release.
type Provenance struct {
	// Jostle is the release. For shards of several releases it has each, parted by commas.
	Jostle  string `json:"jostle,omitempty"`
	Plugins []Part `json:"plugins,omitempty"`
	Packs   []Part `json:"packs,omitempty"`
}

// Part is a plugin or a pack.
type Part struct {
	Name string `json:"name"`
	// Version is empty where it declares none.
	Version string `json:"version,omitempty"`
	// Digest is sha256:HEX.
	Digest string `json:"digest"`
}
