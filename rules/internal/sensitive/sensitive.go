// Package sensitive finds and masks personal data and secrets, in a whole text or in one that is still
// arriving. Its scanners take linear time.
package sensitive

import "math/bits"

// Set is a set of the kinds of thing to find.
type Set uint

// The kinds, in the order of Names.
const (
	Email Set = 1 << iota
	Phone
	Card
	IBAN
	SSN
	IP
	Key

	// Personal is all but Key.
	Personal = Key - 1
)

// Lookbehind is how many bytes before a match can bear on it.
const Lookbehind = 96

// Names lists the kinds of personal data as a suite names them.
func Names() []string { return []string{"email", "phone", "card", "iban", "ssn", "ip"} }

// String names the first kind in the set.
func (s Set) String() string {
	if s&Personal == 0 {
		return "secret"
	}
	return Names()[bits.TrailingZeros(uint(s))]
}

// Named returns the kind that String gives a name.
func Named(name string) (kind Set, known bool) {
	for kind = Email; kind <= Key; kind <<= 1 {
		if kind.String() == name {
			return kind, true
		}
	}
	return 0, false
}

// Add adds kinds to the set.
func (s *Set) Add(more Set) { *s |= more }

// Find returns the byte spans of all that the set matches, in order of their starts. They may overlap.
func (s Set) Find(text string) [][2]int { return Spans((&Finder{kinds: s}).Find(text)) }

// Spans returns the start and end of each match.
func Spans(matches []Match) (spans [][2]int) {
	for _, m := range matches {
		spans = append(spans, [2]int{m.Start, m.End})
	}
	return spans
}

// Match is the bytes of a text that hold one thing, of one kind.
type Match struct {
	Start, End int
	Kind       Set
}

// Finder finds some kinds, less the values that are allowed. It is safe for concurrent use.
type Finder struct {
	kinds   Set
	allowed allowList
}

// NewFinder returns a finder. An allowed value may have * for any text, or be a range of IP addresses.
func NewFinder(kinds Set, allowed []string) (*Finder, error) {
	list, err := parseAllowList(allowed)
	if err != nil {
		return nil, err
	}
	return &Finder{kinds: kinds, allowed: list}, nil
}

// Find returns the matches of a whole text, in order of their starts. Those of different kinds may overlap.
func (f *Finder) Find(text string) []Match {
	matches, _ := f.Scan(text, 0, true)
	return matches
}

// Scan returns the matches in text[from:open], which no further text can change. What follows open could
// still become, change or stop being a match; nothing does if the text is final.
//
// from is 0, or the open that this finder returned for a shorter start of the same text. Of what comes
// before from, Lookbehind bytes are enough.
func (f *Finder) Scan(text string, from int, final bool) (matches []Match, open int) {
	if !final {
		text = text[:max(from, wholeCharacters(text))]
	}
	s := scanner{text: text, final: final}
	open = s.scan(f.kinds, from)
	for _, m := range s.spans {
		if m.Kind != 0 && m.Start < open && !f.allowed.has(text[m.Start:m.End], m.Kind) {
			matches = append(matches, m)
		}
	}
	return matches, open
}
