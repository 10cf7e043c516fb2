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
	// A module with less machine code than smallCodeBytes cannot fill the budget. One with more than
	// cachedCodeBytes is not cached, since writing it would take one more copy.
	smallCodeBytes  = 32 << 20
	cachedCodeBytes = 230 << 20
	lookEvery       = 20 * time.Millisecond
)

// overBudgetError is the end of a load that was stopped.
type overBudgetError struct{ spent string }

func (e overBudgetError) Error() string {
	return fmt.Sprintf("the module takes more than %s to compile; build it with less code, and keep its tables as data, in an embedded file or `config_file`", e.spent)
}

// budget is what one load may spend, and where it began.
type budget struct {
	time time.Duration
	// bytes is what the heap may grow by. It is the whole process's, so only a large module is stopped for it.
	bytes    int64
	large    bool
	started  time.Time
	computed time.Duration
	held     int64
}

func newBudget() budget {
	return budget{time: maxLoadTime, bytes: maxLoadBytes, started: time.Now(), computed: processTime(), held: heldBytes()}
}

// toCompile leaves room for the copies of the machine code that are made after the last chance to
// stop. The code is no more than its estimate, and no more than what the heap has grown by.
func (b budget) toCompile(guarded prepared, cached bool) budget {
	if guarded.compilers == 0 {
		return b
	}
	copies := int64(1)
	if cached {
		copies = 2
	}
	b.large = guarded.Cost.Code >= smallCodeBytes
	b.bytes = max(b.bytes-copies*guarded.Cost.Code, (b.bytes+copies*int64(len(guarded.Binary)))/(copies+1))
	return b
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
// It collects garbage before that fills the budget.
func (b budget) watch(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		ticker := time.NewTicker(lookEvery)
		defer ticker.Stop()
		for collectAt := b.bytes / 2; ctx.Err() == nil; {
			if heldBytes()-b.held > collectAt {
				runtime.GC()
				live := liveBytes() - b.held
				if b.large && live > b.bytes {
					cancel(overBudgetError{"1 GB of memory"})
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
