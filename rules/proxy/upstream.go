package proxy

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const (
	idleConnections = 256
	smallBodyBytes  = 4 << 10
)

var sharedTransport = sync.OnceValue(func() http.RoundTripper {
	transport, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport = transport.Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = idleConnections, idleConnections
	return transport
})

// hopHeaders are about one connection, and not about the request.
var hopHeaders = []string{
	"Connection", "Expect", "Keep-Alive", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

// call sends a client's request on. Nothing in the request chooses the host, and no redirect is followed.
func (h *handler) call(ctx context.Context, r *http.Request, body string) (*http.Response, error) {
	target := *h.upstream
	if strings.HasPrefix(r.URL.Path, "/v1/") {
		target.Path = strings.TrimSuffix(target.Path, "/v1")
	}
	target.Path, target.RawQuery = target.Path+r.URL.Path, r.URL.RawQuery
	request, err := http.NewRequestWithContext(ctx, r.Method, target.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = r.Header.Clone()
	for _, name := range slices.Concat(hopHeaders, strings.Split(r.Header.Get("Connection"), ",")) {
		request.Header.Del(strings.TrimSpace(name))
	}
	request.Header.Set("Accept-Encoding", "identity")
	if len(body) > smallBodyBytes {
		// The transport keeps a request until its reply ends, and a long prompt should not be kept so long.
		request.Body = io.NopCloser(&spentReader{body})
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(&spentReader{body}), nil }
		defer func() { body = "" }()
	}
	return h.Transport.RoundTrip(request)
}

// spentReader lets go of its text once that has been read.
type spentReader struct{ rest string }

func (r *spentReader) Read(p []byte) (int, error) {
	n := copy(p, r.rest)
	if r.rest = r.rest[n:]; r.rest != "" {
		return n, nil
	}
	r.rest = "" // an empty slice would still point into the text
	return n, io.EOF
}

// pass forwards a request to a listed path, and its reply, unread.
func (h *handler) pass(out *client, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), h.Timeout)
	defer cancel()
	body, ok := out.readBody(r, h.MaxBytes)
	if !ok {
		return
	}
	response, err := h.call(ctx, r, body)
	if err != nil {
		out.sendError(failureStatus(ctx), "the upstream did not answer")
		return
	}
	defer response.Body.Close()
	copyHeaders(out.Header(), response.Header, "Content-Type", "Content-Encoding", "Content-Disposition")
	out.WriteHeader(response.StatusCode)
	if _, err := io.Copy(out, flushingReader{response.Body, out}); err != nil {
		panic(http.ErrAbortHandler) // so that the client does not take half a body for all of it
	}
}

func failureStatus(ctx context.Context) int {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return http.StatusGatewayTimeout
	}
	return http.StatusBadGateway
}

// copyHeaders copies those that SDKs act on, and those named. Any other might carry unchecked text.
func copyHeaders(to, from http.Header, also ...string) {
	prefixes := []string{"Anthropic-", "Openai-", "X-Ratelimit-", "Retry-After", "X-Should-Retry", "X-Request-Id", "Request-Id"}
	for name, values := range from {
		if slices.Contains(also, name) || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			to[name] = values
		}
	}
}

// decoded undoes gzip, which some servers send unasked.
func decoded(response *http.Response) (io.Reader, error) {
	switch strings.ToLower(strings.Join(response.Header.Values("Content-Encoding"), ",")) {
	case "", "identity":
		return response.Body, nil
	case "gzip":
		return gzip.NewReader(response.Body)
	}
	return nil, errors.New("it is compressed, and not with gzip")
}
