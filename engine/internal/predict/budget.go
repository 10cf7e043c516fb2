package predict

import (
	"context"
	"errors"
	"fmt"
)

// ErrMaxCalls is matched by the error of a run that has made all the calls that it may.
var ErrMaxCalls = errors.New("the run stopped at --max-calls")

// budget is guarded by the mutex of Shared.
type budget struct {
	spent, underWay int
	// settled is closed once the budget is spent and no call is under way.
	settled chan struct{}
}

// spend returns how many of the inputs may be sent. If any may, the caller must call done once their answers are stored.
func (s *Shared) spend(inputs int) int {
	if s.MaxCalls == 0 {
		return inputs
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &s.budget
	if b.settled == nil {
		b.settled = make(chan struct{})
	}
	if inputs = min(inputs, s.MaxCalls-b.spent); inputs > 0 {
		b.spent, b.underWay = b.spent+inputs, b.underWay+1
	}
	return inputs
}

// spendOnRetry is for a call that is under way, and reports whether all the inputs may be sent again.
func (s *Shared) spendOnRetry(inputs int) bool {
	granted := s.spend(inputs)
	if granted > 0 {
		s.done()
	}
	return granted == inputs
}

func (s *Shared) done() {
	if s.MaxCalls == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.budget.underWay--; s.budget.underWay == 0 && s.budget.spent == s.MaxCalls {
		close(s.budget.settled)
	}
}

// overspent is the error for a call that spend refused. It waits for the calls under way, which the error
// would cancel although they have been paid for.
func (s *Shared) overspent(ctx context.Context) error {
	select {
	case <-s.budget.settled:
		return fmt.Errorf("%w %d; to go on, run it again with --resume", ErrMaxCalls, s.MaxCalls)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
