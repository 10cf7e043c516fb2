package registry

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/specs-go"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/registry"
)

// The media types. Those of a module are the CNCF's layout for Wasm.
const (
	moduleType       = "application/wasm"
	moduleConfigType = "application/vnd.wasm.config.v0+json"
	packType         = "application/vnd.jostle.pack.v1.tar+gzip"
	packConfigType   = "application/vnd.jostle.pack.config.v1+json"
)

// Repository returns the HOST/NAME of an address that can be pushed to.
func Repository(address string) (string, error) {
	reference, err := parseTarget(address)
	return reference.Registry + "/" + reference.Repository, err
}

func parseTarget(address string) (registry.Reference, error) {
	reference, err := parseAddress(address)
	if err == nil && reference.ValidateReferenceAsTag() != nil {
		err = errors.New("push to a tag, as in oci://HOST/NAME:1.0; the digest comes from the content")
	}
	return reference, err
}

// Push stores a module, or a pack that Archive made, under oci://HOST/NAME:TAG. It returns the
// manifest's digest, which depends on the content alone, so a second push keeps its signatures.
func Push(ctx context.Context, address string, content []byte) (string, error) {
	reference, err := parseTarget(address)
	if err != nil {
		return "", err
	}
	layerType, configType, config := packType, packConfigType, map[string]any{}
	if isModule(content) {
		layerType, configType = moduleType, moduleConfigType
		config = map[string]any{"created": "1970-01-01T00:00:00Z", "architecture": "wasm", "os": "wasip1", "layerDigests": []digest.Digest{digest.FromBytes(content)}}
	} else if !isArchive(content) {
		return "", errors.New("this is neither a WebAssembly module nor the archive of a pack")
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	repository, err := connect(ctx, reference)
	if err != nil {
		return "", err
	}
	layer, err := oras.PushBytes(ctx, repository, layerType, content)
	if err != nil {
		return "", explain(err, reference)
	}
	encoded, _ := json.Marshal(config)
	configured, err := oras.PushBytes(ctx, repository, configType, encoded)
	if err != nil {
		return "", explain(err, reference)
	}
	encoded, _ = json.Marshal(ocispec.Manifest{
		Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: ocispec.MediaTypeImageManifest, Config: configured, Layers: []ocispec.Descriptor{layer},
	})
	manifest, err := oras.TagBytes(ctx, repository, ocispec.MediaTypeImageManifest, encoded, reference.Reference)
	return manifest.Digest.String(), explain(err, reference)
}
