package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/shrink"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// shrinkBudget is the most inputs that are tried for one case.
const shrinkBudget = 500

// shrinkRows is how many rows a test's places for shrinking are spread over at least: variants of one row
// mostly shrink to the same edits.
const shrinkRows = 20

// shrinking is a failing case on its way to a minimal form.
type shrinking struct {
	row *row
	// best is the smallest failing outcome so far, and shown the case as it first failed.
	best  outcome
	shown *report.Case
	// changes number their sites across all the texts. Each of steps is a site too, from firstStep on.
	changes   []edit.Change
	steps     []arrange.Step
	firstStep int
	search    *shrink.Search
	tried     []*trial
}

func newShrinking(r *row, o *outcome, shown *report.Case) *shrinking {
	s := &shrinking{row: r, best: *o, shown: shown}
	numbers := numberSites(o.variant.Changes)
	for column, change := range o.variant.Changes {
		own := edit.Change{Edits: change.Edits}
		for _, site := range change.Sites {
			own.Sites = append(own.Sites, numbers[[2]int{column, site}])
		}
		s.changes = append(s.changes, own)
	}
	s.steps, s.firstStep = o.variant.Steps, len(numbers)
	sites := make([]int, len(numbers)+len(s.steps))
	for i := range sites {
		sites[i] = i
	}
	if o.variant.IsOneSite() {
		// A search over one site ends at once, with the case as it is.
		sites = sites[:1]
	}
	s.search = shrink.New(sites, shrinkBudget)
	return s
}

// numberSites numbers the sites of all the columns from 0, by column and site.
func numberSites(changes []edit.Change) map[[2]int]int {
	numbers := map[[2]int]int{}
	for column, change := range changes {
		for _, site := range change.Sites {
			if _, known := numbers[[2]int{column, site}]; !known {
				numbers[[2]int{column, site}] = len(numbers)
			}
		}
	}
	return numbers
}

// with returns the row with only some of the sites, which are in order, applied.
func (s *shrinking) with(sites []int) *trial {
	original := &s.row.item
	texts := original.Texts()
	inputs, edits := make([]string, len(s.changes)), make([][]sdk.Edit, len(s.changes))
	for column, change := range s.changes {
		for i, e := range change.Edits {
			if _, kept := slices.BinarySearch(sites, change.Sites[i]); kept {
				edits[column] = append(edits[column], e)
			}
		}
		inputs[column] = edit.Apply(texts[column], edits[column])
	}
	var steps []arrange.Step
	for _, site := range sites {
		if site >= s.firstStep {
			steps = append(steps, s.steps[site-s.firstStep])
		}
	}
	tried := &trial{test: s.best.test, item: original.Rearrange(inputs, edits, edit.Move(original.Spans, edits[0]), steps)}
	tried.item.Sites, tried.item.Swap = len(sites), s.best.item.Swap
	return tried
}

// shrinkAll gives each case its minimal form. The searches advance together, so that each round is one
// batch for the model.
func shrinkAll(ctx context.Context, e *evaluator, cases []*shrinking) error {
	for {
		var round []*trial
		for _, s := range cases {
			s.tried = nil
			for _, sites := range s.search.Next() {
				tried := s.with(sites)
				e.plan.followLists(&tried.item)
				s.tried = append(s.tried, tried)
			}
			round = append(round, s.tried...)
		}
		if len(round) == 0 {
			break
		}
		if err := e.evaluate(ctx, round); err != nil {
			return err
		}
		for _, s := range cases {
			fails := make([]bool, len(s.tried))
			for i, t := range s.tried {
				fails[i] = t.verdict == report.Fail
			}
			if chosen := s.search.Tell(fails); chosen >= 0 {
				s.best.finding, s.best.item = s.tried[chosen].finding, &s.tried[chosen].item
			}
		}
	}
	for _, s := range cases {
		s.shown.Minimal = shrink.Minimal(describe(ctx, e, s.row, &s.best, false))
	}
	return nil
}

// shrinkPlaces gives each test's places for shrinking to its first failing cases. Jobs get them in their
// own order, whichever asks first, so that neither the cases nor the calls depend on timing.
type shrinkPlaces struct {
	mu   sync.Mutex
	left []int
	// next is the first job that has not asked, and early holds the later ones that have.
	next  int
	early map[int]*claim
}

type claim struct {
	cases   []*shrinking
	granted chan struct{}
}

func newShrinkPlaces(plan *Plan) *shrinkPlaces {
	return &shrinkPlaces{left: slices.Repeat([]int{plan.Shrink}, len(plan.Tests)), early: map[int]*claim{}}
}

// free returns, by test, the most places that a job can still get.
func (p *shrinkPlaces) free() []int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.left)
}

// claim returns those of a job's cases that get a place. Every job must call it; one with cases waits
// for the jobs before it.
func (p *shrinkPlaces) claim(ctx context.Context, job int, cases []*shrinking) ([]*shrinking, error) {
	own := &claim{cases, make(chan struct{})}
	p.grant(job, own)
	if len(cases) == 0 {
		return nil, nil
	}
	select {
	case <-own.granted:
		return own.cases, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *shrinkPlaces) grant(job int, own *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.early[job] = own; p.early[p.next] != nil; p.next++ {
		c := p.early[p.next]
		delete(p.early, p.next)
		c.cases = slices.DeleteFunc(c.cases, func(s *shrinking) bool {
			p.left[s.best.test.index]--
			return p.left[s.best.test.index] < 0
		})
		close(c.granted)
	}
}
