package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/jostle/jostle/engine/internal/hubenv"
	"github.com/jostle/jostle/plugins/remote"
	"github.com/jostle/jostle/sdk"
)

const (
	maxAttempts uint = 3
	// maxSilence bounds each wait, and not a whole download, which may be long.
	maxSilence = 30 * time.Second
)

type client struct {
	endpoint  *url.URL
	token     string
	transport *http.Transport
	// scrub takes the token out of what a server or the transport says.
	scrub func(string) string
}

func newClient() (*client, error) {
	endpoint, err := url.Parse(hubenv.Endpoint())
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT is not an address that starts with http:// or https://")
	}
	c := &client{endpoint: endpoint, token: hubenv.Token(), transport: &http.Transport{Proxy: http.ProxyFromEnvironment}}
	if strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("HF_TOKEN has a space, a line break or another character that no token has")
	}
	c.scrub, err = remote.Scrubber(map[string]string{c.token: "${HF_TOKEN}"}, 0, false)
	return c, err
}

func (c *client) close() { c.transport.CloseIdleConnections() }

func (c *client) url(path string) string { return c.endpoint.String() + "/" + path }

// RoundTrip adds the token to a request for the hub itself, so that no redirect or link carries it elsewhere.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "jostle")
	// A .gz file must arrive as it is stored.
	request.Header.Set("Accept-Encoding", "identity")
	if toHub := request.URL.Scheme == c.endpoint.Scheme && request.URL.Host == c.endpoint.Host; toHub && c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	return c.transport.RoundTrip(request)
}

// get returns a reply of success, whose body the caller closes.
func (c *client) get(ctx context.Context, address string) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	silence := time.AfterFunc(maxSilence, func() { cancel(fmt.Errorf("nothing came for %v", maxSilence)) })
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	var response *http.Response
	if err == nil {
		response, err = (&http.Client{Transport: c}).Do(request)
	}
	if err != nil {
		silence.Stop()
		cancel(nil)
		return nil, c.broken("cannot reach", err)
	}
	response.Body = &watchedBody{ReadCloser: response.Body, client: c, silence: silence, cancel: cancel}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, c.rejected(response)
	}
	return response, nil
}

// watchedBody ends a download that has stalled.
type watchedBody struct {
	io.ReadCloser
	client  *client
	silence *time.Timer
	cancel  context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.silence.Reset(maxSilence)
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.client.broken("lost the connection to", err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	b.silence.Stop()
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// broken leaves out the address of the request, which after a redirect is signed.
func (c *client) broken(what string, err error) error {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	return passing("%s %s (%s)", what, c.endpoint.Host, c.scrub(err.Error()))
}

func (c *client) rejected(response *http.Response) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	said := fmt.Sprintf("%s answered %d %s", response.Request.URL.Host, status, http.StatusText(status))
	if message := response.Header.Get("X-Error-Message"); message != "" {
		said += fmt.Sprintf(": %.300q", c.scrub(message))
	}
	advice := "set HF_TOKEN"
	if c.token != "" {
		advice = "check that HF_TOKEN is valid and may read it"
	}
	switch {
	case code == "RevisionNotFound":
		return errors.New("the data set has no such branch, tag or commit")
	case code == "EntryNotFound":
		return errors.New("the data set has no such file or folder")
	case code == "GatedRepo":
		return fmt.Errorf("the data set is gated: accept its terms on the hub, and %s", advice)
	case code == "RepoNotFound", status == http.StatusUnauthorized:
		return fmt.Errorf("there is no such data set, or it is private; if so, %s (%s)", advice, said)
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= 500:
		return passing("%s", said)
	}
	return errors.New(said)
}

// passing makes an error that is nobody's mistake, and may be gone at the next attempt.
func passing(format string, args ...any) error {
	return &sdk.Failure{Kind: sdk.Transient, Err: fmt.Errorf(format, args...)}
}

func isPassing(err error) bool {
	_, ok := errors.AsType[*sdk.Failure](err)
	return ok
}

func retry[T any](ctx context.Context, attempts uint, try func() (T, error)) (T, error) {
	return backoff.Retry(ctx, func() (T, error) {
		result, err := try()
		if err != nil && !isPassing(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0))
}
