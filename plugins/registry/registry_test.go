package registry_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"pgregory.net/rapid"

	"github.com/jostle/jostle/plugins/registry"
	"github.com/jostle/jostle/sdk"
)

const (
	first, second = "\x00asm first", "\x00asm other"
	signs         = "https://sigstore.dev/cosign/sign/v1"
)

func newClient(t *testing.T) registry.Client {
	return registry.Client{CacheDir: t.TempDir(), LockFile: filepath.Join(t.TempDir(), "jostle.lock")}
}

func withEmptyCache(t *testing.T, c registry.Client) registry.Client {
	c.CacheDir = t.TempDir()
	return c
}

func gives(t *testing.T, c registry.Client, r sdk.Reference, want string) {
	t.Helper()
	artifact, err := c.Fetcher(t.Context())(r)
	if err != nil || string(artifact.Files[artifact.Main]) != want {
		t.Errorf("got %v and %v, want %q", artifact, err, want)
	}
}

func refuses(t *testing.T, c registry.Client, r sdk.Reference, want string) {
	t.Helper()
	if artifact, err := c.Fetcher(t.Context())(r); artifact != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v and %v, want an error with %q", artifact, err, want)
	}
}

func lock(t *testing.T, c registry.Client, suite string, update bool, references ...sdk.Reference) ([]registry.Change, error) {
	return c.Lock(t.Context(), suite, update, func(fetch registry.Fetch) (err error) {
		for _, r := range references {
			_, failure := fetch(r)
			err = errors.Join(err, failure)
		}
		return err
	})
}

