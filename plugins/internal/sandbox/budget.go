package sandbox

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// maxLoadTime is spent only while the process computes, so that a busy machine refuses nothing
	// that an idle one loads. maxLoadWait holds even then.
	maxLoadTime = 29 * time.Second
	maxLoadWait = 2 * time.Minute
	// maxLoadBytes leaves room, under 1 GB, for what is allocated between two looks.
	maxLoadBytes = 850 << 20
	largeBytes   = 4 << 20
	lookEvery    = 20 * time.Millisecond
)

// overBudgetError is the end of a load that was stopped.
type overBudgetError struct{ spent string }

func (e overBudgetError) Error() string {
	return fmt.Sprintf("the module takes more than %s to compile; build it with less code, and keep its tables as data, in an embedded file or `config_file`", e.spent)
}

// budget is what one load may spend, and where it began.
type budget struct {
	time     time.Duration
	bytes    int64
	started  time.Time
	computed time.Duration
	held     int64
}

func newBudget() budget {
	return budget{time: maxLoadTime, bytes: maxLoadBytes, started: time.Now(), computed: processTime(), held: heldBytes()}
}

func (b budget) checkTime() error {
	switch waited := time.Since(b.started); {
	case waited > maxLoadWait:
		return overBudgetError{maxLoadWait.String()}
	case waited >= b.time && processTime()-b.computed >= b.time:
		return overBudgetError{b.time.String()}
	}
	return nil
}

// heldBytes counts the heap, with its garbage, and the stacks.
func heldBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// watch returns a context that ends once the budget is spent, and a function that ends the watch.
// It collects garbage before that fills the budget. The heap is the whole process's, so only a
// large module is stopped for it: the estimate holds a small one.
func (b budget) watch(ctx context.Context, large bool) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		ticker := time.NewTicker(lookEvery)
		defer ticker.Stop()
		for collectAt := b.bytes / 2; ctx.Err() == nil; {
			if heldBytes()-b.held > collectAt {
				runtime.GC()
				live := liveBytes() - b.held
				if large && live > b.bytes {
					cancel(overBudgetError{size(b.bytes) + " of memory"})
				}
				collectAt = max(collectAt, live+b.bytes/8)
			}
			if err := b.checkTime(); err != nil {
				cancel(err)
			}
			select {
			case <-ticker.C:
			case <-ctx.Done():
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watching.Wait()
	}
}

func liveBytes() int64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64())
}
