// Package contrast finds what sets two texts against each other although they share most of their
// words: a number, a date, a yes or no, a negation, or a word and its opposite.
//
// Small functions with many callers are marked noinline: their copies would add kilobytes to every
// program that embeds the engine.
package contrast

import (
	"fmt"
	"slices"
)

// Find says in what two texts differ, as in "a number", or returns "". It quotes no number, which
// could be a part of something that a report must mask.
func Find(a, b Text) string {
	if slices.EqualFunc(a, b, (*term).sameAs) {
		return ""
	}
	x, y := newSides(a.onClockOf(b), b.onClockOf(a))
	if difference := differentValues(x, y); difference != "" {
		return difference
	}
	if i, j, found := opposedWords(x, y); found {
		return fmt.Sprintf("the opposites %q and %q", x.terms[i].text, y.terms[j].text)
	}
	if addsNegation(x, y) || addsNegation(y, x) {
		return "a negation"
	}
	return ""
}

// opposedWords finds a word in the place of its opposite. Where just one of the two is negated they
// say the same, as "not allowed" and "forbidden" do, and that negation is then explained.
func opposedWords(x, y *side) (i, j int, found bool) {
	standing := map[pole][]int{}
	for j := range y.unsettled() {
		for _, p := range polesOf(y.terms[j].text) {
			standing[p] = append(standing[p], j)
		}
	}
	for i := range x.unsettled() {
		for _, p := range polesOf(x.terms[i].text) {
			for _, j := range standing[p.opposite()] {
				if !opposeInPlace(x, i, y, j) {
					continue
				}
				notX, notY := x.negationAgainst(i, y.terms[j]), y.negationAgainst(j, x.terms[i])
				if (notX < 0) == (notY < 0) {
					return i, j, true
				}
				if notX >= 0 {
					x.explained[notX] = true
				} else {
					y.explained[notY] = true
				}
			}
		}
	}
	return 0, 0, false
}

func opposeInPlace(x *side, i int, y *side, j int) bool {
	if inflectAlike(x.terms[i].text, y.terms[j].text) {
		return false
	}
	shared := affinity(x.terms, i, i+1, y.terms, j, j+1)
	if x.lacksTwin(i) && y.lacksTwin(j) {
		sharesWord := func(step int) bool { return x.terms[i+step].kind != stop && sameText(x.terms[i+step], y.terms[j+step]) }
		return shared >= 2*neighbour || sharesWord(-1) || sharesWord(1) || alike(x.clause(i), y.clause(j))
	}
	return shared >= 2*neighbour && shared > x.kept(i) && shared > y.kept(j)
}
