package search

import (
	"cmp"
	"math"
	"slices"
)

// A set grows one candidate at a time up to twice this size, and from there by this part of itself.
const growth = 6

// offer is a set to try, with the number of edits that it is expected to save.
type offer struct {
	set   []int
	worth float64
}

func (o *offer) consider(set []int, worth float64) {
	if o.set == nil || worth > o.worth {
		o.set, o.worth = slices.Clone(set), worth
	}
}

// mostPromising returns no set only if all that it can think of have been tried.
func (s *Search) mostPromising() offer {
	best := s.grow(nil)
	// In a small space, all the sets around the likeliest candidates may be used up.
	for first := 0; best.set == nil && s.mostEdits() > 1 && first < len(s.Candidates); first++ {
		best = s.grow([]int{first})
	}
	return best
}

func (s *Search) mostEdits() int {
	if s.best != nil {
		return len(s.best) - 1
	}
	return s.MaxEdits
}

// saving is what a failure of a size would be worth. Until there is one, each try in vain makes size count for less.
func (s *Search) saving(size int) float64 {
	if s.best != nil {
		return float64(len(s.best) - size)
	}
	return float64(s.MaxEdits+1-size) + urgency*float64(s.MaxEdits*s.Calls())
}

// grow adds to a set the candidates that may do most, and at each size considers the new set that is likeliest to fail.
func (s *Search) grow(set []int) (best offer) {
	free, barred := s.allCandidates(), make([]bool, len(s.Candidates))
	for _, chosen := range set {
		s.barRivals(barred, chosen)
	}
	chances, hopes := make([]float64, len(s.Candidates)), make([]float64, len(s.Candidates))
	for most := s.mostEdits(); len(set) < most; {
		if free = slices.DeleteFunc(free, func(i int) bool { return barred[i] }); len(free) == 0 {
			break
		}
		sum := s.belief.sumOf(set)
		for _, i := range free {
			mean, variance, misfit := sum.with(i)
			chances[i] = s.belief.chance(mean, variance+misfit)
			hopes[i] = mean + optimism*math.Sqrt(variance*s.belief.scale())
		}
		sortByFalling(free, chances)
		for _, i := range free {
			if with := append(set, i); s.isNew(with) {
				best.consider(with, chances[i]*s.saving(len(with)))
				break
			}
		}
		sortByFalling(free, hopes)
		// The largest size is always among those considered.
		set = s.extend(set, free, barred, len(set)+max(1, min(len(set)/growth, most-1-len(set))))
	}
	return best
}

// widest returns as many candidates as go together, the most promising of each site.
func (s *Search) widest() []int {
	all := s.allCandidates()
	sortByFalling(all, s.belief.means)
	return s.extend(nil, all, make([]bool, len(all)), s.MaxEdits)
}

func (s *Search) allCandidates() []int {
	all := make([]int, len(s.Candidates))
	for i := range all {
		all[i] = i
	}
	return all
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

func sortByFalling(candidates []int, values []float64) {
	slices.SortFunc(candidates, func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) })
}
