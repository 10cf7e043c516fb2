package contrast

import (
	"cmp"
	"slices"
	"strings"
)

// readUnit reads what a number counts.
func (r *reader) readUnit(currency string) {
	distance := 0
	if link := r.peek(0).text; link == "-" || link == "°" || link == "degrees" || link == "business" || link == "working" {
		distance++
	}
	written := r.peek(distance).text
	name, length := units()[written], 1
	if written == "per" && r.peek(distance+1).text == "cent" {
		name, length = "percent", 2
	}
	if name == "" {
		return
	}
	if link := r.peek(0); distance > 0 && link.shape == letters {
		r.spell(link.text)
	}
	r.at += distance + length
	if name != currency {
		r.add(term{text: name, kind: unit})
	} else if written == "usd" {
		// The sign is that of other dollars too.
		r.addUnspelled(term{text: written, symbol: true})
	}
	if slices.Contains(speeds, written) {
		r.addRate("hour", false)
	}
}

// readLoneUnit reads a unit with no number of its own, as in "a week", "per month", "/kg" and "daily".
func (r *reader) readLoneUnit() bool {
	link, written := r.peek(0).text, r.peek(1).text
	if period := periods()[link]; period != "" && period != link {
		r.addRate(period, !r.followsAmount())
		r.at++
		return true
	}
	name := units()[written]
	if link == "/" && written == "s" {
		name = "second"
	}
	// "An F" is a grade, and "a second opinion" no time.
	isOne := isArticle(link) && len(written) > 2 && (written != "second" || r.peek(2).shape == mark)
	switch {
	case name == "":
		return false
	case link == "per", link == "each", link == "every", (isOne || link == "/") && r.followsAmount():
		r.addRate(name, !r.followsAmount())
	case isOne:
		r.spell("1")
		r.add(term{text: name, kind: unit, vague: true, single: true})
	default:
		return false
	}
	r.at += 2
	return true
}

func (r *reader) addRate(name string, vague bool) {
	r.spell("per")
	r.add(term{text: name, kind: rate, vague: vague})
}

func isArticle(text string) bool { return text == "a" || text == "an" }

func (t *term) inAmount() bool { return t.kind == number || t.kind == unit || t.kind == rate }

// followsAmount is true after "$5" and "5 tablets", and false after "5 in".
func (r *reader) followsAmount() bool {
	last := len(r.terms) - 1
	if t := r.terms[last]; t.kind != word || slices.Contains(prepositions, t.text) {
		return t.inAmount()
	}
	return r.terms[last-1].inAmount()
}

// maxSymbol is the most letters of a symbol.
const maxSymbol = 4

// atSymbol reports whether a word beside a number is written as no ordinary word is: joined to the
// number, with capitals or without a vowel.
func (r *reader) atSymbol() bool {
	p, next := r.peek(0), r.peek(1)
	isInitial := next.text == "." && r.peek(2).joined && r.peek(2).shape == letters
	if len(p.text) > maxSymbol || !startsInASCII(p.text) || isInitial {
		return false
	}
	if next.text == "-" && next.joined && p.allCapitals {
		next = r.peek(2)
	}
	if next.shape == digits && next.joined || p.joined && r.peek(-1).shape == digits {
		return true
	}
	besideNumber := r.terms[len(r.terms)-1].inAmount() || next.shape == digits && len(p.text) > 1
	hasOddCapitals := (p.allCapitals || p.lateCapital) && !r.shouts
	return besideNumber && (hasOddCapitals || !strings.ContainsAny(p.text, "aeiouy"))
}

func startsInASCII(text string) bool { return text != "" && text[0] >= 'a' && text[0] <= 'z' }

// differentSymbols finds the same number in the same place with another unit or other letters, where
// the list of units does not have both.
func differentSymbols(x, y *side) string {
	for i := range x.unsettled() {
		if t := x.terms[i]; !t.symbol && (t.kind != unit || t.text == "am" || t.text == "pm") {
			continue
		}
		if x.terms[i-1].inAmount() && x.replacedBeside(i, -1) {
			return "a unit"
		}
		if x.terms[i+1].kind == number && x.replacedBeside(i, 1) {
			return "a number"
		}
	}
	return ""
}

// replacedBeside reports whether the other text has a rival of a term beside the amount that is a step from it.
func (s *side) replacedBeside(i, step int) bool {
	other := s.other
	for _, amount := range other.places[s.terms[i+step].text] {
		j := amount - step
		if !areRivals(s.terms[i], other.terms[j]) {
			continue
		}
		end, otherEnd := s.endOfUnits(i), other.endOfUnits(j)
		if s.terms[i:end].has(other.terms[j].text) || other.terms[j:otherEnd].has(s.terms[i].text) {
			continue
		}
		left, right := sharedRun(s.terms, i-1, other.terms, j-1, -1), sharedRun(s.terms, end, other.terms, otherEnd, 1)
		bothSymbols := s.terms[i].symbol && other.terms[j].symbol
		inPlace := left > 0 && right > 0 || bothSymbols && s.lacksTwin(i) && other.lacksTwin(j)
		if inPlace && left+right > max(s.kept(i), other.kept(j)) {
			return true
		}
	}
	return false
}

// endOfUnits returns the place after a term and the units that follow it.
//
//go:noinline
func (s *side) endOfUnits(i int) int {
	end := i + 1
	for end < i+reach && (s.terms[end].kind == unit || s.terms[end].kind == rate || s.terms[end].symbol) {
		end++
	}
	return end
}

// areRivals reports whether a term is not just another way to write a unit or a symbol.
func areRivals(known, other *term) bool {
	switch {
	case other.kind != word, !startsInASCII(other.text), other.text == "degrees":
		return false
	case !other.symbol:
		// A word with the same first letter may be its name, in any language.
		return other.text[0] != known.text[0] && (known.kind == unit || len(other.text) <= maxSymbol && units()[other.text] != "")
	case known.kind == unit:
		return !abbreviates(other.text, known.text) && !strings.HasPrefix(other.text, known.text)
	case isZoneOf(known.text, other.text), isZoneOf(other.text, known.text):
		return false
	}
	return cmp.Or(units()[known.text], known.text) != cmp.Or(units()[other.text], other.text)
}

// abbreviates reports whether a word has the first letter of a name, and others of it in their order.
func abbreviates(short, name string) bool {
	rest := short
	for i := range len(name) {
		rest = strings.TrimPrefix(rest, name[i:i+1])
	}
	return rest == "" && short[0] == name[0]
}

// isZoneOf is true of "ET" and "EST".
func isZoneOf(zone, seasonal string) bool {
	return zone[1:] == "t" && len(seasonal) == len("est") && abbreviates(zone, seasonal)
}
