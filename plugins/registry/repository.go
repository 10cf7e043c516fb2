package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"
)

const (
	scheme = "oci://"
	// maxMetadataBytes caps a manifest, a signature and the lock.
	maxMetadataBytes = 4 << 20
	maxReferrerPages = 16
)

func parseAddress(address string) (registry.Reference, error) {
	rest, hasScheme := strings.CutPrefix(address, scheme)
	reference, err := registry.ParseReference(rest)
	if !hasScheme || err != nil || reference.Reference == "" {
		return reference, errors.New("an address in a registry is written oci://HOST/NAME:TAG or oci://HOST/NAME@sha256:HEX, with NAME in small letters")
	}
	if pinned, err := reference.Digest(); err == nil && !isSHA256(pinned) {
		return reference, errors.New("the digest must be a sha256")
	}
	return reference, nil
}

func connect(ctx context.Context, reference registry.Reference) (*remote.Repository, error) {
	client := &auth.Client{Client: retry.DefaultClient, Cache: auth.NewCache()}
	client.SetUserAgent("jostle")
	// Docker's settings are read only for a registry that asks for a login.
	client.Credential = func(ctx context.Context, host string) (auth.Credential, error) {
		logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
		if err != nil {
			// The parser's message may quote a password.
			return auth.EmptyCredential, errors.New("the config.json of Docker cannot be found or read; see DOCKER_CONFIG")
		}
		return credentials.Credential(logins)(ctx, host)
	}
	return &remote.Repository{
		Client: client, Reference: reference, PlainHTTP: speaksPlainHTTP(ctx, reference.Host()),
		MaxMetadataBytes: maxMetadataBytes, ReferrerListMaxPages: maxReferrerPages,
	}, ctx.Err()
}

// speaksPlainHTTP is true only on loopback, as for Docker, so that no login crosses a network unencrypted.
func speaksPlainHTTP(ctx context.Context, host string) bool {
	probe := url.URL{Scheme: "https", Host: host, Path: "/v2/"}
	if ip, _ := netip.ParseAddr(probe.Hostname()); !ip.IsLoopback() && probe.Hostname() != "localhost" {
		return false
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, probe.String(), nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		_ = response.Body.Close()
	}
	return errors.Is(err, http.ErrSchemeMismatch)
}

// explain adds the cure to a registry's error.
func explain(err error, reference registry.Reference) error {
	refusal, _ := errors.AsType[*errcode.ErrorResponse](err)
	denied := refusal != nil && (refusal.StatusCode == http.StatusUnauthorized || refusal.StatusCode == http.StatusForbidden)
	switch {
	case denied || errors.Is(err, auth.ErrBasicCredentialNotFound):
		return fmt.Errorf("the registry refuses access; run `docker login %s`, and check the name", reference.Registry)
	case errors.Is(err, errdef.ErrNotFound):
		return fmt.Errorf("the registry does not have it: %w", err)
	}
	return err
}
