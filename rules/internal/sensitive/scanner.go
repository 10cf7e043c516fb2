package sensitive

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// scanner tries each kind's detector at each place where a match could start.
//
// A detector reads what follows its start only through at, skip and runeAt, which note a look past the
// end of the text. So no detector needs a second form for streams: if it looked, its answer is not settled.
// It reads at most Lookbehind bytes before its start.
type scanner struct {
	text   string
	final  bool
	ranOut bool
	// spans has the matches, and with no kind what a detector has passed over as a whole.
	spans []Match
	// next is where each kind's last span ended.
	next [7]int
}

// scan returns the offset up to which the spans are settled.
func (s *scanner) scan(kinds Set, from int) (open int) {
	text := s.text
	for start := from; start < len(text); {
		end, seen := start, class(0)
		for end < len(text) && classes[text[end]] != space {
			seen |= classes[text[end]]
			end++
		}
		wanted := kinds
		if end < len(text) || s.final {
			wanted &= kindsIn(seen, end-start)
		}
		for i := start; wanted != 0 && i < end; i++ {
			if !s.try(wanted, i) {
				return s.outsideSpans(i)
			}
		}
		start = end + 1
	}
	return len(text)
}

// kindsIn returns the kinds that can start in a word with such bytes. For most words there are none.
func kindsIn(seen class, length int) (kinds Set) {
	if seen&(digit|atSign) == 0 && length < shortestPassword {
		return 0
	}
	if seen&digit != 0 {
		kinds = Phone | Card | IBAN | SSN | IP
	}
	if seen&atSign != 0 {
		return kinds | Email | Key
	}
	// The dash is for the first word of a PEM block.
	if length >= min(shortestShape, shortestLetterKey) || length >= shortestPassword && seen&(passwordSpice|dash) != 0 {
		kinds |= Key
	}
	return kinds
}

// try runs the detectors at one place, and reports whether their answers are settled.
func (s *scanner) try(kinds Set, start int) bool {
	if !s.startsWord(start) {
		kinds &= Email
	}
	for ; kinds != 0; kinds &= kinds - 1 {
		index := bits.TrailingZeros(uint(kinds))
		if start < s.next[index] {
			continue
		}
		kind := Set(1) << index
		end, found := s.detect(kind, start)
		if s.ranOut && !s.final {
			return false
		}
		s.next[index] = end
		if found {
			s.spans = append(s.spans, Match{start, end, kind})
		} else if end > start && !s.final {
			s.spans = append(s.spans, Match{Start: start, End: end})
		}
	}
	return true
}

// detect returns the end of the match at start. Without a match, an end past start is text to pass over.
func (s *scanner) detect(kind Set, start int) (end int, found bool) {
	switch kind {
	case Email:
		return s.email(start)
	case Key:
		return s.secret(start)
	case IP:
		return s.address(start)
	case IBAN:
		end = s.iban(start)
	case Phone:
		end = s.phone(start)
	case Card:
		end = s.card(start)
	case SSN:
		end = s.ssn(start)
	}
	return end, end > 0 && !s.inUUID(start)
}

// outsideSpans moves an offset back until no span crosses it, so that a scan from there goes as this one did.
func (s *scanner) outsideSpans(offset int) int {
	for _, span := range slices.Backward(s.spans) {
		if span.Start < offset && offset < span.End {
			offset = span.Start
		}
	}
	return offset
}

// at returns a byte of the text, or 0 outside it.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	s.ranOut = s.ranOut || i >= 0
	return 0
}

func (s *scanner) runeAt(i int) (r rune, size int) {
	if r, size = s.escapeAt(i); size > 0 {
		return r, size
	}
	if c := s.at(i); c < utf8.RuneSelf {
		return rune(c), 1
	}
	return utf8.DecodeRuneInString(s.text[i:])
}

// skip returns the end of the run of a class that starts at i, taking at most so many bytes.
func (s *scanner) skip(i int, of class, most int) int {
	for ; most > 0 && of.has(s.at(i)); most-- {
		i++
	}
	return i
}

// reads reports whether the literal stands at i.
func (s *scanner) reads(i int, literal string) bool {
	for k := range len(literal) {
		if s.at(i+k) != literal[k] {
			return false
		}
	}
	return true
}

// before returns the text that a match at start may depend on, with its escapes read.
func (s *scanner) before(start int) string {
	text := s.text[max(0, start-Lookbehind):start]
	if strings.Contains(text, `\`) {
		text, _ = unescaped(text)
	}
	return text
}

// startsWord reports whether no letter or digit comes just before i. An escape ends a word.
func (s *scanner) startsWord(i int) bool {
	if !alnum.has(s.at(i - 1)) {
		return true
	}
	// This runs for most bytes of a word, so it looks for a backslash before it calls.
	mayFollowEscape := s.at(i-2) == '\\' || s.at(i-unicodeEscapeLength) == '\\'
	return mayFollowEscape && s.followsEscape(i)
}

// wholeCharacters returns the length of a text without a last character that is cut short.
func wholeCharacters(text string) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRuneInString(text[i:]) {
			return i
		}
	}
	return len(text)
}
