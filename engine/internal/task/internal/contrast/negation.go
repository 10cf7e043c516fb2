package contrast

import "slices"

// negationReach is how many terms after it a negation may be about, as in "not yet been approved".
const negationReach = 3

// negationBefore returns the place of the negation that is about a term, or -1.
func (s *side) negationBefore(i int) int {
	for at := i; at >= i-negationReach && s.terms[at].kind != stop; at-- {
		if s.terms[at].negation != "" {
			return at
		}
	}
	return -1
}

// negationAgainst also takes the "no" of "contains no nuts", where the opposite is "free of".
func (s *side) negationAgainst(i int, opposite *term) int {
	if opposite.text == freeOf && s.terms[i+1].negation != "" {
		return i + 1
	}
	return s.negationBefore(i)
}

// addsNegation reports whether x negates at a place where y does not.
func addsNegation(x, y *side) bool {
	hasMore := negations(x.middle()) > negations(y.middle())+len(x.explained)
	for i := range x.distinct() {
		if x.terms[i].negation == "" || x.explained[i] {
			continue
		}
		// In a text that repeats itself, only the count shows one negation more.
		if hasMore && slices.EqualFunc(x.middle(), y.middle(), sameText) {
			return true
		}
		if !x.copied(i) && (plainInPlace(x, i, y) || hasMore && plainInAlikeClause(x, i, y)) {
			return true
		}
	}
	return false
}

func sameText(a, b *term) bool { return a.text == b.text }

// plainInPlace reports whether the place in y that is most like that of a negation has none.
func plainInPlace(x *side, i int, y *side) bool {
	negated := x.bestGap(i, true)
	for _, j := range x.gapsLike(i) {
		shared := affinity(x.terms, i, i, y.terms, j, j)
		if y.terms[j].negation != "" || shared <= negated || negatesOtherwise(x, i, y, j) {
			continue
		}
		samePlace := shared >= 2*neighbour || negated < 0 && x.negatesClause(i) && alike(x.clause(i), y.clause(j))
		if samePlace && (shared == x.fullAffinity(i, i) || shared > y.bestGap(j, false)) {
			return true
		}
	}
	return false
}

// plainInAlikeClause finds a negated clause that y has in other words or another order.
func plainInAlikeClause(x *side, i int, y *side) bool {
	if !x.negatesClause(i) || x.bestGap(i, true) >= 2*neighbour {
		return false
	}
	clause := x.clause(i)
	for j := range y.unsettled() {
		if negations(y.clause(j)) < negations(clause) && alike(clause, y.clause(j)) {
			return true
		}
	}
	return false
}

// negatesClause is false for the prefix of one word.
func (s *side) negatesClause(i int) bool { return s.terms[i].negation != "non" }

// gapsLike lists the terms of the other text whose gap, the place before them, shares a neighbour with that of a term.
func (s *side) gapsLike(i int) []int {
	gaps := slices.DeleteFunc(slices.Clone(s.other.places[s.terms[i].text]), func(j int) bool { return j == 0 })
	for _, j := range s.other.places[s.terms[i-1].text] {
		if j+1 < len(s.other.terms) {
			gaps = append(gaps, j+1)
		}
	}
	return gaps
}

// bestGap is the greatest affinity of a term's gap to a negated, or a plain, gap of the other text; or -1.
func (s *side) bestGap(i int, negated bool) int {
	best := -1
	for _, j := range s.gapsLike(i) {
		if (s.other.terms[j].negation != "") == negated {
			best = max(best, affinity(s.terms, i, i, s.other.terms, j, j))
		}
	}
	return best
}

// negatesOtherwise reports whether a clause has the negation close by in another word, as "have no"
// does for "do not have", or before a word that is its own.
func negatesOtherwise(x *side, i int, y *side, j int) bool {
	near := y.terms[max(0, j-negationReach):min(len(y.terms), j+negationReach+1)]
	return negations(x.clause(i)) == negations(y.clause(j)) && slices.ContainsFunc(near, func(t *term) bool {
		return t.negation != "" && (t.negation != x.terms[i].negation || !x.clause(i).has(t.text))
	})
}

//go:noinline
func negations(terms Text) (count int) {
	for _, t := range terms {
		if t.negation != "" {
			count++
		}
	}
	return count
}
