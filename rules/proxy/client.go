package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/jostle/jostle/rules/proxy/internal/tree"
)

// stallTimeout is how long a client may leave a write untaken.
const stallTimeout = 30 * time.Second

type node = tree.Node

// client writes to the application.
type client struct {
	http.ResponseWriter
	control *http.ResponseController
	// event is scratch space.
	event     []byte
	unflushed bool
	// err is the first write that failed.
	err error
}

func newClient(w http.ResponseWriter) *client {
	return &client{ResponseWriter: w, control: http.NewResponseController(w)}
}

func (c *client) Write(data []byte) (n int, _ error) {
	if c.err != nil {
		return 0, c.err
	}
	c.startDeadline()
	c.unflushed = true
	n, c.err = c.ResponseWriter.Write(data)
	return n, c.err
}

// startDeadline replaces the server's own, which counts the wait for the model.
func (c *client) startDeadline() { _ = c.control.SetWriteDeadline(time.Now().Add(stallTimeout)) }

func (c *client) flush() error {
	if c.unflushed && c.err == nil {
		c.unflushed = false
		c.startDeadline()
		if err := c.control.Flush(); !errors.Is(err, http.ErrNotSupported) {
			c.err = err
		}
		// HTTP/2 would end a stream that is only waiting for the model.
		_ = c.control.SetWriteDeadline(time.Time{})
	}
	return c.err
}

// flushingReader flushes before each wait for the upstream, so that events that came together leave together.
type flushingReader struct {
	upstream io.Reader
	client   *client
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.client.flush(); err != nil {
		return 0, err
	}
	return r.upstream.Read(p)
}

func (c *client) send(status int, body *node) {
	data := body.Append(nil)
	c.Header().Set("Content-Type", "application/json")
	c.Header().Set("Content-Length", strconv.Itoa(len(data)))
	c.WriteHeader(status)
	_, _ = c.Write(data)
}

func (c *client) sendError(status int, message string) { c.send(status, errorBody(status, message)) }

// errorBody has the shape of both OpenAI's errors and Anthropic's.
func errorBody(status int, message string) *node {
	kind := "invalid_request_error"
	if status >= http.StatusInternalServerError {
		kind = "api_error"
	}
	return tree.Object("type", "error", "error", tree.Object("type", kind, "message", "jostle: "+message, "param", nil, "code", nil))
}

func (c *client) startEvents() {
	c.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	c.Header().Set("Cache-Control", "no-cache")
	c.Header().Set("X-Accel-Buffering", "no")
	c.WriteHeader(http.StatusOK)
	c.unflushed = true
}

// sendEvent leaves out an empty name.
func (c *client) sendEvent(name string, data *node) {
	c.event = c.event[:0]
	if name != "" {
		c.event = append(append(append(c.event, "event: "...), name...), '\n')
	}
	c.event = append(c.event, "data: "...)
	start := len(c.event)
	c.event = data.Append(c.event)
	if bytes.ContainsAny(c.event[start:], "\r\n") { // between values that came on several lines
		copy(c.event[start:], strings.NewReplacer("\r", " ", "\n", " ").Replace(string(c.event[start:])))
	}
	c.event = append(c.event, "\n\n"...)
	_, _ = c.Write(c.event)
}

// readBody answers the client itself if it cannot.
func (c *client) readBody(r *http.Request, limit int) (body string, ok bool) {
	body, err := readAll(r.Body, r.ContentLength, limit)
	if errors.Is(err, errTooLarge) {
		c.sendError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d bytes", limit))
	} else if err != nil {
		c.sendError(http.StatusBadRequest, "the request broke off")
	}
	return body, err == nil
}

var errTooLarge = errors.New("it is over the limit of size")

// readAll takes a stated length of -1 for none.
func readAll(from io.Reader, stated int64, limit int) (string, error) {
	if stated > int64(limit) {
		return "", errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	if len(data) > limit {
		return "", errTooLarge
	}
	return string(data), err
}
