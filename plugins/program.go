package plugins

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/jostle/jostle/plugins/internal/sandbox"
)

const (
	defaultProgramTimeout = 30 * time.Second
	// After maxProgramFaults rows in a row that each ended a program, it is not started for programRest.
	maxProgramFaults = 4
	programRest      = 10 * time.Second
)

// Program is a plugin that runs outside the sandbox.
type Program struct {
	// Args are the program and its arguments, and Dir is where it starts.
	Args []string
	Dir  string
	// Timeout is the longest wait for one reply.
	Timeout time.Duration
	Stderr  io.Writer
}

// Process is a running Program. It serves one goroutine at a time.
type Process interface {
	// Exchange gives each request an id, sends them all, and returns the reply to each. After an
	// error the process has ended, and the requests that it did not answer have nil.
	Exchange(ctx context.Context, requests []map[string]any) ([]map[string]any, error)
	// Close ends the process, and any that it started.
	Close()
}

var (
	errClosed  = errors.New("it has been closed")
	errResting = fault{fmt.Errorf("its program failed on %d rows in a row, so it was not asked about this one", maxProgramFaults)}
)

// fault is an error that a program did not choose to give.
type fault struct{ error }

func (f fault) Unwrap() []error { return []error{f.error, ErrFault} }

// runner keeps one process of a program, and starts another when that ends.
type runner struct {
	start func() (Process, error)
	// life ends with the plugin. A caller that gives up must not end the process that others share.
	life context.Context
	end  context.CancelCauseFunc
	// turn is held by whoever uses the fields below.
	turn      chan struct{}
	process   Process
	faults    int
	lastFault time.Time
	closeOnce sync.Once
}

// response is a program's reply to one request, or the reason that there is none.
type response struct {
	fields map[string]any
	err    error
}

func newRunner(start func() (Process, error)) *runner {
	r := &runner{start: start, turn: make(chan struct{}, 1)}
	r.life, r.end = context.WithCancelCause(context.Background())
	return r
}

// ask returns a response to each request. It fails as a whole only if the caller gives up or the plugin is closed.
func (r *runner) ask(ctx context.Context, requests []map[string]any) ([]response, error) {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-r.life.Done():
		return nil, errClosed
	}
	done := make(chan []response, 1)
	go func() {
		responses := r.isolate(requests)
		<-r.turn
		done <- responses
	}()
	select {
	case responses := <-done:
		return responses, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// isolate sends again, one at a time, what a failed batch left open, so that only the row at fault breaks.
func (r *runner) isolate(requests []map[string]any) []response {
	responses := make([]response, len(requests))
	replies, err := r.exchange(requests)
	for i := range requests {
		switch {
		case i < len(replies) && replies[i] != nil:
			responses[i] = readResponse(replies[i])
		case len(requests) == 1:
			responses[i].err = err
		default:
			responses[i] = r.isolate(requests[i : i+1])[0]
		}
	}
	return responses
}

func (r *runner) exchange(requests []map[string]any) (replies []map[string]any, err error) {
	switch {
	case r.life.Err() != nil:
		return nil, errClosed
	case r.faults >= maxProgramFaults && time.Since(r.lastFault) < programRest:
		return nil, errResting
	case r.process == nil:
		r.process, err = r.start()
	}
	if err == nil {
		for i, request := range requests {
			request["remaining"] = len(requests) - 1 - i
		}
		replies, err = r.process.Exchange(r.life, requests)
	}
	if slices.ContainsFunc(replies, func(reply map[string]any) bool { return reply != nil }) {
		r.faults = 0
	}
	if err == nil {
		return replies, nil
	}
	if r.stop(); len(requests) == 1 {
		r.faults, r.lastFault = r.faults+1, time.Now()
	}
	return replies, fault{err}
}

func readResponse(reply map[string]any) response {
	switch cause := reply["error"]; cause {
	case nil, "", false:
		return response{fields: reply}
	default:
		return response{err: errors.New(sandbox.Printable(fmt.Sprint(cause)))}
	}
}

func (r *runner) stop() {
	if r.process != nil {
		r.process.Close()
		r.process = nil
	}
}

// reset ends the process, unless it is busy.
func (r *runner) reset() {
	select {
	case r.turn <- struct{}{}:
		r.stop()
		r.faults = 0
		<-r.turn
	default:
	}
}

// close kills a process that is busy, and keeps the turn for good.
func (r *runner) close() {
	r.closeOnce.Do(func() {
		r.end(errClosed)
		r.turn <- struct{}{}
		r.stop()
	})
}
