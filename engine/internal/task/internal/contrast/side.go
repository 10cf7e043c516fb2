package contrast

import (
	"iter"

	"github.com/jostle/jostle/engine/internal/digest"
)

// side is one of two texts that are being compared.
type side struct {
	terms Text
	other *side
	// The terms before start and from end on are the same in the other text.
	start, end int
	// places and counts are by a term's text. Of places whose surroundings are the same only one is
	// listed, so that a model's endless repetition does not take quadratic time.
	places map[string][]int
	counts map[string]int
	// surroundings has a hash for each term, and known is the set of them.
	surroundings []uint64
	known        map[uint64]bool
	keeps        map[int]int
	// explained has the places of negations that an opposite in the other text makes up for.
	explained map[int]bool
}

func newSides(a, b Text) (x, y *side) {
	head, tail, most := 0, 0, min(len(a), len(b))
	for head < most && a[head].sameAs(b[head]) {
		head++
	}
	for tail < most-head && a[len(a)-1-tail].sameAs(b[len(b)-1-tail]) {
		tail++
	}
	x, y = newSide(a, head, tail), newSide(b, head, tail)
	x.other, y.other = y, x
	return x, y
}

func newSide(terms Text, head, tail int) *side {
	s := &side{
		terms: terms, start: head, end: len(terms) - tail, places: map[string][]int{}, counts: map[string]int{},
		known: make(map[uint64]bool, len(terms)), keeps: map[int]int{}, explained: map[int]bool{},
	}
	own := make([]uint64, len(terms))
	for i, t := range terms {
		own[i] = digest.Text(digest.Text(0, t.text), t.negation)
	}
	for i, t := range terms {
		hash := uint64(min(i, reach))
		for _, next := range own[max(0, i-reach):min(len(own), i+reach+1)] {
			hash = digest.Mix(hash, next)
		}
		if !s.known[hash] {
			s.places[t.text] = append(s.places[t.text], i)
		}
		s.surroundings, s.known[hash] = append(s.surroundings, hash), true
		s.counts[t.text]++
	}
	return s
}

// copied reports whether the other text has a term with all its surroundings.
func (s *side) copied(i int) bool { return s.other.known[s.surroundings[i]] }

// distinct yields the terms of the middle, but not one whose surroundings an earlier one has.
//
//go:noinline
func (s *side) distinct() iter.Seq[int] {
	return func(yield func(int) bool) {
		seen := map[uint64]bool{}
		for i := s.start; i < s.end; i++ {
			if !seen[s.surroundings[i]] && !yield(i) {
				return
			}
			seen[s.surroundings[i]] = true
		}
	}
}

// middle is the stretch in which the texts differ.
func (s *side) middle() Text { return s.terms[s.start:s.end] }

const (
	// reach is how many terms on each side make up a place.
	reach = 6
	// neighbour is the weight of a shared term of the same clause. One beyond it only breaks ties.
	neighbour = 2*reach + 1
)

// affinity tells how alike the places of a[i:j] and b[k:l] are, by the terms that they share on each side.
func affinity(a Text, i, j int, b Text, k, l int) int {
	return sharedRun(a, i-1, b, k-1, -1) + sharedRun(a, j, b, l, 1)
}

//go:noinline
func sharedRun(a Text, i int, b Text, k, step int) (shared int) {
	weight := neighbour
	for range reach {
		if i < 0 || k < 0 || i >= len(a) || k >= len(b) || a[i].text != b[k].text {
			break
		}
		if shared += weight; a[i].kind == stop {
			weight = 1
		}
		i, k = i+step, k+step
	}
	return shared
}

// fullAffinity is that of a place to its exact copy.
func (s *side) fullAffinity(i, j int) int { return affinity(s.terms, i, j, s.terms, i, j) }

// kept is the greatest affinity of a term to the same term in the other text, or -1 if that lacks it.
func (s *side) kept(i int) int {
	best, known := s.keeps[i]
	if known {
		return best
	}
	best, full := -1, s.fullAffinity(i, i+1)
	if s.copied(i) {
		return full
	}
	for _, j := range s.other.places[s.terms[i].text] {
		if best = max(best, affinity(s.terms, i, i+1, s.other.terms, j, j+1)); best == full {
			break
		}
	}
	s.keeps[i] = best
	return best
}

// lacksTwin reports whether the other text has a term less often than this one.
func (s *side) lacksTwin(i int) bool {
	text := s.terms[i].text
	return s.other.counts[text] < s.counts[text]
}

// unsettled yields the terms that may have been replaced, added or moved.
//
//go:noinline
func (s *side) unsettled() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range s.distinct() {
			if s.terms[i].kind == stop {
				continue
			}
			moved := s.kept(i) < s.fullAffinity(i, i+1)
			if (moved || s.lacksTwin(i)) && !yield(i) {
				return
			}
		}
	}
}

// clause returns the terms around one, up to the next stop on each side and no further than twice the reach.
//
//go:noinline
func (s *side) clause(i int) Text {
	start, end := i, i+1
	for start > max(0, i-2*reach) && s.terms[start-1].kind != stop {
		start--
	}
	for end < min(len(s.terms), i+2*reach) && s.terms[end-1].kind != stop {
		end++
	}
	return s.terms[start:end]
}

// alike reports whether at least half the words of the shorter clause are in the longer one.
func alike(a, b Text) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	words, shared := 0, 0
	for _, t := range a {
		if t.kind == stop {
			continue
		}
		if words++; b.has(t.text) {
			shared++
		}
	}
	return shared > 0 && 2*shared >= words
}
