// Package web calls a model over HTTP. It sorts failures by what should follow, and keeps the secrets
// that it adds out of every error. Answers are as the server sent them, for the engine to mask.
package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/plugins/remote"
	"github.com/jostle/jostle/sdk"
)

const (
	defaultTimeout     = 2 * time.Minute
	defaultConcurrency = 4
	maxRedirects       = 5
	// minHiddenInErrors spares only values so short that hiding them would garble a message.
	minHiddenInErrors = 4
)

// Client calls one server. It is safe for concurrent use.
type Client struct {
	// Shown is the address as the suite gives it, without its user and query.
	Shown string

	key         string
	url         *url.URL
	header      http.Header
	headerErr   error
	http        *http.Client
	concurrency int
	secrets     secrets
	inFail      func(string) string
	// reached and served say that the server has ever replied, and ever with success.
	reached, served atomic.Bool
}

// New makes a client for the address that the suite gives under key. The address and the values of
// the headers may have ${NAME} for a variable of the environment.
func New(setup sdk.Setup, key, address string, headers map[string]any) (*Client, error) {
	hidden := secrets{}
	c := &Client{
		Shown: regexp.MustCompile(`[?#].*|[^/]*@`).ReplaceAllString(address, ""), key: key, header: http.Header{"User-Agent": {"jostle"}},
		concurrency: cmp.Or(setup.Concurrency, defaultConcurrency),
	}
	expanded, err := hidden.expand(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	if c.url, err = url.Parse(expanded); err != nil || c.url.Host == "" || c.url.Scheme != "http" && c.url.Scheme != "https" {
		return nil, fmt.Errorf("%s is %q, which is not an address that starts with http:// or https://", key, c.Shown)
	}
	password, _ := c.url.User.Password()
	hidden[password] = cmp.Or(hidden[password], "***")
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		text, ok := headers[name].(string)
		if !ok || !regexp.MustCompile(`^[\w.-]+$`).MatchString(name) || strings.ContainsAny(text, "\r\n\x00") {
			return nil, fmt.Errorf("the header %q needs a plain name, and one line of text in quotes as its value", name)
		}
		value, err := hidden.expand(text)
		if err != nil && c.headerErr == nil {
			c.headerErr = fail(sdk.Misconfigured, "the header %s for %s: %w", name, c.Shown, err)
		}
		if value == text && regexp.MustCompile(`(?i)auth|key|token|secret`).MatchString(name) {
			hidden[value[strings.LastIndexByte(value, ' ')+1:]] = "***"
		}
		c.header.Set(name, value)
	}
	if c.inFail, err = remote.Scrubber(hidden, minHiddenInErrors, true); err != nil {
		return nil, err
	}
	c.secrets = hidden
	c.http = &http.Client{
		Timeout: cmp.Or(setup.Timeout, defaultTimeout), CheckRedirect: sameServer,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: c.concurrency, IdleConnTimeout: time.Minute, ForceAttemptHTTP2: true},
	}
	return c, nil
}

// TrimPath takes an ending off the path of the address, where the pattern's last group matches it.
func (c *Client) TrimPath(pattern *regexp.Regexp) {
	trim := func(path string) string {
		if match := pattern.FindStringSubmatchIndex(path); match != nil {
			return path[:match[len(match)-2]]
		}
		return path
	}
	c.url.Path, c.url.RawPath, c.Shown = trim(c.url.Path), trim(c.url.RawPath), trim(c.Shown)
}

// sameServer follows a redirect only if the same request goes to the same server.
func sameServer(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Model makes a model that asks the server. A missing secret stops it only when it must make a call,
// so a dry or cached run needs none.
func (c *Client) Model(name string, predict func(context.Context, []sdk.Request, []sdk.Answer) error) *sdk.Model {
	return &sdk.Model{
		Name: name,
		// The address may come from the environment, where the parameters do not show it.
		Identity:    fmt.Sprintf("%x", sha256.Sum256([]byte(c.url.Host+c.url.Path))),
		Concurrency: c.concurrency,
		Server:      c.url.Host,
		Secrets:     c.secrets,
		Start:       func(context.Context) error { return c.headerErr },
		Predict:     predict,
		Close: func() error {
			c.http.CloseIdleConnections()
			return nil
		},
	}
}

// OneByOne makes a Predict of a function of one request.
func OneByOne(ask func(context.Context, *sdk.Request) (sdk.Answer, error)) func(context.Context, []sdk.Request, []sdk.Answer) error {
	return func(ctx context.Context, in []sdk.Request, out []sdk.Answer) (err error) {
		for i := 0; i < len(in) && err == nil; i++ {
			out[i], err = ask(ctx, &in[i])
		}
		return err
	}
}

// Call is one request. Path and Query are added to the client's address.
type Call struct {
	Method, Path string
	Query        url.Values
	Body
}

// Do returns the reply as decoded JSON, or as a string where it is something else.
func (c *Client) Do(ctx context.Context, call Call) (any, error) {
	address := *c.url
	if call.Path != "" {
		address = *address.JoinPath(call.Path)
	}
	if len(call.Query) > 0 {
		address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+call.Query.Encode(), "&")
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(call.Method, http.MethodPost), address.String(), bytes.NewReader(call.Data))
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	request.Header, request.Host = c.header.Clone(), cmp.Or(c.header.Get("Host"), request.Host)
	if call.Type != "" && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", call.Type)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	c.reached.Store(true)
	data, err := io.ReadAll(io.LimitReader(response.Body, reply.MaxBytes+1))
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	if len(data) > reply.MaxBytes {
		return nil, fail(sdk.Refused, "%s sent more than %d MiB, the limit for a reply", c.Shown, reply.MaxBytes>>20)
	}
	value, jsonErr := reply.Decode(bytes.TrimPrefix(data, []byte("\ufeff")))
	if jsonErr != nil {
		value = string(data)
	}
	if response.StatusCode/100 != 2 {
		return nil, c.rejected(response, call.Path, data, c.Hidden(value))
	}
	c.served.Store(true)
	if jsonErr != nil && strings.Contains(response.Header.Get("Content-Type"), "json") {
		return nil, fmt.Errorf("%s sent broken JSON: %s", c.Shown, reply.Show(c.Hidden(value)))
	}
	return value, nil
}

func fail(kind sdk.FailureKind, format string, args ...any) *sdk.Failure {
	return &sdk.Failure{Kind: kind, Err: fmt.Errorf(format, args...)}
}

// unreachable sorts a failure to get a reply. It wraps nothing, as the cause may hold the address.
func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	cause := reply.Excerpt(c.inFail(err.Error()))
	switch {
	case !c.reached.Load() && cannotConnect(err):
		return fail(sdk.Fatal, "cannot reach %s: %s. Check %s, and that the server is running", c.Shown, cause, c.key)
	case errors.Is(err, context.DeadlineExceeded):
		return fail(sdk.Transient, "%s gave no answer within %v; if it is only slow, raise timeout in [model]", c.Shown, c.http.Timeout)
	}
	return fail(sdk.Transient, "the call to %s broke off: %s", c.Shown, cause)
}
