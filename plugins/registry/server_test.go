package registry_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// server is a registry of one repository, with a login and the referrers API.
type server struct {
	*httptest.Server
	host string
	mu   sync.Mutex
	// stored has blobs and manifests by digest, and manifests by tag.
	stored    map[string][]byte
	referrers map[string][]ocispec.Descriptor
}

func newServer(t *testing.T) *server {
	s := &server{stored: map[string][]byte{}, referrers: map[string][]ocispec.Descriptor{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	s.host = strings.TrimPrefix(s.URL, "http://")
	dir := t.TempDir()
	login := fmt.Appendf(nil, `{"auths": {%q: {"auth": %q}}}`, s.host, base64.StdEncoding.EncodeToString([]byte("ann:word")))
	if err := os.WriteFile(filepath.Join(dir, "config.json"), login, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DOCKER_CONFIG", dir)
	return s
}

func (s *server) address(tag string) string { return "oci://" + s.host + "/team/thing:" + tag }

func (s *server) put(name string, content []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored[name] = content
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, body := path.Base(r.URL.Path), must(io.ReadAll(r.Body))
	switch user, password, _ := r.BasicAuth(); {
	case user+":"+password != "ann:word" && strings.HasPrefix(r.URL.Path, "/v2/"):
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method == http.MethodPost:
		w.Header().Set("Location", "/v2/team/thing/blobs/uploads/upload")
		w.WriteHeader(http.StatusAccepted)
	case r.Method == http.MethodPut:
		s.stored[name], s.stored[digest.FromBytes(body).String()] = body, body
		w.WriteHeader(http.StatusCreated)
	case strings.Contains(r.URL.Path, "/referrers/"):
		w.Header().Set("Content-Type", ocispec.MediaTypeImageIndex)
		_ = json.NewEncoder(w).Encode(ocispec.Index{Manifests: s.referrers[name]})
	case s.stored[name] == nil:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", ocispec.MediaTypeImageManifest)
		w.Header().Set("Content-Length", strconv.Itoa(len(s.stored[name])))
		_, _ = w.Write(s.stored[name])
	}
}

// attach lists a bundle among the referrers of a manifest.
func (s *server) attach(subject string, bundle []byte) {
	describe := func(mediaType string, content []byte) ocispec.Descriptor {
		s.put(digest.FromBytes(content).String(), content)
		return ocispec.Descriptor{MediaType: mediaType, Digest: digest.FromBytes(content), Size: int64(len(content))}
	}
	manifest := must(json.Marshal(ocispec.Manifest{Layers: []ocispec.Descriptor{describe("application/vnd.dev.sigstore.bundle.v0.3+json", bundle)}}))
	described := describe(ocispec.MediaTypeImageManifest, manifest)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.referrers[subject] = append(s.referrers[subject], described)
}

type signer struct{ *ecdsa.PrivateKey }

func newSigner() signer { return signer{must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))} }

func (s signer) pem() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(&s.PublicKey))})
}

func (s signer) sign(message []byte) []byte {
	hash := sha256.Sum256(message)
	return must(ecdsa.SignASN1(rand.Reader, s.PrivateKey, hash[:]))
}

func (s signer) fileBundle(content []byte) []byte {
	return must(json.Marshal(map[string]any{"messageSignature": map[string]any{"signature": s.sign(content)}}))
}

func (s signer) statementBundle(subject, predicate string) []byte {
	const kind = "application/vnd.in-toto+json"
	payload := fmt.Appendf(nil, `{"predicateType": %q, "subject": [{"digest": {"sha256": %q}}]}`, predicate, digest.Digest(subject).Encoded())
	signature := s.sign(fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(kind), kind, len(payload), payload))
	return must(json.Marshal(map[string]any{"dsseEnvelope": map[string]any{"payload": payload, "payloadType": kind, "signatures": []any{map[string]any{"sig": signature}}}}))
}
