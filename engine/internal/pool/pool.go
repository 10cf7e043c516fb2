// Package pool does jobs side by side, and hands them on in the order in which they came.
package pool

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

const pulseEvery = 30 * time.Second

// Pool is one pass over some jobs.
type Pool[Job any] struct {
	// Next returns the next job, or io.EOF. A read from a silent pipe cannot be interrupted, so a pass
	// that is stopped does not wait for it.
	Next func() (Job, error)
	// Workers each run on a goroutine of their own.
	Workers []func(context.Context, Job) error
	// Ahead is how many jobs may wait for a worker. With twice the workers, it bounds the jobs in memory.
	Ahead int
	// Take gets each job that a worker has had, with its error, also once the pass is stopping.
	Take func(context.Context, Job, error) error
	// Pulse, if set, is called now and then while a job takes long. It and Take run on the caller's goroutine.
	Pulse func()
}

// slot is a job's place in the order, or that of a fault in getting one.
type slot[Job any] struct {
	job   Job
	fault error
	done  chan error
}

// Run returns once the workers have left. The first error in the order of the jobs stops the pass.
func (p Pool[Job]) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	todo, ordered := make(chan *slot[Job], p.Ahead), make(chan *slot[Job], p.Ahead+2*len(p.Workers))
	go p.feed(ctx, todo, ordered)
	var working sync.WaitGroup
	for _, work := range p.Workers {
		working.Go(func() {
			for s := receive(ctx, todo); s != nil; s = receive(ctx, todo) {
				s.done <- work(ctx, s.job)
			}
		})
	}
	workersGone := make(chan struct{})
	go func() {
		working.Wait()
		close(workersGone)
	}()
	pulse := time.NewTicker(pulseEvery)
	defer pulse.Stop()
	for s := receive(ctx, ordered); s != nil; s = receive(ctx, ordered) {
		if err := p.take(ctx, s, workersGone, pulse.C); err != nil {
			stop(err)
		}
	}
	<-workersGone
	return context.Cause(ctx)
}

// take passes over a job that was still waiting when the workers left.
func (p Pool[Job]) take(ctx context.Context, s *slot[Job], workersGone <-chan struct{}, pulse <-chan time.Time) error {
	for s.fault == nil {
		select {
		case err := <-s.done:
			return cmp.Or(p.Take(ctx, s.job, err), err)
		case <-workersGone:
			if len(s.done) == 0 {
				return nil
			}
		case <-pulse:
			if p.Pulse != nil {
				p.Pulse()
			}
		}
	}
	return s.fault
}

// receive prefers a waiting job to the end of the pass, so that no finished one is lost.
func receive[Job any](ctx context.Context, slots <-chan *slot[Job]) *slot[Job] {
	select {
	case s := <-slots:
		return s
	case <-ctx.Done():
	}
	select {
	case s := <-slots:
		return s
	default:
		return nil
	}
}

func (p Pool[Job]) feed(ctx context.Context, todo, ordered chan<- *slot[Job]) {
	defer close(todo)
	defer close(ordered)
	send := func(to chan<- *slot[Job], s *slot[Job]) bool {
		select {
		case to <- s:
			return true
		case <-ctx.Done():
			return false
		}
	}
	for ctx.Err() == nil {
		job, err := p.Next()
		s := &slot[Job]{job, err, make(chan error, 1)}
		if errors.Is(err, io.EOF) || !send(ordered, s) || err != nil || !send(todo, s) {
			return
		}
	}
}
