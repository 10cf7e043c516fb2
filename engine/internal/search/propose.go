package search

import (
	"cmp"
	"math"
	"slices"
)

const (
	// A set grows or shrinks one candidate at a time up to twice this size, and from there by this part of itself.
	growth = 6
	// A shortlist is how many candidates are weighed for a place in a set, or for leaving it.
	fullShortlist, quickShortlist = 64, 12
	// manyTries make a forecast slow, since its cost grows with their square.
	manyTries = 64
	// mostSwapped is how many of an offer's weakest edits are each weighed against other candidates.
	mostSwapped = 8
	// thrift is how much each edit takes from the worth of a first failure, in a text of one site.
	thrift = 0.65
	// urgency is how much each try in vain takes from thrift.
	urgency = 0.05
)

// offer is a set to try, with its chance of failing times what that would save.
type offer struct {
	set           []int
	chance, worth float64
}

// mostPromising returns no set only if all that it can think of have been tried.
func (s *Search) mostPromising() (best offer) {
	hopeful := s.belief.byHope()
	s.grow(&best, nil, hopeful)
	s.shrink(&best)
	s.swap(&best, hopeful)
	// In a small space, all the sets around the likeliest candidates may be used up.
	for first := 0; best.set == nil && s.mostEdits() > 1 && first < len(hopeful); first++ {
		s.grow(&best, []int{hopeful[first]}, hopeful)
	}
	return best
}

func (s *Search) mostEdits() int {
	if s.best != nil {
		return len(s.best) - 1
	}
	return s.MaxEdits
}

// saving is what a failure of a size would be worth: the edits that it saves or, for the first, a share that falls with its size.
func (s *Search) saving(size int) float64 {
	if s.best != nil {
		return float64(len(s.best) - size)
	}
	perEdit := thrift / math.Sqrt(float64(s.sites)) / (1 + urgency*float64(s.Calls()))
	return math.Exp(-perEdit * float64(size))
}

// grow adds to a set the candidates that may do most, and considers the sets that are one larger at each step.
func (s *Search) grow(best *offer, set, hopeful []int) {
	barred := s.rivalsOf(set)
	for most := s.mostEdits(); len(set) < most && s.saving(len(set)+1) > best.worth; {
		additions := s.considerAdding(best, set, unbarred(hopeful, barred))
		if len(additions) == 0 {
			return
		}
		// The largest size is always among those considered.
		set = s.extend(set, additions, barred, len(set)+max(1, min(len(set)/growth, most-1-len(set))))
	}
}

// shrink takes out of the smallest failure the edits that it needs least, and considers the sets that are one smaller at each step.
func (s *Search) shrink(best *offer) {
	for set := s.best; len(set) > 1; {
		set = s.considerDropping(best, set)[max(1, len(set)/growth):]
	}
}

// swap considers other candidates in the place of each of an offer's weakest.
func (s *Search) swap(best *offer, hopeful []int) {
	set := s.weakestFirst(best.set)
	for at := range min(len(set), mostSwapped) {
		rest := lacking(set, at)
		s.considerAdding(best, rest, unbarred(hopeful, s.rivalsOf(rest)))
	}
}

// considerAdding weighs a set with each of the first free candidates, and returns all, first the ones that may do most.
func (s *Search) considerAdding(best *offer, set, free []int) []int {
	sum, goal, saving := s.belief.sumOf(set), s.belief.needed(len(set)+1), s.saving(len(set)+1)
	var hopes []float64
	for _, i := range free {
		if len(hopes) >= s.shortlist() && best.set != nil {
			break
		}
		forecast := s.belief.forecast(sum, i, 1)
		if chance := forecast.chance(goal); best.yieldsTo(chance * saving) {
			s.take(best, offer{append(slices.Clone(set), i), chance, chance * saving})
		}
		hopes = append(hopes, forecast.hope())
	}
	return ranked(free, hopes)
}

// considerDropping weighs a set without each of its weakest edits, and returns it, first the edits that it needs least.
func (s *Search) considerDropping(best *offer, set []int) []int {
	set = s.weakestFirst(set)
	sum, goal, saving := s.belief.sumOf(set), s.belief.needed(len(set)-1), s.saving(len(set)-1)
	var left []float64
	for at, i := range set {
		if at >= s.shortlist() && best.set != nil {
			break
		}
		forecast := s.belief.forecast(sum, i, -1)
		if chance := forecast.chance(goal); best.yieldsTo(chance * saving) {
			s.take(best, offer{lacking(set, at), chance, chance * saving})
		}
		left = append(left, forecast.mean)
	}
	return ranked(set, left)
}

// shortlist is kept short where forecasts are slow, or too rough to be worth comparing.
func (s *Search) shortlist() int {
	if !s.belief.followsScores || len(s.belief.seen) > manyTries {
		return quickShortlist
	}
	return fullShortlist
}

func (s *Search) weakestFirst(set []int) []int {
	means := s.belief.means
	return slices.SortedStableFunc(slices.Values(set), func(a, b int) int { return cmp.Compare(means[a], means[b]) })
}

func (o *offer) yieldsTo(worth float64) bool { return o.set == nil || worth > o.worth }

// take replaces the best offer, unless the better one has been tried.
func (s *Search) take(best *offer, better offer) {
	if s.isNew(better.set) {
		*best = better
	}
}

func lacking(set []int, at int) []int { return slices.Concat(set[:at], set[at+1:]) }

// widest returns as many of the candidates as go together, the earlier ones first.
func (s *Search) widest(candidates []int) []int {
	return s.extend(nil, candidates, s.rivalsOf(nil), s.MaxEdits)
}

// extend adds the first candidates that fit, up to a size.
func (s *Search) extend(set, candidates []int, barred []bool, size int) []int {
	for _, i := range candidates {
		if len(set) < size && !barred[i] {
			set = append(set, i)
			s.barRivals(barred, i)
		}
	}
	return set
}

// rivalsOf marks the candidates that cannot join a set.
func (s *Search) rivalsOf(set []int) []bool {
	barred := make([]bool, len(s.Candidates))
	for _, chosen := range set {
		s.barRivals(barred, chosen)
	}
	return barred
}

// barRivals marks a candidate and all that clash with it.
func (s *Search) barRivals(barred []bool, chosen int) {
	if s.rivals[chosen] == nil {
		for i := range s.Candidates {
			if i == chosen || s.Clash(i, chosen) {
				s.rivals[chosen] = append(s.rivals[chosen], i)
			}
		}
	}
	for _, i := range s.rivals[chosen] {
		barred[i] = true
	}
}

func unbarred(candidates []int, barred []bool) []int {
	return slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return barred[i] })
}

// byFalling returns the indexes of values, that of the largest first.
func byFalling(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) })
	return order
}

// ranked puts the first candidates, which have values, in falling order of them.
func ranked(candidates []int, values []float64) []int {
	order := byFalling(values)
	for at, i := range order {
		order[at] = candidates[i]
	}
	return append(order, candidates[len(values):]...)
}