func TestAModuleIsPushedInTheWasmLayoutWithDockersLogin(t *testing.T) {
	s := newServer(t)
	pushed := must(registry.Push(t.Context(), s.address("1"), []byte(first)))
	var manifest ocispec.Manifest
	if err := json.Unmarshal(s.stored[pushed], &manifest); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(manifest.Config.MediaType, manifest.Layers[0].MediaType, manifest.Layers[0].Digest)
	if want := fmt.Sprintln("application/vnd.wasm.config.v0+json", "application/wasm", digest.FromString(first)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if again := must(registry.Push(t.Context(), s.address("2"), []byte(first))); again != pushed {
		t.Errorf("the same module got the digests %s and %s", pushed, again)
	}
	byDigest := sdk.Reference{URL: s.address("1") + "@" + pushed, Plugin: true}
	gives(t, newClient(t), byDigest, first)
	refuses(t, newClient(t), sdk.Reference{URL: byDigest.URL}, "this is a plugin, and no pack")
	refuses(t, newClient(t), sdk.Reference{URL: "oci://" + s.host + "/team/thing"}, "is written oci://HOST/NAME:TAG")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	refuses(t, newClient(t), byDigest, "run `docker login "+s.host)
}

func TestALockHoldsATagToItsBytes(t *testing.T) {
	s, c := newServer(t), newClient(t)
	r := sdk.Reference{URL: s.address("1"), Plugin: true}
	before := must(registry.Push(t.Context(), r.URL, []byte(first)))
	refuses(t, c, r, "neither a lock nor a sha256")
	must(lock(t, c, "a.toml", false, r))
	gives(t, withEmptyCache(t, c), r, first)

	after, locked := must(registry.Push(t.Context(), r.URL, []byte(second))), must(os.ReadFile(c.LockFile))
	gives(t, c, r, first)
	refuses(t, withEmptyCache(t, c), r, "the tag has moved")
	if _, err := lock(t, c, "a.toml", false, r); err == nil || !bytes.Equal(locked, must(os.ReadFile(c.LockFile))) {
		t.Errorf("a moved tag was locked without update: %v", err)
	}
	if changes := must(lock(t, c, "a.toml", true, r)); !reflect.DeepEqual(changes, []registry.Change{{URL: r.URL, Before: before, After: after}}) {
		t.Errorf("got %v", changes)
	}

	s.put(digest.FromString(second).String(), []byte(first))
	refuses(t, withEmptyCache(t, c), r, "other bytes")
	s.Close()
	gives(t, c, r, second)
	if err := os.WriteFile(filepath.Join(c.CacheDir, "registry", "blobs", digest.FromString(second).Encoded()), []byte(first), 0o600); err != nil {
		t.Fatal(err)
	}
	refuses(t, c, r, s.host)
}

func TestALockCannotShowOneHashAndLoadAnother(t *testing.T) {
	s, c := newServer(t), newClient(t)
	r := sdk.Reference{URL: s.address("1"), Plugin: true}
	must(registry.Push(t.Context(), r.URL, []byte(first)))
	must(lock(t, c, "a.toml", false, r))
	edited := strings.Replace(string(must(os.ReadFile(c.LockFile))), digest.FromString(first).Encoded(), digest.FromString(second).Encoded(), 1)
	if err := os.WriteFile(c.LockFile, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	refuses(t, c, r, "the lock gives another")
	if _, err := lock(t, c, "a.toml", false, r); err == nil {
		t.Error("the lock was rewritten without update")
	}
	must(lock(t, c, "a.toml", true, r))
	gives(t, c, r, first)
}

func TestTheSuitesOfAFolderShareALock(t *testing.T) {
	s, c := newServer(t), newClient(t)
	r := sdk.Reference{URL: s.address("1"), Plugin: true}
	must(registry.Push(t.Context(), r.URL, []byte(first)))
	must(lock(t, c, "a.toml", false, r))
	must(lock(t, c, "b.toml", false, r))
	must(lock(t, c, "a.toml", false))
	gives(t, c, r, first)
	must(lock(t, c, "b.toml", false))
	refuses(t, c, r, "neither a lock nor a sha256")
	for text, want := range map[string]string{
		"": "is damaged", "<<<<<<< HEAD": "is damaged", "null": "is damaged", `{"version": 2}`: "needs a newer jostle",
		`{"version": 1, "artifacts": {"oci://a/b:1": {"digest": "sha256:../x"}}}`: "has no valid digest",
	} {
		if err := os.WriteFile(c.LockFile, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		refuses(t, c, r, want)
	}
}

func TestASHA256StandsInForALock(t *testing.T) {
	s, c := newServer(t), newClient(t)
	tagged := sdk.Reference{URL: s.address("1"), Plugin: true, SHA256: digest.FromString(first).Encoded()}
	plain := sdk.Reference{URL: s.URL + "/rules.toml", SHA256: digest.FromString("text").Encoded()}
	must(registry.Push(t.Context(), tagged.URL, []byte(first)))
	s.put("rules.toml", []byte("text"))
	gives(t, c, tagged, first)
	gives(t, c, plain, "text")
	must(registry.Push(t.Context(), tagged.URL, []byte(second)))
	s.put("rules.toml", []byte("else"))
	refuses(t, newClient(t), tagged, "not the pinned")
	refuses(t, newClient(t), plain, "not the pinned")
	s.Close()
	gives(t, c, tagged, first)
	gives(t, c, plain, "text")
}

func TestAKeyDemandsItsSignatureOfTheseBytes(t *testing.T) {
	s, c, team, stranger := newServer(t), newClient(t), newSigner(), newSigner()
	other := must(registry.Push(t.Context(), s.address("2"), []byte(second)))
	pushed := must(registry.Push(t.Context(), s.address("1"), []byte(first)))
	r := sdk.Reference{URL: s.address("1") + "@" + pushed, Plugin: true, Key: team.pem()}
	refuses(t, c, r, "it has no signature")
	s.attach(pushed, stranger.statementBundle(pushed, signs))
	refuses(t, c, r, "not made with this key")
	s.attach(pushed, team.statementBundle(other, signs))
	refuses(t, c, r, "for another artifact")
	s.attach(pushed, team.statementBundle(pushed, "https://example.test/scan"))
	refuses(t, c, r, "an attestation")
	s.attach(pushed, team.statementBundle(pushed, signs))
	gives(t, c, r, first)

	download := sdk.Reference{URL: s.URL + "/p.toml", SHA256: digest.FromString("text").Encoded(), Key: team.pem()}
	s.put("p.toml", []byte("text"))
	refuses(t, c, download, "it has no signature")
	s.put("p.toml.sigstore.json", team.fileBundle([]byte("text")))
	gives(t, c, download, "text")

	s.Close()
	gives(t, c, r, first)
	gives(t, c, download, "text")
	r.Key = newSigner().pem()
	refuses(t, c, r, s.host)
}

func TestASignedFileIsRefusedAfterAnyChange(t *testing.T) {
	team, fetch := newSigner(), registry.Client{}.Fetcher(t.Context())
	rapid.Check(t, func(t *rapid.T) {
		content := rapid.SliceOfN(rapid.Byte(), 1, 64).Draw(t, "content")
		r := sdk.Reference{Plugin: true, Content: content, Signature: team.fileBundle(content), Key: team.pem()}
		must(fetch(r))
		content[rapid.IntRange(0, len(content)-1).Draw(t, "place")] ^= rapid.ByteMin(1).Draw(t, "bits")
		if _, err := fetch(r); err == nil {
			t.Fatal("it was accepted")
		}
	})
	refuses(t, registry.Client{}, sdk.Reference{Key: team.pem(), Signature: []byte("{}")}, "not a Sigstore bundle")
	refuses(t, registry.Client{}, sdk.Reference{Key: []byte{}}, "must name a public key")
	refuses(t, registry.Client{}, sdk.Reference{Key: bytes.ReplaceAll(team.pem(), []byte("PUBLIC"), []byte("PRIVATE"))}, "names a private key")
}

func TestAnRSAKeyVerifiesToo(t *testing.T) {
	key, hash := must(rsa.GenerateKey(rand.Reader, 2048)), sha256.Sum256([]byte("text"))
	r := sdk.Reference{
		Content:   []byte("text"),
		Key:       pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(&key.PublicKey))}),
		Signature: must(json.Marshal(map[string]any{"messageSignature": map[string]any{"signature": must(key.Sign(rand.Reader, hash[:], crypto.SHA256))}})),
	}
	gives(t, registry.Client{}, r, "text")
	r.Key = append([]byte("\ufeff"), r.Key...)
	gives(t, registry.Client{}, r, "text")
	r.Content = []byte("else")
	refuses(t, registry.Client{}, r, "is for other bytes")
}

