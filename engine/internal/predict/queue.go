package predict

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/jostle/jostle/sdk"
)

// queue hands the requests of one send, batch by batch, to the goroutines that hold a slot.
type queue struct {
	sender   *sender
	requests []sdk.Request
	answers  []sdk.Answer
	answered func(from, to int) error
	// emptied tells the goroutines that still wait for a slot that nothing is left for them.
	emptied   func()
	overspent atomic.Bool

	mu   sync.Mutex
	sent int
}

// work keeps its slot and its goroutine until the queue is empty. A goroutine for each call would
// spend a tenth of a run on a quick server in growing its stack.
func (q *queue) work(ctx context.Context) error {
	s := q.sender
	for ctx.Err() == nil {
		if stop := s.stopped.Load(); stop != nil && !q.isEmpty() {
			return *stop
		}
		from, to, first := q.take()
		if from == to {
			return nil
		}
		if err := q.call(ctx, from, to, first); err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) isEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.sent == len(q.requests)
}

// take returns the range of the next batch that the budget allows, and how many of its inputs are among the run's first.
func (q *queue) take() (from, to, first int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	wanted := min(q.sender.batchSize, len(q.requests)-q.sent)
	if wanted == 0 {
		return 0, 0, 0
	}
	granted := q.sender.shared.spend(wanted)
	from, to = q.sent, q.sent+granted
	if granted == 0 {
		q.overspent.Store(true)
	}
	if q.sent = to; granted == 0 || to == len(q.requests) {
		q.emptied()
	}
	return from, to, q.sender.refusals.send(granted)
}

func (q *queue) call(ctx context.Context, from, to, first int) error {
	s := q.sender
	defer s.shared.done()
	err := s.persist(ctx, q.requests[from:to], q.answers[from:to])
	if errors.Is(err, ErrMaxCalls) {
		q.overspent.Store(true)
		err = nil
	} else if err == nil && first > 0 {
		err = s.refusals.settle(q.answers[from : from+first])
	}
	if q.answered != nil {
		err = cmp.Or(err, q.answered(from, to))
	}
	if err != nil && ctx.Err() == nil {
		s.stopped.CompareAndSwap(nil, &err)
	}
	return err
}
