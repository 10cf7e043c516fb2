package sdk

// Reference names a pack or a plugin that a host is to fetch, verify, or both.
type Reference struct {
	// URL starts with oci://, https:// or http://. It is empty where Content is given.
	URL string
	// Content is a file that has been read already, and Signature the cosign bundle beside it.
	Content, Signature []byte
	// Plugin says that it must be a module. Otherwise it must be a pack.
	Plugin bool
	// SHA256, if set, is the digest that it must have. TokenEnv names the variable with a token for URL.
	SHA256, TokenEnv string
	// Key, unless nil, is the public key, in PEM, that must have signed it.
	Key []byte
}

// Artifact is a pack or a plugin that has passed all that its Reference demands.
type Artifact struct {
	// Digest is sha256:HEX, of the manifest in a registry and else of the file.
	Digest string
	// Files holds its files by paths with slashes, and Main is the path of the module or the pack's
	// own file. That path is empty for a lone file.
	Files map[string][]byte
	Main  string
}
