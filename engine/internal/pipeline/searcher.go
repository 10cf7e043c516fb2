package pipeline

import (
	"context"
	"slices"

	"github.com/jostle/jostle/engine/internal/search"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/variant"
	"github.com/jostle/jostle/engine/report"
)

// maxBrokenTries ends a row's search, so that a model that answers nothing does not use up the budget.
const maxBrokenTries = 5

// searching is a row on its way to its one case under a test that searches.
type searching struct {
	// result is the smallest failing trial, or else the first that broke, or else the one that came closest.
	result   *trial
	closest  float64
	original *task.Item
	choices  *variant.Choices
	search   *search.Search
	broken   int

	tried   trial
	variant *variant.Variant
}

// startSearch makes a row's drawn variants its candidates, and leaves it one trial. It returns nil if
// that is known without a call: a draw broke, or none changed anything.
func startSearch(p *pick, original *task.Item) *searching {
	drawn, t := p.trials, p.trials[0].test
	p.trials = p.trials[:1]
	variants := make([]*variant.Variant, len(drawn))
	for i := range drawn {
		if variants[i] = drawn[i].variant; variants[i].Err != nil {
			p.trials[0] = drawn[i]
			return nil
		}
	}
	choices := variant.ChoicesOf(variants)
	if len(choices.Candidates) == 0 {
		return nil
	}
	space := search.Space{Clash: choices.Clash, MaxEdits: t.MaxEdits, Budget: t.Search}
	for _, candidate := range choices.Candidates {
		space.Candidates = append(space.Candidates, search.Candidate{Site: candidate.Site, Size: candidate.Size})
	}
	// Until a try has changed something, the row stands as unchanged.
	unchanged := choices.Variant(nil)
	p.trials[0] = trial{test: t, item: unchanged.Item(original), variant: unchanged}
	return &searching{result: &p.trials[0], original: original, choices: choices, search: search.New(space)}
}

// next sets up the next try, and reports whether there is one.
func (s *searching) next(plan *Plan) bool {
	for s.broken < maxBrokenTries {
		chosen := s.search.Next()
		if chosen == nil {
			break
		}
		if s.variant = s.choices.Variant(chosen); !s.variant.Changed {
			s.search.Tell(search.Outcome{})
			continue
		}
		s.tried = trial{test: s.result.test, item: s.variant.Item(s.original)}
		s.tried.item.Sites = len(chosen)
		plan.followLists(&s.tried.item)
		return true
	}
	return false
}

// learn takes the finding of the try.
func (s *searching) learn() {
	tried, have := &s.tried, s.result
	outcome := search.Outcome{Fails: tried.verdict == report.Fail, Broke: tried.verdict == report.Error}
	if outcome.Broke {
		s.broken++
	} else {
		outcome.Progress = progress(&tried.item)
	}
	s.search.Tell(outcome)
	closer := have.verdict == report.Pass && (outcome.Broke || outcome.Progress > s.closest)
	// Once a failure is known, only smaller sets are tried.
	if outcome.Fails || closer || have.unchanged() {
		*have, s.closest = *tried, outcome.Progress
		have.variant = s.variant
	}
}

// searchAll gives each row its case. The searches advance together, so that each round is one batch for the model.
func searchAll(ctx context.Context, e *evaluator, rows []*searching) error {
	if len(rows) == 0 || e.plan.DryRun {
		return nil
	}
	open, round := slices.Clone(rows), []*trial{}
	for len(open) > 0 {
		open = slices.DeleteFunc(open, func(s *searching) bool { return ctx.Err() != nil || !s.next(e.plan) })
		round = round[:0]
		for _, s := range open {
			round = append(round, &s.tried)
		}
		if err := e.evaluate(ctx, round); err != nil {
			return err
		}
		for _, s := range open {
			s.learn()
		}
	}
	for _, s := range rows {
		s.result.searched = &report.Searched{Calls: s.search.Calls()}
		if found := s.result.searched; s.result.verdict == report.Fail {
			found.Edits, found.Minimal = s.result.item.Sites, s.search.Minimal()
		}
		round = append(round, s.result)
	}
	return e.prepareTrials(ctx, round)
}
