package serve

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/rules"
)

// TokenVariable names the environment variable that has the server's token.
const TokenVariable = "JOSTLE_TOKEN"

const (
	// tokenHeader leaves Authorization free for the upstream's key.
	tokenHeader = "X-Jostle-Token"
	// maxPooledBytes keeps a rare large record from holding its memory.
	maxPooledBytes = 64 << 10
	// measuredBytes is the longest body that net/http gives a length by itself.
	measuredBytes = 2048
)

var (
	buffers  = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	jsonType = []string{"application/json"}
)

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == "/healthz":
		_, _ = io.WriteString(w, "ok\n")
	case !s.admits(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "the token is missing or wrong; send it in the header "+tokenHeader)
	case path == "/metrics":
		s.metrics.handler.ServeHTTP(w, r)
	case path == "/v1/check":
		s.check(w, r)
	case s.Proxy.Upstream == "":
		refuse(w, http.StatusNotFound, "the paths are /v1/check, /healthz and /metrics; --upstream adds the proxy's")
	default:
		g := s.acquire()
		defer g.users.Done()
		s.metrics.proxying.Inc()
		defer s.metrics.proxying.Dec()
		g.proxy.ServeHTTP(w, r)
	}
}

// admits takes the token out of a request, so that the upstream never sees it.
func (s *server) admits(r *http.Request) bool {
	given := r.Header.Get(tokenHeader)
	delete(r.Header, tokenHeader)
	if s.Token == "" {
		return true
	}
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && s.isToken(bearer) {
		r.Header.Del("Authorization")
		return true
	}
	return s.isToken(given)
}

func (s *server) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(s.Token)) == 1
}

func (s *server) check(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "this path takes POST")
		return
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Reset(); buffer.Cap() <= maxPooledBytes {
			buffers.Put(buffer)
		}
	}()
	if _, err := buffer.ReadFrom(http.MaxBytesReader(w, r.Body, int64(s.Proxy.MaxBytes))); err != nil {
		s.metrics.count("check", rules.Decision{Error: err.Error()}, nil)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, overLimit(s.Proxy.MaxBytes))
		} else {
			refuse(w, http.StatusBadRequest, "the record broke off")
		}
		return
	}
	decision := s.decide(r, bytes.TrimPrefix(buffer.Bytes(), byteOrderMark))
	status := http.StatusOK
	if decision.Error != "" {
		status = http.StatusBadRequest
	}
	buffer.Reset()
	answer(w, status, append(decision.AppendJSON(buffer.AvailableBuffer()), '\n'))
}

func (s *server) decide(r *http.Request, record []byte) rules.Decision {
	g := s.acquire()
	defer g.users.Done()
	start := time.Now()
	decision := g.policy.DecideJSON(r.Context(), record)
	s.metrics.checkSeconds.Observe(time.Since(start).Seconds())
	s.metrics.count("check", decision, nil)
	if s.decisions != nil {
		s.decisions.writeJSON(g.policy, record, decision)
	}
	return decision
}

func overLimit(limit int) string {
	return fmt.Sprintf("the record is over the limit of %d bytes; see --max-bytes", limit)
}

// refuse answers with a decision, so that a client that reads only allow is safe.
func refuse(w http.ResponseWriter, status int, why string) {
	answer(w, status, append(rules.Decision{Error: why}.AppendJSON(nil), '\n'))
}

func answer(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	// Nothing caches a decision, so it needs no date.
	header["Content-Type"], header["Date"] = jsonType, nil
	if len(body) > measuredBytes {
		header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	w.WriteHeader(status)
	_, _ = w.Write(body)
}