func archiveOf(headers ...tar.Header) sdk.Reference {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	for _, header := range headers {
		must(0, w.WriteHeader(&header))
	}
	_, _ = w.Close(), compressed.Close()
	return sdk.Reference{Content: archive.Bytes()}
}

func TestAnArchiveHoldsOnlyPlainFilesOfItsOwn(t *testing.T) {
	c, main := registry.Client{}, tar.Header{Name: "pack.toml"}
	whole := must(registry.Archive(map[string][]byte{"pack.toml": []byte("text"), "a/b.json": []byte("{}")}))
	gives(t, c, sdk.Reference{Content: whole}, "text")
	gives(t, c, archiveOf(tar.Header{Name: "./top/", Typeflag: tar.TypeDir}, tar.Header{Name: "./top/pack.toml"}), "")
	refuses(t, c, sdk.Reference{Content: whole[:len(whole)/2]}, "damaged")
	refuses(t, c, archiveOf(tar.Header{Name: "other.toml"}), "has no pack.toml")
	refuses(t, c, archiveOf(main, main), "twice")
	refuses(t, c, archiveOf(main, tar.Header{Name: "a/../../b"}), "leaves the pack")
	refuses(t, c, archiveOf(main, tar.Header{Name: "/b"}), "leaves the pack")
	refuses(t, c, archiveOf(main, tar.Header{Name: "b", Typeflag: tar.TypeSymlink, Linkname: "../b"}), "is a link")
	refuses(t, c, archiveOf(main, tar.Header{Name: "b", Typeflag: tar.TypeLink, Linkname: "../b"}), "is a link")
	refuses(t, c, archiveOf(main, tar.Header{Name: "b", Size: 1 << 40}), "larger than the limit")
	many := []tar.Header{main}
	for i := range 1000 {
		many = append(many, tar.Header{Name: fmt.Sprint(i)})
	}
	refuses(t, c, archiveOf(many...), "more than 1000 files")
}
