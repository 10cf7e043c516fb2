package pool

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
)

// counting has the jobs 0 to count-1 and then the error end, on three workers.
func counting(count int, end error, work func(context.Context, int) error) (Pool[int], *[]int) {
	next, taken := 0, new([]int)
	return Pool[int]{
		Next: func() (int, error) {
			if next++; next > count {
				return 0, end
			}
			return next - 1, nil
		},
		Workers: slices.Repeat([]func(context.Context, int) error{work}, 3),
		Take: func(_ context.Context, job int, err error) error {
			if err == nil {
				*taken = append(*taken, job)
			}
			return nil
		},
	}, taken
}

// afterJobTwo holds job 0 back until job 2 is done.
func afterJobTwo(errs map[int]error) func(context.Context, int) error {
	twoIsDone := make(chan struct{})
	return func(_ context.Context, job int) error {
		switch job {
		case 0:
			<-twoIsDone
		case 2:
			defer close(twoIsDone)
		}
		return errs[job]
	}
}

func TestJobsAreTakenInTheOrderInWhichTheyCame(t *testing.T) {
	p, taken := counting(50, io.EOF, afterJobTwo(nil))
	if err := p.Run(t.Context()); err != nil || len(*taken) != 50 || !slices.IsSorted(*taken) {
		t.Errorf("got %v, %v", *taken, err)
	}
}

func TestTheErrorIsTheFirstInThatOrder(t *testing.T) {
	first := errors.New("first")
	p, _ := counting(50, io.EOF, afterJobTwo(map[int]error{0: first, 2: errors.New("sooner")}))
	if err := p.Run(t.Context()); !errors.Is(err, first) {
		t.Errorf("got %v", err)
	}
}

func TestAFaultInTheFeedComesAfterTheJobsBeforeIt(t *testing.T) {
	p, taken := counting(3, io.ErrUnexpectedEOF, afterJobTwo(nil))
	if err := p.Run(t.Context()); !errors.Is(err, io.ErrUnexpectedEOF) || len(*taken) != 3 {
		t.Errorf("got %v, %v", *taken, err)
	}
}

func TestAStoppedPassDoesNotWaitForASilentFeed(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	p, _ := counting(0, nil, nil)
	p.Next = func() (int, error) {
		stop()
		<-t.Context().Done()
		return 0, io.EOF
	}
	if err := p.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
