package pipeline

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sort"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/pool"
	"github.com/jostle/jostle/engine/internal/stats"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/engine/internal/tally"
)

// Checkpoints lie firstStep rows apart, or a tenth of the rows so far if that is more. They are
// fixed, so that where a test stops does not depend on the number of workers.
const firstStep = 25

// watch follows one test that may stop early.
type watch struct {
	bound  *stats.Sequential
	counts tally.Counts
}

// runUntilSettled visits the rows in a seeded order, and drops each pass-rate test at the first
// checkpoint where the rows so far settle it.
func runUntilSettled(ctx context.Context, plan *Plan, input *table.Input, pass pool.Pool[*job], size int, totals *tally.Tally) error {
	rows, fingerprint, err := shuffled(ctx, plan, input)
	if totals.Fingerprint = fingerprint; err != nil {
		return cmp.Or(context.Cause(ctx), invalid.Mark(err))
	}
	watches := map[*test]*watch{}
	for _, t := range plan.running {
		if t.MinPassRate != nil {
			watches[t] = &watch{bound: stats.NewSequential(*t.MinPassRate, t.cases())}
		}
	}
	collect := pass.Take
	pass.Take = func(ctx context.Context, j *job, err error) error {
		for i, counts := range j.counts {
			if w := watches[j.tests[i%len(j.tests)]]; w != nil {
				w.add(counts)
			}
		}
		return collect(ctx, j, err)
	}
	open, jobs := plan.running, 0
	for done := 0; done < len(rows) && len(open) > 0; {
		step := rows[done:min(done+max(firstStep, done/10), len(rows))]
		done += len(step)
		pass.Next = func() (*job, error) {
			if len(step) == 0 {
				return nil, io.EOF
			}
			j := &job{number: jobs, rows: step[:min(size, len(step))], tests: open}
			step, jobs = step[len(j.rows):], jobs+1
			return j, nil
		}
		if err := pass.Run(ctx); err != nil {
			return err
		}
		open = slices.DeleteFunc(slices.Clone(open), func(t *test) bool {
			settled, passes := watches[t].settled(t)
			if settled && done < len(rows) {
				totals.Tests[t.index].Stop = &tally.Stop{Rows: done, Pass: passes}
			}
			return settled
		})
	}
	return nil
}

func (w *watch) add(row tally.Counts) {
	w.bound.Add(row.Passed+row.Failed, row.Passed)
	w.counts.Add(row)
}

func (w *watch) settled(t *test) (settled, pass bool) {
	switch {
	case w == nil || w.counts.Passed+w.counts.Failed < max(t.MinCases, 1):
		return false, false
	case w.counts.Errors > 0 && t.MaxErrorRate > 0:
		// The rate of errors is a second gate, which the bound says nothing about.
		return false, false
	case *t.MinPassRate >= 1:
		return w.counts.Failed > 0, false
	}
	return w.bound.Settled()
}

// shuffled reads all the rows and orders them by a hash of the seed and their content. Equal rows are
// told apart by how many came before: side by side, they would not be a random sample.
func shuffled(ctx context.Context, plan *Plan, input *table.Input) (rows []table.Row, fingerprint uint64, err error) {
	type keyed struct {
		key uint64
		row table.Row
	}
	var all []keyed
	var r row
	repeats := map[uint64]uint64{}
	err = input.Each(ctx, plan.columns, plan.Limit, func(values *table.Row) error {
		if err := plan.read(&r, values); err != nil {
			return err
		}
		fingerprint += plan.content(&r, uint64(r.Number))
		content := digest.Mix(uint64(plan.Suite.Seed), plan.content(&r, 0))
		repeats[content]++
		all = append(all, keyed{digest.Mix(content, repeats[content]), *values})
		all[len(all)-1].row.Values = slices.Clone(values.Values)
		return nil
	})
	sort.Slice(all, func(i, j int) bool { return all[i].key < all[j].key })
	rows = make([]table.Row, len(all))
	for i := range all {
		rows[i] = all[i].row
	}
	return rows, fingerprint, err
}
