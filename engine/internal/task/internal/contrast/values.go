package contrast

import (
	"cmp"
	"slices"
	"strings"
)

// valueKinds are the kinds of which any two terms exclude each other, with the words for a message.
var valueKinds = [...]struct {
	kind kind
	name string
}{
	{date, "a date"}, {shift, "a date"}, {number, "a number"}, {unit, "a unit"}, {rate, "a unit"},
	{sign, "a sign"}, {verdict, "a yes or no"},
}

func differentValues(x, y *side) string {
	for _, value := range valueKinds {
		inX, inY := x.unsettledOf(value.kind), y.unsettledOf(value.kind)
		if value.kind == number && sameLongNumber(x, y) {
			continue
		}
		dropped := slices.ContainsFunc(inX, x.dropped) || slices.ContainsFunc(inY, y.dropped)
		if dropped || replaced(x, inX, y, inY) || reordered(x, y, value.kind) {
			return value.name
		}
	}
	return cmp.Or(differentSymbols(x, y), differentSymbols(y, x))
}

func (s *side) unsettledOf(wanted kind) (places []int) {
	for i := range s.unsettled() {
		if s.terms[i].kind == wanted {
			places = append(places, i)
		}
	}
	return places
}

// minLongDigits is the length from which a number, such as a telephone's, may be grouped in any way.
const minLongDigits = 7

// sameLongNumber reports whether the texts differ only in how they group the digits of such a number.
func sameLongNumber(x, y *side) bool {
	digits := func(s *side) (joined string) {
		for _, t := range s.middle() {
			if joined += t.text; strings.Trim(t.text, "0123456789") != "" {
				return ""
			}
		}
		return joined
	}
	joined := digits(x)
	return len(joined) >= minLongDigits && joined == digits(y)
}

// replaced reports whether each text has a value that the other lacks, or two values have changed places.
func replaced(x *side, inX []int, y *side, inY []int) bool {
	own := func(s *side) func(int) bool {
		return func(i int) bool { return s.lacksTwin(i) && !s.terms[i].vague }
	}
	if slices.ContainsFunc(inX, own(x)) && slices.ContainsFunc(inY, own(y)) {
		return true
	}
	for _, i := range inX {
		least := max(neighbour, x.kept(i)+1)
		for _, j := range inY {
			shared := affinity(x.terms, i, i+1, y.terms, j, j+1)
			if shared >= least && shared > y.kept(j) && !sameText(x.terms[i], y.terms[j]) {
				return true
			}
		}
	}
	return false
}

// reordered reports whether the texts are alike term for term, but for values of a kind.
func reordered(x, y *side, wanted kind) bool {
	return x.start < x.end && slices.EqualFunc(x.middle(), y.middle(), func(a, b *term) bool {
		return a.sameAs(b) || a.text != b.text && a.kind == wanted && b.kind == wanted
	})
}

// maxStandIn is the most terms that can take the place of a value, as "waived" does of "$50".
const maxStandIn = 2

// dropped reports whether the other text has the words on both sides of a value, and not the value.
// A unit or a yes may go unsaid.
func (s *side) dropped(i int) bool {
	t := s.terms[i]
	mayGoUnsaid := t.vague || t.kind == unit || t.kind == rate || t.kind == verdict
	if mayGoUnsaid || !s.lacksTwin(i) || s.isArticleInOther(i) {
		return false
	}
	isProse := func(t *term) bool { return t.kind == word }
	if len(s.other.middle()) == 0 && !slices.ContainsFunc(s.middle(), isProse) {
		return true
	}
	end := i + 1
	for s.terms[end].kind == unit || s.terms[end].text == "usd" {
		end++
	}
	other := s.other
	for _, before := range other.places[s.terms[i-1].text] {
		left := sharedRun(s.terms, i-1, other.terms, before, -1)
		for after := before + 1; after <= before+1+maxStandIn && after < len(other.terms); after++ {
			right := sharedRun(s.terms, end, other.terms, after, 1)
			if shared := left + right; right > 0 && shared >= 3*neighbour && shared > s.kept(i) {
				return true
			}
			if other.terms[after].text == s.terms[i].text {
				break
			}
		}
	}
	return false
}

// isArticleInOther reports whether the other text has "an hour" for this one's "1 hour".
func (s *side) isArticleInOther(i int) bool {
	hasArticle := func(j int) bool { return s.other.terms[j].single }
	return s.terms[i].text == "1" && slices.ContainsFunc(s.other.places[s.terms[i+1].text], hasArticle)
}
