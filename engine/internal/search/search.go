// Package search looks for the smallest set of candidate edits that makes a case fail, in few tries.
//
// Each try is the set that promises to save the most edits, by a belief about each edit's effect that every
// outcome corrects. The first tries hold several edits, so one call tells of many sites.
// Nothing is drawn at random, so the tries depend on the outcomes alone.
package search

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

const (
	// A price is the edits that a try must promise to save, under the smallest budget.
	// It is lower where effects add up, since the true minimum is then within reach.
	contextualPrice, additivePrice = 0.24, 0.04
	// thoroughBudget is the budget that is spent whole.
	thoroughBudget = 2500
	// firstFailure is what finding any failure at all is worth, in edits.
	firstFailure = 12
	// No row is given up before this part of the budget is spent.
	leastSpentPart = 5
	// additiveDoubt is the log-odds, before the first try, against an additive model.
	additiveDoubt = 2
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
	tried   map[string]Outcome
	rivals  map[int][]int
	offered []int
	// best is the smallest failing set so far.
	best []int
	// belief is whichever of the other two explains the tries better.
	belief, contextual, additive *belief
	// used marks the candidates that have been in a try.
	used []bool
	// triedWidest says that the most promising edits of all sites have been tried together.
	triedWidest bool
}

// New starts a search among at least one candidate.
func New(space Space) *Search {
	s := &Search{Space: space, tried: map[string]Outcome{}, rivals: map[int][]int{}}
	s.contextual, s.additive = newBelief(contextual, s.Candidates), newBelief(additive, s.Candidates)
	s.belief = s.contextual
	s.sites, s.used = len(s.belief.members), make([]bool, len(s.Candidates))
	if s.MaxEdits == 0 || s.MaxEdits > s.sites {
		s.MaxEdits = s.sites
	}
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
	if s.best == nil {
		return s.towardsAFailure()
	}
	return s.towardsFewerEdits()
}

func (s *Search) towardsFewerEdits() []int {
	next := s.mostPromising()
	if !s.isThorough() {
		if next.worth < s.leastWorth() {
			return s.withoutOneEdit()
		}
		return next.set
	}
	// The last calls go to leaving out each edit, which shows whether the failure is minimal.
	untried := 0
	for at := range s.best {
		if s.isNew(lacking(s.best, at)) {
			untried++
		}
	}
	if s.Budget-s.Calls() <= untried && untried < s.Budget/4 {
		return s.withoutOneEdit()
	}
	return next.set
}

// withoutOneEdit returns the smallest failure less the edit that it is least likely to need, or nil if each has been left out.
func (s *Search) withoutOneEdit() []int {
	var next offer
	s.considerDropping(&next, s.best)
	return next.set
}

func (s *Search) towardsAFailure() []int {
	next := s.mostPromising()
	isLongShot := next.chance*firstFailure < s.leastWorth()
	givesUp := isLongShot && !s.isThorough() && s.MaxEdits == s.sites && s.Calls() >= s.Budget/leastSpentPart
	if givesUp || s.Calls() >= s.Budget/2 && !s.triedWidest {
		if set := s.lastResort(); set != nil || givesUp {
			return set
		}
	}
	return next.set
}

// lastResort returns what is tried before a row passes, whatever the scores say: as many edits as are
// allowed, and then the candidates that have been in no try.
func (s *Search) lastResort() []int {
	promising := byFalling(s.belief.means)
	if !s.triedWidest {
		s.triedWidest = true
		if set := s.widest(promising); s.isNew(set) {
			return set
		}
	}
	return s.widest(unbarred(promising, s.used))
}

// leastWorth is the edits that a try must promise to save. A larger budget buys longer shots.
func (s *Search) leastWorth() float64 {
	price := contextualPrice
	if s.belief == s.additive {
		price = additivePrice
	}
	return price * (1 - math.Sqrt(float64(s.Budget)/thoroughBudget))
}

// isThorough reports whether the whole budget is open. Without scores there is no telling that a try is in vain.
func (s *Search) isThorough() bool {
	return !s.belief.followsScores || s.Budget >= thoroughBudget
}

// Tell takes the outcome of the set that Next returned.
func (s *Search) Tell(outcome Outcome) {
	s.tried[key(s.offered)] = outcome
	for _, i := range s.offered {
		s.used[i] = true
	}
	if outcome.Broke {
		return
	}
	if outcome.Fails {
		s.best = s.offered
	}
	s.contextual.observe(s.offered, outcome)
	s.additive.observe(s.offered, outcome)
	s.belief = s.contextual
	if s.additive.followsScores && s.additive.likelihood-additiveDoubt > s.contextual.likelihood {
		s.belief = s.additive
	}
}

// Minimal reports whether a failure was found that passes without any one of its edits.
func (s *Search) Minimal() bool {
	for i := 0; len(s.best) > 1 && i < len(s.best); i++ {
		if outcome, tried := s.tried[key(lacking(s.best, i))]; !tried || outcome.Broke {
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
