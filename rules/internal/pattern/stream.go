package pattern

import (
	gosyntax "regexp/syntax"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/match"
)

// All returns the byte spans of all matches.
func (p *Pattern) All(text string) ([][2]int, error) { return p.Find(text, -1) }

// NewScanner returns nil for a regex whose reach has no bound: one with a backreference, a
// conditional or a lookbehind of any length.
func (p *Pattern) NewScanner() match.Scanner {
	outline, err := p.outline()
	if err != nil {
		return nil
	}
	s := &scanner{matcher: p.matcher, search: outline.newSearch("")}
	return s.scan
}

// scanner runs a regex's outline from every start at once. Where no thread from a start is left, the
// regex cannot read up to the end of the text from there, so what it matches there is settled.
type scanner struct {
	matcher matcher
	*search
	// waiting are the threads after the last character, the earliest start first. They go on only when
	// the next character comes, since \b and $ depend on it.
	waiting, ready []thread
	// at is how far the outline has read, and accepted is where it last matched, plus one.
	at, accepted int
	// resume is where the regex's next search starts.
	resume int
}

func (s *scanner) scan(text string) (spans [][2]int, open int, err error) {
	for s.text = text; s.at < len(text); {
		s.step()
	}
	open = len(text)
	if len(s.waiting) > 0 {
		open = s.waiting[0].start
	}
	if s.resume < open && s.resume < s.accepted {
		spans, err = s.settle(open)
	}
	s.resume = max(s.resume, open)
	return spans, open, err
}

func (s *scanner) step() {
	s.round++
	context := s.context(s.at)
	s.ready = s.ready[:0]
	for _, t := range s.waiting {
		s.ready = s.add(s.ready, t, context)
	}
	s.ready = s.add(s.ready, thread{uint32(s.program.Start), s.at}, context)
	r, size := utf8.DecodeRuneInString(s.text[s.at:])
	s.waiting = s.waiting[:0]
	for _, t := range s.ready {
		if inst := &s.program.Inst[t.pc]; inst.Op == gosyntax.InstMatch {
			s.accepted = s.at + 1
		} else if s.classes[inst.Rune[0]](r) {
			s.waiting = append(s.waiting, thread{inst.Out, t.start})
		}
	}
	s.at += size
}

// settle runs the regex itself on the text that is new to it, with as much before as it can look back at.
func (s *scanner) settle(open int) ([][2]int, error) {
	base := s.resume
	for range s.lookbehind + 1 {
		_, size := utf8.DecodeLastRuneInString(s.text[:base])
		base -= size
	}
	spans, err := s.matcher.findBetween(s.text[base:], s.resume-base, open-base)
	for i, span := range spans {
		spans[i] = [2]int{base + span[0], base + span[1]}
		s.resume = spans[i][1]
	}
	return spans, err
}
