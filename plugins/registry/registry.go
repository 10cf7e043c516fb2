// Package registry moves packs and plugins between teams: it pushes them to OCI registries, fetches
// them from there or over HTTPS, holds them to a lock, and verifies their cosign signatures.
//
// It signs in with Docker's logins, and so may start the credential helper that Docker's settings name.
package registry

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/opencontainers/go-digest"

	"github.com/jostle/jostle/plugins/internal/egress"
	"github.com/jostle/jostle/plugins/internal/whole"
	"github.com/jostle/jostle/plugins/web"
	"github.com/jostle/jostle/sdk"
)

const transferTimeout = 5 * time.Minute

// Client says where fetched files and their digests are kept.
type Client struct {
	// CacheDir keeps all that is fetched, so that later runs need no network. Empty keeps nothing.
	CacheDir string
	// LockFile is the path of jostle.lock, which need not exist.
	LockFile string
	// Getenv reads the variable that a reference's TokenEnv names. Nil has none.
	Getenv func(name string) string
}

// Fetch is what suite.Catalogue and rules.WithFetch take.
type Fetch = func(sdk.Reference) (*sdk.Artifact, error)

// Fetcher returns a function for one load of a suite: it reads the lock once, and gives one answer
// for one reference. It is safe for concurrent use.
func (c Client) Fetcher(ctx context.Context) Fetch { return c.newSession().fetcher(ctx) }

type session struct {
	Client
	readLock func() (*lock, error)
	// locking asks the registry what each tag means now, and update accepts a new meaning.
	locking, update bool

	mu      sync.Mutex
	fetched map[digest.Digest]*sdk.Artifact
	// pins has what each address turned out to be.
	pins map[string]pin
}

func (c Client) newSession() *session {
	return &session{
		Client: c, readLock: sync.OnceValues(func() (*lock, error) { return readLock(c.LockFile) }),
		fetched: map[digest.Digest]*sdk.Artifact{}, pins: map[string]pin{},
	}
}

func (s *session) fetcher(ctx context.Context) Fetch {
	return func(reference sdk.Reference) (artifact *sdk.Artifact, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		ctx, cancel := context.WithTimeout(ctx, transferTimeout)
		defer cancel()
		if reference.URL == "" {
			return s.fetch(ctx, reference)
		}
		id := identify(reference)
		if s.fetched[id] == nil {
			s.fetched[id], err = s.fetch(ctx, reference)
		}
		return s.fetched[id], err
	}
}

func identify(r sdk.Reference) digest.Digest {
	return digest.FromString(fmt.Sprintf("%q %q %q %t", r.URL, r.SHA256, r.Key, r.Plugin))
}

func (s *session) fetch(ctx context.Context, reference sdk.Reference) (*sdk.Artifact, error) {
	key, err := parseKey(reference.Key)
	if err != nil {
		return nil, err
	}
	var content []byte
	var identity digest.Digest
	if strings.HasPrefix(reference.URL, scheme) {
		content, identity, err = s.pull(ctx, reference, key)
	} else {
		content, identity, err = s.file(ctx, reference, key)
	}
	if err != nil {
		return nil, err
	}
	artifact := &sdk.Artifact{Digest: identity.String(), Files: map[string][]byte{"": content}}
	switch {
	case reference.Plugin:
	case isModule(content):
		err = errNotPack
	case isArchive(content):
		artifact.Files, artifact.Main, err = unpack(content)
	}
	if err != nil {
		return nil, err
	}
	return artifact, nil
}

var errNotPack = errors.New("this is a plugin, and no pack; name it under [plugins.NAME]")

func isModule(content []byte) bool { return len(content) >= 4 && string(content[:4]) == "\x00asm" }

