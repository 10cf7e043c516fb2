package proxy

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/jostle/jostle/rules/proxy/internal/sse"
	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

const (
	// streamFactor allows for the JSON around each token.
	streamFactor = 8
	// lingerTimeout is the wait for a body's end after its last event, which lets the connection be used again.
	lingerTimeout = 100 * time.Millisecond
)

// stream rewrites the events of one API.
type stream interface {
	// read takes an event, and reports whether the client has had its last.
	read(event *node) (over bool)
	// close is called where the upstream's events end before that. marked says that it sent [DONE].
	close(marked bool)
	// block ends the stream as a filtered one.
	block()
	// fail ends it with an error, and drops what is held: that may be half of a match.
	fail(body *node)
}

func (x *exchange) relayEvents(body io.Reader) {
	x.client.startEvents()
	s := x.api.stream(x)
	limited := &io.LimitedReader{R: flushingReader{body, x.client}, N: streamFactor * int64(x.MaxBytes)}
	var err error
	if refusal := tree.Try(func() { err = x.pump(sse.NewReader(limited, x.MaxBytes), s) }); refusal != nil {
		err = refusal
	}
	if err != nil {
		if limited.N == 0 || errors.Is(err, bufio.ErrTooLong) {
			err = errTooLarge
		}
		s.fail(errorBody(http.StatusBadGateway, x.reportFailure("the upstream's stream cannot be read", err)))
	} else if !x.cutShort {
		defer time.AfterFunc(lingerTimeout, x.cancel).Stop()
		_, _ = io.Copy(io.Discard, limited)
	}
}

func (x *exchange) pump(events *sse.Reader, s stream) error {
	for {
		data, err := events.Next()
		switch {
		case errors.Is(err, io.EOF) || data == "[DONE]":
			s.close(err == nil)
			return nil
		case err != nil:
			return err
		case data == "":
			_, _ = x.client.Write([]byte(":\n\n"))
			continue
		}
		event := tree.Parse(data)
		if !event.Get("error").IsNull() || event.Get("type").Text() == "error" {
			s.fail(x.judgeError(http.StatusBadGateway, data))
			return nil
		}
		if s.read(event) {
			return nil
		}
	}
}

func refuseUnfinished() { tree.Refuse("it ended before the reply did") }

func refuseMedia() { tree.Refuse("it has audio or an image, which rules cannot read") }

// checkRoom refuses one more choice, block or item past the limit.
func checkRoom(count int) {
	if count >= maxParts {
		tree.Refuse("it has over %d parts", maxParts)
	}
}
