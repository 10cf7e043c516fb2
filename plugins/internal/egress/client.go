package egress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/jostle/jostle/plugins/remote"
	"github.com/jostle/jostle/sdk"
)

const maxRedirects = 5

// Transport makes one request, and follows no redirect.
type Transport func(ctx context.Context, request *sdk.HTTPRequest, limit int) (*sdk.HTTPResponse, error)

// Client is safe for concurrent use. Its errors are an *sdk.Failure where the run should retry or stop.
type Client struct {
	transport Transport
	allow     func(origin) error
	// secrets are headers, and scrub hides their values in a reply.
	secrets map[string]string
	scrub   func(string) string
}

// NewClient fills in the secrets from the environment.
func NewClient(transport Transport, grants Grants, secrets map[string]string, getenv func(string) string) (*Client, error) {
	headers, standIns, err := expand(secrets, getenv)
	if err != nil {
		return nil, misconfigured(err)
	}
	c := &Client{transport: transport, allow: grants.allow, secrets: headers}
	if c.scrub, err = remote.Scrubber(standIns, minSecretBytes, true); err != nil {
		return nil, misconfigured(err)
	}
	return c, nil
}

func misconfigured(err error) error { return &sdk.Failure{Kind: sdk.Misconfigured, Err: err} }

// Do makes a guest's request, whose header names are in lower case.
func (c *Client) Do(ctx context.Context, request *sdk.HTTPRequest, limit int) (*sdk.HTTPResponse, error) {
	if !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, request.Method) {
		return nil, fmt.Errorf("a plugin may not use the method %.20q", request.Method)
	}
	for name, value := range request.Headers {
		if !validHeader(name, value) || isReserved(name) {
			return nil, fmt.Errorf("a plugin may not send the header %.60q, or not with this value", name)
		}
	}
	response, err := c.follow(ctx, *request, limit)
	if err != nil {
		return nil, c.scrubError(err)
	}
	if encoding := cmp.Or(response.Headers["content-encoding"], "identity"); len(c.secrets) > 0 && encoding != "identity" {
		return nil, errors.New("the reply is compressed in a way that cannot be searched for secrets")
	}
	c.scrubResponse(response)
	return response, nil
}

// isReserved names the headers that choose another server, or have a reply cut or encoded so that an
// echoed secret would not be recognised.
func isReserved(name string) bool {
	switch name {
	case "host", "connection", "upgrade", "te", "trailer", "transfer-encoding", "content-length", "expect",
		"range", "request-range", "accept-encoding", "accept-charset", "forwarded", "x-forwarded-host":
		return true
	}
	return strings.HasPrefix(name, "proxy-") || strings.HasPrefix(name, "x-http-method") || name == "x-method-override"
}

func validHeader(name, value string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == "" &&
		!strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f })
}

// follow checks each hop before it connects. Only the first origin is sent the secrets.
func (c *Client) follow(ctx context.Context, request sdk.HTTPRequest, limit int) (*sdk.HTTPResponse, error) {
	var first origin
	location, base, headers := request.URL, &url.URL{}, request.Headers
	for hop := range maxRedirects + 1 {
		target, to, err := c.resolve(base, location)
		if err != nil && hop > 0 {
			return nil, misconfigured(fmt.Errorf("the server redirects, but %w", err))
		} else if err != nil {
			return nil, misconfigured(err)
		}
		if hop == 0 {
			first = to
		}
		request.URL, request.Headers = target.String(), map[string]string{}
		if maps.Copy(request.Headers, headers); to == first {
			maps.Copy(request.Headers, c.secrets)
		}
		response, err := c.transport(ctx, &request, limit)
		if err != nil {
			return nil, err
		}
		location, base = response.Headers["location"], target
		if location == "" || !slices.Contains([]int{301, 302, 303, 307, 308}, response.Status) {
			return response, nil
		}
		if response.Status <= 303 {
			request.Method, request.Body = "GET", nil
		}
	}
	return nil, fmt.Errorf("the server redirects more than %d times", maxRedirects)
}

func (c *Client) resolve(base *url.URL, location string) (*url.URL, origin, error) {
	if target, err := base.Parse(location); err == nil && target.User == nil {
		if to, ok := originOf(target); ok {
			return target, to, c.allow(to)
		}
	}
	return nil, origin{}, errors.New("the address is not an http or https URL with a plain host")
}

// Download fetches a file from wherever its server redirects to, since the caller checks its hash.
func Download(ctx context.Context, transport Transport, address, token string, limit int) ([]byte, error) {
	c := &Client{transport: transport, allow: func(origin) error { return nil }}
	target, from, err := c.resolve(&url.URL{}, address)
	if err != nil {
		return nil, fmt.Errorf("url: %w", err)
	}
	if token != "" {
		if from.scheme != "https" && !from.loopback() {
			return nil, errors.New("`token_env` needs an https `url`, or the token would travel unencrypted")
		}
		c.secrets = map[string]string{"authorization": "Bearer " + token}
	}
	// A query may hold a signature, so messages leave it out.
	target.RawQuery, target.Fragment = "", ""
	request := sdk.HTTPRequest{Method: "GET", URL: address, Headers: map[string]string{"accept": "application/octet-stream, */*;q=0.5"}}
	response, err := c.follow(ctx, request, limit)
	switch {
	case err != nil:
		return nil, fmt.Errorf("downloading %s: %s", target, err.Error())
	case response.Status != 200:
		return nil, fmt.Errorf("downloading %s: the server answered %d; check `url`, and `token_env` if the file is private", target, response.Status)
	}
	return response.Body, nil
}