// file checks a lone file, which it downloads unless the reference holds it.
func (s *session) file(ctx context.Context, reference sdk.Reference, key *publicKey) ([]byte, digest.Digest, error) {
	content, want := reference.Content, digest.NewDigestFromEncoded(digest.SHA256, reference.SHA256)
	if reference.URL != "" {
		if want.Validate() != nil {
			return nil, "", errors.New("a url needs sha256, as 64 hexadecimal digits")
		}
		var err error
		content, err = s.blob(want, func() ([]byte, error) { return s.download(ctx, reference.URL, reference.TokenEnv, maxArchiveBytes) })
		if err != nil {
			return nil, "", err
		}
	}
	got := digest.Digest(fmt.Sprintf("sha256:%x", sha256.Sum256(content)))
	if reference.SHA256 != "" && got != want {
		return nil, "", otherBytes(got, want)
	}
	if key != nil {
		if err := s.verifyFile(ctx, reference, key, got); err != nil {
			return nil, "", err
		}
	}
	if address, _, _ := strings.Cut(reference.URL, "?"); address != "" {
		s.pins[address] = pin{Digest: got, SHA256: got.Encoded()}
	}
	return content, got, nil
}

func otherBytes(got, want digest.Digest) error {
	return fmt.Errorf("its sha256 is %s, not the pinned %s; if you trust the new file, pin that", got.Encoded(), want.Encoded())
}

func (s *session) verifyFile(ctx context.Context, reference sdk.Reference, key *publicKey, signed digest.Digest) error {
	if reference.URL == "" {
		return key.verify(reference.Signature, signed)
	}
	return s.verifyOnce(key, signed, func() ([][]byte, error) {
		address, query, hasQuery := strings.Cut(reference.URL, "?")
		if address += ".sigstore.json"; hasQuery {
			address += "?" + query
		}
		bundle, err := s.download(ctx, address, reference.TokenEnv, maxMetadataBytes)
		if err != nil {
			return nil, fmt.Errorf("it has no signature: %w", err)
		}
		return [][]byte{bundle}, nil
	})
}

// verifyOnce keeps the bundle that satisfied a key. It is verified again on each use, so the cache is not trusted.
func (s *session) verifyOnce(key *publicKey, signed digest.Digest, bundles func() ([][]byte, error)) error {
	name := "signatures/" + digest.FromString(signed.String()+string(key.pem)).Encoded()
	if key.verify(s.kept(name), signed) == nil {
		return nil
	}
	found, err := bundles()
	if err != nil {
		return err
	}
	err = errors.New("it has no signature, and `key` demands one; sign it with `cosign sign --key` of cosign 3 or later")
	for _, bundle := range found {
		if err = key.verify(bundle, signed); err == nil {
			s.keep(name, bundle)
			return nil
		}
	}
	return err
}

func (s *session) download(ctx context.Context, address, tokenEnv string, limit int) ([]byte, error) {
	var token string
	if tokenEnv != "" && s.Getenv != nil {
		token = strings.TrimSpace(s.Getenv(tokenEnv))
	}
	if tokenEnv != "" && token == "" {
		return nil, fmt.Errorf("the variable %s, which `token_env` names, is not set", tokenEnv)
	}
	return egress.Download(ctx, web.Client(), address, token, limit)
}

// blob returns the bytes that have a valid digest: from the cache, or else from get.
func (c Client) blob(want digest.Digest, get func() ([]byte, error)) ([]byte, error) {
	name := "blobs/" + want.Encoded()
	if content := c.kept(name); content != nil && digest.FromBytes(content) == want {
		return content, nil
	}
	content, err := get()
	if err != nil {
		return nil, err
	}
	if got := digest.FromBytes(content); got != want {
		return nil, otherBytes(got, want)
	}
	c.keep(name, content)
	return content, nil
}

// kept returns a file of the cache, or nil.
func (c Client) kept(name string) []byte {
	if c.CacheDir == "" {
		return nil
	}
	content, _ := os.ReadFile(filepath.Join(c.CacheDir, "registry", name))
	return content
}

func (c Client) keep(name string, content []byte) {
	if c.CacheDir != "" {
		// A cache that cannot be written only costs the next run a download.
		_ = whole.Write(filepath.Join(c.CacheDir, "registry", name), content)
	}
}
