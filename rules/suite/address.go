package suite

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/sdk"
)

const (
	registryScheme = "oci://"
	// signatureSuffix makes the name of the cosign bundle that lies beside a file.
	signatureSuffix = ".sigstore.json"
)

func isAddress(name string) bool { return originOf(name) != "" }

// originOf returns the scheme, host and port of an address, or "" for anything else.
func originOf(address string) string {
	scheme, rest, found := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	if !found || strings.ContainsAny(scheme, `/\`) {
		return ""
	}
	return scheme + "://" + rest
}

func schemeOf(address string) string {
	scheme, _, _ := strings.Cut(originOf(address), "://")
	return scheme
}

// publicAddress leaves out a password and a query, which may hold a token.
func publicAddress(address string) string {
	origin := originOf(address)
	rest, _, _ := strings.Cut(address[len(origin):], "?")
	if at := strings.LastIndex(origin, "@"); at >= 0 {
		origin = origin[:strings.Index(origin, "://")] + "://" + origin[at+1:]
	}
	return origin + rest
}

func tagOf(address string) string {
	if !strings.HasPrefix(address, registryScheme) {
		return ""
	}
	last, _, _ := strings.Cut(address[strings.LastIndex(address, "/"):], "@")
	_, tag, _ := strings.Cut(last, ":")
	return tag
}

// checkAddress checks the keys that a plugin and an include have in common.
func (c *collector) checkAddress(f fields, what string) {
	address := f.text("url")
	inRegistry := strings.HasPrefix(address, registryScheme)
	if sum, err := hex.DecodeString(f.text("sha256")); f.has("sha256") && (err != nil || len(sum) != 32) {
		c.mistake(f.nodes["sha256"], "sha256 must be 64 hexadecimal digits, with nothing before them")
	}
	if slices.Contains([]string{"oci", "https", "http"}, schemeOf(f.text("path"))) {
		c.mistake(f.nodes["path"], "path is for a file; an address goes in url")
	}
	if address != "" && !inRegistry && !f.has("sha256") {
		c.mistake(f.nodes["url"], "a %s from a url needs sha256, so that it cannot change unseen", what)
	}
	if f.has("token_env") && address == "" {
		c.mistake(f.nodes["token_env"], "token_env is for a %s from a url", what)
	}
	if f.has("token_env") && inRegistry {
		c.mistake(f.nodes["token_env"], "a registry takes no token_env; sign in with `docker login`")
	}
	if f.has("key") && f.text("path")+address == "" {
		c.mistake(f.nodes["key"], "key is for a %s from a path or a url", what)
	}
	if strings.HasPrefix(f.text("path"), bundledPrefix) && (f.has("key") || f.has("sha256")) && what == "pack" {
		c.mistake(f.at, "a bundled pack is part of jostle, and takes neither key nor sha256")
	}
}

// obtain has the host fetch and verify what a plugin or an include names. The name is fit for reports.
func (in *included) obtain(f fields, reference sdk.Reference) (name string, artifact *sdk.Artifact, err error) {
	if in == nil || in.fetch == nil {
		return "", nil, errors.New("this program neither fetches nor verifies; give a plain path or, in Go, hand in the Fetch of package plugins/registry")
	}
	reference.URL, reference.SHA256, reference.TokenEnv = f.text("url"), strings.ToLower(f.text("sha256")), f.text("token_env")
	if f.has("key") {
		if _, reference.Key, err = in.readAt(f.nodes["key"], f.text("key")); err != nil {
			return "", nil, fmt.Errorf("key: %w", err)
		}
		if len(reference.Key) == 0 {
			return "", nil, fmt.Errorf("key: %s is empty", f.text("key"))
		}
	}
	if reference.URL == "" {
		name, err = in.readSigned(f, &reference)
	} else if name = publicAddress(reference.URL); !in.mayName(f) {
		err = fmt.Errorf("a pack from elsewhere names addresses only on the host that it came from, and %s is on another; put that file in the pack", name)
	} else if in.sealedAt(f.nodes["url"]) != nil && isBareTag(reference) {
		// Otherwise a pack with a good signature could load whatever someone else has pushed to that tag.
		err = fmt.Errorf("a pack's signature or hash cannot cover the tag %s, which can move; add its sha256, which `jostle push` prints, or a key", name)
	}
	if err != nil {
		return "", nil, err
	}
	if artifact, err = in.fetch(reference); err != nil {
		return "", nil, fmt.Errorf("%s: %w", name, err)
	}
	return name, artifact, nil
}

func isBareTag(r sdk.Reference) bool {
	return tagOf(r.URL) != "" && !strings.Contains(r.URL, "@sha256:") && r.SHA256 == "" && r.Key == nil
}

func (in *included) mayName(f fields) bool {
	pack := in.sealedAt(f.nodes["url"])
	return pack == nil || isAddress(pack.name) && originOf(pack.name) == originOf(f.text("url"))
}

func (in *included) readSigned(f fields, reference *sdk.Reference) (name string, err error) {
	at, written := f.nodes["path"], f.text("path")
	if name, reference.Content, err = in.readAt(at, written); err != nil || reference.Key == nil {
		return name, err
	}
	if _, reference.Signature, err = in.readAt(at, written+signatureSuffix); err != nil {
		return name, fmt.Errorf("%s has no signature, which `cosign sign-blob --bundle %s` writes: %w", name, written+signatureSuffix, err)
	}
	return name, nil
}
