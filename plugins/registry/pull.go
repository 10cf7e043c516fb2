package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"

	"github.com/jostle/jostle/sdk"
)

const maxReferrers = 100

func isSHA256(d digest.Digest) bool { return d.Validate() == nil && d.Algorithm() == digest.SHA256 }

// puller fetches one artifact, and connects only for what the cache lacks.
type puller struct {
	*session
	sdk.Reference
	address    registry.Reference
	repository func() (*remote.Repository, error)
}

// pull returns an artifact's one layer, and the digest of its manifest.
func (s *session) pull(ctx context.Context, reference sdk.Reference, key *publicKey) ([]byte, digest.Digest, error) {
	address, err := parseAddress(reference.URL)
	if err != nil {
		return nil, "", err
	}
	p := puller{s, reference, address, sync.OnceValues(func() (*remote.Repository, error) { return connect(ctx, address) })}
	layer, identity, err := p.pull(ctx, key)
	return layer, identity, explain(err, address)
}

func (p puller) pull(ctx context.Context, key *publicKey) ([]byte, digest.Digest, error) {
	manifest, err := p.manifest(ctx)
	if err != nil {
		return nil, "", err
	}
	described := content.NewDescriptorFromBytes(ocispec.MediaTypeImageManifest, manifest)
	layer, err := onlyLayer(manifest, p.Plugin)
	if err != nil {
		return nil, "", err
	}
	if p.SHA256 != "" && p.SHA256 != layer.Digest.Encoded() && p.SHA256 != described.Digest.Encoded() {
		return nil, "", fmt.Errorf("its sha256 is %s, not the pinned %s; if you trust the new one, pin that, and run `jostle lock --update` if there is a lock",
			layer.Digest.Encoded(), p.SHA256)
	}
	found := pin{Digest: described.Digest, SHA256: layer.Digest.Encoded()}
	if p.lockMisstates(found) {
		return nil, "", fmt.Errorf("its sha256 is %s, and the lock gives another for the same digest; restore the lock, or run `jostle lock --update`", found.SHA256)
	}
	if key != nil {
		if err := p.verifyOnce(key, described.Digest, func() ([][]byte, error) { return p.signatures(ctx, described) }); err != nil {
			return nil, "", err
		}
	}
	bytes, err := p.blob(layer.Digest, func() ([]byte, error) { return p.get(ctx, layer, maxArchiveBytes) })
	if err != nil {
		return nil, "", err
	}
	if p.SHA256 != "" {
		p.keep(p.lastManifestName(), []byte(described.Digest))
	}
	p.pins[p.URL] = found
	return bytes, described.Digest, nil
}

// lockMisstates reports whether the lock shows its reader the hash of other bytes than its digest leads to.
func (p puller) lockMisstates(found pin) bool {
	locked, err := p.readLock()
	if err != nil || p.update {
		return false
	}
	stated := locked.Artifacts[p.URL]
	return stated.Digest == found.Digest && stated.SHA256 != found.SHA256
}

// lastManifestName is where the cache notes the manifest that met a sha256, for a run with neither lock nor network.
func (p puller) lastManifestName() string { return "manifests/" + identify(p.Reference).Encoded() }

// manifest returns the one that the address, the lock or a sha256 settles.
func (p puller) manifest(ctx context.Context) ([]byte, error) {
	if pinned, err := p.address.Digest(); err == nil {
		return p.blob(pinned, func() ([]byte, error) { return p.getManifest(ctx) })
	}
	locked, err := p.readLock()
	if err != nil {
		return nil, err
	}
	pinned := locked.Artifacts[p.URL].Digest
	current := func() ([]byte, error) {
		manifest, err := p.getManifest(ctx)
		if now := digest.FromBytes(manifest); err == nil && pinned != "" && now != pinned && !p.update {
			return nil, fmt.Errorf("the tag has moved: the lock has %s, and the registry %s; if you trust the new one, run `jostle lock --update`", pinned, now)
		}
		return manifest, err
	}
	switch last := digest.Digest(p.kept(p.lastManifestName())); {
	case p.locking:
	case pinned != "":
		return p.blob(pinned, current)
	case p.SHA256 == "":
		return nil, errors.New("a tag can move, and this one has neither a lock nor a sha256; run `jostle lock`")
	case isSHA256(last):
		if manifest, err := p.blob(last, current); err == nil {
			return manifest, nil
		}
	}
	manifest, err := current()
	if err == nil {
		p.keep("blobs/"+digest.FromBytes(manifest).Encoded(), manifest)
	}
	return manifest, err
}

func (p puller) getManifest(ctx context.Context) ([]byte, error) {
	repository, err := p.repository()
	if err != nil {
		return nil, err
	}
	described, body, err := repository.FetchReference(ctx, p.address.Reference)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	if described.Size > maxMetadataBytes {
		return nil, tooLarge("the manifest", maxMetadataBytes)
	}
	return changedBytes(content.ReadAll(body, described))
}

func (p puller) get(ctx context.Context, described ocispec.Descriptor, limit int64) ([]byte, error) {
	if described.Size > limit {
		return nil, tooLarge("it", limit)
	}
	repository, err := p.repository()
	if err != nil {
		return nil, err
	}
	return changedBytes(content.FetchAll(ctx, repository, described))
}

func changedBytes(bytes []byte, err error) ([]byte, error) {
	if errors.Is(err, content.ErrMismatchedDigest) || errors.Is(err, content.ErrTrailingData) {
		return nil, errors.New("the registry sent other bytes than its digest names")
	}
	return bytes, err
}

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", what, limit>>20)
}

func onlyLayer(manifest []byte, plugin bool) (layer ocispec.Descriptor, err error) {
	var m ocispec.Manifest
	if json.Unmarshal(manifest, &m) == nil && len(m.Layers) == 1 && isSHA256(m.Layers[0].Digest) {
		layer = m.Layers[0]
	}
	switch {
	case layer.MediaType == moduleType && !plugin:
		err = errNotPack
	case layer.MediaType == packType && plugin:
		err = errors.New("this is a pack, and no plugin; name it in `include`")
	case layer.MediaType != moduleType && layer.MediaType != packType:
		err = fmt.Errorf("this is neither a plugin nor a pack: it must have one layer, of the type %s or %s", moduleType, packType)
	}
	return layer, err
}

// signatures returns the Sigstore bundles that refer to a manifest.
func (p puller) signatures(ctx context.Context, subject ocispec.Descriptor) (bundles [][]byte, err error) {
	repository, err := p.repository()
	if err != nil {
		return nil, err
	}
	// No artifact type is asked for: registries list a signature under that of its empty config.
	referrers, err := registry.Referrers(ctx, repository, subject, "")
	if err != nil {
		return nil, err
	}
	var failure error
	for _, referrer := range referrers[:min(len(referrers), maxReferrers)] {
		var m ocispec.Manifest
		manifest, err := p.get(ctx, referrer, maxMetadataBytes)
		isBundle := json.Unmarshal(manifest, &m) == nil && len(m.Layers) == 1 && strings.HasPrefix(m.Layers[0].MediaType, bundleType)
		if isBundle {
			var bundle []byte
			if bundle, err = p.get(ctx, m.Layers[0], maxMetadataBytes); err == nil {
				bundles = append(bundles, bundle)
			}
		}
		if err != nil {
			failure = fmt.Errorf("reading its signatures: %w", err)
		}
	}
	if len(bundles) == 0 {
		return nil, failure
	}
	return bundles, nil
}
