// Package sse reads server-sent events.
package sse

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
)

// Reader gives the data of each event. Names and ids are left out: the data says what an event is.
type Reader struct {
	lines    *bufio.Scanner
	maxBytes int
	// searched is how much of the line under way is known to have no end.
	searched int
	afterCR  bool
	begun    bool
	data     []byte
}

// NewReader reads events of up to maxBytes. A longer one is a bufio.ErrTooLong.
func NewReader(from io.Reader, maxBytes int) *Reader {
	r := &Reader{lines: bufio.NewScanner(from), maxBytes: maxBytes}
	r.lines.Buffer(nil, maxBytes)
	r.lines.Split(r.splitLine)
	return r
}

// Next returns the next event's data, "" for a comment, or io.EOF.
func (r *Reader) Next() (string, error) {
	for r.lines.Scan() {
		line := r.lines.Bytes()
		if !r.begun {
			line, r.begun = bytes.TrimPrefix(line, []byte("\uFEFF")), true
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case len(line) == 0 && len(r.data) > 0:
			return r.take(), nil
		case len(line) > 0 && len(field) == 0:
			return "", nil
		case string(field) == "data":
			r.data = append(append(r.data, value...), '\n')
		}
		if len(r.data) > r.maxBytes {
			return "", bufio.ErrTooLong
		}
	}
	if r.lines.Err() == nil && len(r.data) > 0 {
		return r.take(), nil
	}
	return "", cmp.Or(r.lines.Err(), io.EOF)
}

func (r *Reader) take() string {
	data := string(bytes.TrimSpace(r.data))
	r.data = r.data[:0]
	return data
}

// splitLine ends a line at LF, CR or both, without waiting to see what follows a CR.
func (r *Reader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if r.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	from := max(start, r.searched)
	if i := bytes.IndexAny(data[from:], "\r\n"); i >= 0 {
		end := from + i
		r.searched, r.afterCR = 0, data[end] == '\r'
		return end + 1, data[start:end], nil
	}
	if atEOF && len(data) > start {
		r.searched = 0
		return len(data), data[start:], nil
	}
	r.searched = len(data)
	return 0, nil, nil
}
