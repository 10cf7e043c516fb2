// Package caller talks to the program that started jostle, and offers the engine that program's model,
// perturbations and checks. It is private to sdk/python, which ships with its own copy of the binary.
//
// Each line is JSON. jostle writes messages, and the caller answers only those that ask, with one line.
// A blank line, the end of the input or the caller's death ends the link.
package caller

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"
)

// pulse is the time between two messages of progress. They also wake a caller on Windows, where Ctrl-C
// does not interrupt a read.
const pulse = 200 * time.Millisecond

var errGone = errors.New("interrupted")

// Link is safe for concurrent use.
type Link struct {
	life     context.Context
	end      context.CancelCauseFunc
	outgoing chan []byte
	replies  chan []byte
	// turn is held from a question to its answer.
	turn sync.Mutex

	mu       sync.Mutex
	progress any
}

// Open returns a link, and a context that ends with it.
func Open(ctx context.Context, in io.Reader, out io.Writer) (*Link, context.Context) {
	// With room for a reply, the reader goes on to see the end of the input even if nobody takes it.
	l := &Link{outgoing: make(chan []byte), replies: make(chan []byte, 1)}
	l.life, l.end = context.WithCancelCause(ctx)
	go l.read(in)
	go l.write(out)
	go l.beat()
	go l.watch(os.Getppid())
	return l, l.life
}

func (l *Link) read(in io.Reader) {
	defer l.end(errGone)
	for lines := bufio.NewReaderSize(in, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if line = bytes.TrimSpace(line); err != nil || len(line) == 0 {
			return
		}
		l.replies <- line
	}
}

func (l *Link) write(out io.Writer) {
	defer l.end(errGone)
	for line := range l.outgoing {
		if _, err := out.Write(line); err != nil {
			return
		}
	}
}

func (l *Link) beat() {
	for l.wait(pulse) {
		l.mu.Lock()
		progress := l.progress
		l.mu.Unlock()
		l.Tell("progress", progress)
	}
}

// watch notices the death of a caller whose forked children keep the pipes open.
func (l *Link) watch(parent int) {
	for l.wait(pulse) {
		if os.Getppid() != parent {
			l.end(errGone)
		}
	}
}

func (l *Link) wait(duration time.Duration) (alive bool) {
	select {
	case <-time.After(duration):
		return true
	case <-l.life.Done():
		return false
	}
}

// Progress sets what the next message of progress says.
func (l *Link) Progress(progress any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.progress = progress
}

// Tell sends {kind: value}, which needs no answer.
func (l *Link) Tell(kind string, value any) {
	line, err := json.Marshal(map[string]any{kind: value})
	if err != nil {
		l.end(err)
		return
	}
	l.send(append(line, '\n'))
}

func (l *Link) send(line []byte) {
	select {
	case l.outgoing <- line:
	case <-l.life.Done():
	}
}

// Ask sends {"ask": about, "requests": requests}, and returns the answer with the time that the caller took.
// The requests are a line of JSON already.
func (l *Link) Ask(about any, requests []byte) ([]byte, time.Duration, error) {
	head, err := json.Marshal(about)
	if err != nil {
		return nil, 0, err
	}
	line := slices.Concat([]byte(`{"ask":`), head, []byte(`,"requests":`), requests, []byte("}\n"))
	l.turn.Lock()
	defer l.turn.Unlock()
	start := time.Now()
	l.send(line)
	select {
	case reply := <-l.replies:
		return reply, time.Since(start), nil
	case <-l.life.Done():
		return nil, 0, context.Cause(l.life)
	}
}
