// Package search looks for the smallest set of candidate edits that makes a case fail, in few tries.
//
// Where there are scores, a climb comes first. From there, or without them, each try is the set that
// promises to save the most edits, by a belief about each edit's effect that every outcome corrects.
// Nothing is drawn at random, so the tries depend on the outcomes alone.
package search

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Candidate is one way to change a site.
type Candidate struct {
	// Site counts from 0. Size is how much text the candidate replaces: longer words tend to matter more.
	Site, Size int
}

// size takes an insertion, which replaces nothing, to matter as much as a long word.
func (c Candidate) size() int { return cmp.Or(c.Size, longWord) }

// Space is what may be tried.
type Space struct {
	Candidates []Candidate
	// Clash reports whether two candidates cannot go together, as is true of any two of one site.
	Clash func(i, j int) bool
	// MaxEdits is 0 for no limit. Budget is the most tries.
	MaxEdits, Budget int
	// Scored says that outcomes will have a Progress.
	Scored bool
}

// Outcome is what a try came to.
type Outcome struct {
	Fails, Broke bool
	// Progress is 0 for a model that has not moved, and 1 where its answer is expected to change.
	Progress float64
}

// Search proposes with Next and learns with Tell, so that the caller can put the tries of many searches into one batch.
type Search struct {
	Space
	sites   int
	belief  *belief
	tried   map[string]Outcome
	rivals  map[int][]int
	offered []int
	// best is the smallest failing set so far.
	best []int

	climb *climb
	// climbed counts the tries that the climb took, once it is no longer climbing.
	climbing bool
	climbed  int
}

// New starts a search among at least one candidate.
func New(space Space) *Search {
	s := &Search{Space: space, belief: newBelief(space.Candidates), tried: map[string]Outcome{}, rivals: map[int][]int{}}
	s.sites = len(s.belief.members)
	if s.MaxEdits == 0 || s.MaxEdits > s.sites {
		s.MaxEdits = s.sites
	}
	s.climb, s.climbing = newClimb(s), s.Scored
	return s
}

// Calls counts the tries so far.
func (s *Search) Calls() int { return len(s.tried) }

// MostCalls is the budget or, if that is fewer, the number of sets that there are.
func (s *Search) MostCalls() int {
	ofSize := make([]int, min(s.MaxEdits, 32)+1)
	ofSize[0] = 1
	for _, members := range s.belief.members {
		for size := len(ofSize) - 1; size > 0; size-- {
			ofSize[size] = min(ofSize[size]+ofSize[size-1]*len(members), s.Budget)
		}
	}
	total := 0
	for _, sets := range ofSize[1:] {
		total += sets
	}
	return min(total, s.Budget)
}

// Next returns the candidates to try together, in order, or nil when the search is over.
func (s *Search) Next() []int {
	s.offered = nil
	if s.Calls() < s.Budget && len(s.best) != 1 {
		s.offered = slices.Sorted(slices.Values(s.choose()))
	}
	return s.offered
}

func (s *Search) choose() []int {
	if s.climbing {
		if set := s.climb.next(); set != nil {
			return set
		}
		// Whatever the scores say, no row passes before its most edits have been tried together.
		if s.climbing, s.climbed = false, s.Calls(); s.best == nil {
			if set := s.widest(); s.isNew(set) {
				return set
			}
		}
	}
	var next offer
	if s.isPatient() {
		next = s.mostPromising()
	} else if slices.Equal(s.best, s.climb.kept) {
		return nil
	}
	// Each edit of a set that the climb has not pruned is left out in the end.
	var pruned offer
	untried := 0
	for i := range s.best {
		if set := slices.Delete(slices.Clone(s.best), i, i+1); s.isNew(set) {
			untried++
			pruned.consider(set, s.belief.chanceOf(set))
		}
	}
	isLastChance := s.Budget-s.Calls() <= untried && untried < s.Budget/4
	if untried > 0 && (pruned.worth >= next.worth || isLastChance) {
		return pruned.set
	}
	return next.set
}

const (
	// thoroughBudget is the budget that is spent whole. Of a smaller one, a share in proportion goes to long shots.
	thoroughBudget = 2500
	// lastShots is the fewest tries that follow a climb which has used every candidate in vain.
	lastShots = 8
)

// isPatient reports whether to go on after the climb. It always does if there were no scores to climb by, if
// a limit cut the climb short, or if effects add up, since the true minimum is then within reach.
func (s *Search) isPatient() bool {
	longShots := s.Budget * min(s.Budget, thoroughBudget) / thoroughBudget
	switch {
	case !s.belief.followsScores || s.climb.addsUp() || s.climb.outOfTries:
		return true
	case s.best != nil:
		return s.Calls() < longShots
	}
	return s.MaxEdits < s.sites || s.Calls() < s.climbed+max(longShots, lastShots)
}

// Tell takes the outcome of the set that Next returned.
func (s *Search) Tell(outcome Outcome) {
	if s.tried[key(s.offered)] = outcome; s.climbing {
		s.climb.tell(s.offered, outcome)
	}
	if outcome.Broke {
		return
	}
	if outcome.Fails {
		s.best = s.offered
	}
	s.belief.observe(s.offered, outcome)
}

// Minimal reports whether a failure was found that passes without any one of its edits.
func (s *Search) Minimal() bool {
	for i := 0; len(s.best) > 1 && i < len(s.best); i++ {
		if outcome, tried := s.tried[key(slices.Delete(slices.Clone(s.best), i, i+1))]; !tried || outcome.Broke {
			return false
		}
	}
	return s.best != nil
}

func (s *Search) isNew(set []int) bool {
	_, tried := s.tried[key(set)]
	return !tried
}

func key(set []int) string {
	var packed []byte
	for _, candidate := range slices.Sorted(slices.Values(set)) {
		packed = binary.AppendUvarint(packed, uint64(candidate))
	}
	return string(packed)
}
