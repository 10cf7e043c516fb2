package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/jostle/jostle/rules"
)

var byteOrderMark = []byte("\uFEFF")

// CheckLines answers every line with one, even an empty line, so that answers and lines stay in step.
// No answer waits for more input.
func (p *Policy) CheckLines(ctx context.Context, from io.Reader, to io.Writer, maxBytes int) (allAllowed bool, err error) {
	allAllowed = true
	err = answerLines(from, to, maxBytes, func(dst, line []byte) []byte {
		var decision rules.Decision
		if len(line) > maxBytes {
			decision.Error = overLimit(maxBytes)
		} else {
			decision = p.DecideJSON(ctx, bytes.TrimPrefix(line, byteOrderMark))
		}
		allAllowed = allAllowed && decision.Allow
		return append(decision.AppendJSON(dst), '\n')
	})
	return allAllowed && err == nil, err
}

// answerLines writes what appendAnswer makes of each line. One over the limit is cut, and still over it.
func answerLines(from io.Reader, to io.Writer, limit int, appendAnswer func(dst, line []byte) []byte) (err error) {
	out := bufio.NewWriterSize(to, 64<<10)
	in := bufio.NewReaderSize(flushingReader{from, out}, 64<<10)
	for line := []byte(nil); ; {
		if line, err = readLine(in, line[:0], limit); errors.Is(err, io.EOF) {
			return out.Flush()
		} else if err != nil {
			return err
		}
		if _, err := out.Write(appendAnswer(out.AvailableBuffer(), line)); err != nil {
			return err
		}
	}
}

// readLine reads to the end of a line, and stops keeping it once it is over the limit.
func readLine(in *bufio.Reader, line []byte, limit int) ([]byte, error) {
	for begun := false; ; begun = true {
		piece, more, err := in.ReadLine()
		if begun && errors.Is(err, io.EOF) {
			return line, nil
		}
		if len(line) <= limit {
			line = append(line, piece...)
		}
		if !more {
			return line, err
		}
	}
}

// flushingReader sends the answers so far before each wait for input.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}
