package pipeline

import (
	"context"
	"io"

	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/tally"
)

// job is a chunk still to be decoded, or rows, with the tests to run on them.
type job struct {
	// number counts the jobs of a run from 0.
	number int
	chunk  *table.Chunk
	rows   []table.Row
	tests  []*test
	// fraction is the share of the data up to the end of this job, or 0 if that is unknown.
	fraction float64

	// The rest is what a worker made of it, beside its totals.
	read    int
	content uint64
	shown   shown
	// counts has, for an early stop, each test's counts for each row in turn.
	counts []tally.Counts
}

// stream returns a feed of the data's chunks, up to the limit.
func stream(plan *Plan, input *table.Input, size int) (func() (*job, error), error) {
	source, err := input.Rewind(plan.columns)
	if err != nil {
		return nil, invalid.Mark(err)
	}
	size, rows, jobs := size*max(plan.Shards, 1), 0, 0
	return func() (*job, error) {
		if plan.Limit > 0 {
			if size = min(size, plan.Limit-rows); size <= 0 {
				return nil, io.EOF
			}
		}
		chunk, err := source.Next(size)
		if err != nil {
			return nil, invalid.Mark(err)
		}
		j := &job{number: jobs, chunk: chunk, tests: plan.running, fraction: chunk.Fraction()}
		if rows, jobs = rows+chunk.Len(), jobs+1; plan.Limit > 0 {
			j.fraction = max(j.fraction, float64(rows)/float64(plan.Limit))
		}
		return j, nil
	}, nil
}

// collector takes the workers' jobs in the order of their rows.
type collector struct {
	sink sink
	// progress may be nil.
	progress func(rows int, fraction float64)

	read     int
	content  uint64
	fraction float64
}

func (c *collector) take(_ context.Context, j *job, _ error) error {
	c.read, c.content, c.fraction = c.read+j.read, c.content+j.content, j.fraction
	c.tellProgress()
	return c.sink.write(j.shown)
}

func (c *collector) tellProgress() {
	if c.progress != nil {
		c.progress(c.read, c.fraction)
	}
}
