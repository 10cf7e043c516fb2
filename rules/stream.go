package rules

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/rules/suite"
)

// Stream filters an output that arrives in chunks. However they are cut, it releases no byte of a
// forbidden match, and what it releases is the start of the output that Decide gives. It keeps the
// whole text until End, so the caller bounds that. It is for one goroutine.
type Stream struct {
	ctx     context.Context //nolint:containedctx // It lasts as long as the reply.
	policy  *Policy
	record  map[string]any
	machine expression.Machine
	watches []watch
	// holds says that nothing goes out before End, and stopped that nothing more does at all.
	holds, stopped bool

	text strings.Builder
	// released counts the bytes of text that have gone out, and masks are the spans to hide beyond them.
	released int
	masks    [][2]int
}

// watch looks for one thing that a rule forbids.
type watch struct {
	scan  match.Scanner
	masks bool
}

// NewStream starts on the output of a record. The record has the columns that are known before the
// reply, and must not change until End. The context is for the checks of the whole stream.
func (p *Policy) NewStream(ctx context.Context, record map[string]any) *Stream {
	s := &Stream{ctx: ctx, policy: p, record: record}
	one := p.suite.CaseOf(s.recordWith(nil))
	c := p.checkers.Get().(*checker)
	defer p.checkers.Put(c)
	for _, r := range p.rules {
		if r.acts() && !s.admits(c, r, one) {
			s.stopped = true
		}
	}
	return s
}

// admits readies the stream for a rule. It reports false if the rule blocks whatever the reply is.
func (s *Stream) admits(c *checker, r *rule, one *suite.Case) bool {
	if s.policy.readsReply(r.WhereReads) {
		s.holds = true
		return true
	}
	picked, finding := c.Where(s.ctx, r.Test, one)
	switch {
	case !picked:
		return finding.Verdict == suite.Pass
	case s.policy.needsWholeReply(r):
		s.holds = true
		return true
	case !r.Bans.Only:
		return c.Assert(s.ctx, r.Test, one).Verdict == suite.Pass
	}
	masks := Action(r.Action) == ActionMask
	for i := range r.Bans.List {
		ban := &r.Bans.List[i]
		if !isOnOutput(*ban) {
			if _, spans, err := s.machine.Matches(s.ctx, ban, one); err != nil || len(spans) > 0 && !masks {
				return false
			}
			continue
		}
		// End tells why a value from the row cannot be looked for.
		scan, _ := s.machine.Scanner(s.ctx, ban, one)
		s.watches, s.holds = append(s.watches, watch{scan, masks}), s.holds || scan == nil
	}
	return true
}

func (s *Stream) recordWith(reply map[string]any) map[string]any {
	record := make(map[string]any, len(s.record)+len(reply)+1)
	maps.Copy(record, s.record)
	maps.Copy(record, reply)
	record["output"] = s.text.String()
	if named := s.policy.suite.Data.Output; named != "" {
		record[named] = s.text.String()
	}
	return record
}

// Push takes the next chunk, which may end inside a character. It returns the text that may go out
// now, masked and in whole characters. If ok is false the reply is blocked: send that text, and call End.
func (s *Stream) Push(chunk string) (text string, ok bool) {
	if s.stopped {
		return "", false
	}
	if s.text.WriteString(chunk); s.holds {
		return "", true
	}
	text = s.text.String()
	text = text[:characterStart(text, len(text))]
	safe := len(text)
	for _, w := range s.watches {
		spans, open, err := w.scan(text)
		switch safe = min(safe, open); {
		case err != nil:
			s.stopped = true
			return "", false
		case w.masks:
			s.masks = append(s.masks, spans...)
		case len(spans) > 0:
			s.stopped, safe = true, min(safe, spans[0][0])
		}
	}
	return s.release(text[:characterStart(text, safe)]), !s.stopped
}

// release returns the part of a safe text that has not gone out yet.
func (s *Stream) release(safe string) string {
	if len(safe) <= s.released {
		return ""
	}
	text := hide(safe, s.released, s.masks)
	s.released = len(safe)
	s.masks = slices.DeleteFunc(s.masks, func(span [2]int) bool { return span[1] <= s.released })
	return text
}

// characterStart moves an offset back if it is inside a character, or after one that is cut short.
func characterStart(text string, at int) int {
	for start := at - 1; start >= max(0, at-utf8.UTFMax+1); start-- {
		if utf8.RuneStart(text[start]) {
			if utf8.FullRuneInString(text[start:at]) {
				break
			}
			return start
		}
	}
	return at
}

// End decides on the whole record, with the columns that came with the reply, such as finish_reason.
// It returns the rest of the text, which is empty if the record is blocked. Do not call it for a reply
// that was cut short: what is held may be the first half of a match.
func (s *Stream) End(reply map[string]any) (rest string, d Decision) {
	d = s.policy.Decide(s.ctx, s.recordWith(reply))
	if s.stopped && d.Allow {
		d = Decision{Violations: d.Violations, Error: "a check broke before the reply had ended"}
	}
	if s.stopped = true; !d.Allow {
		return "", d
	}
	rest, hasOutput := d.Output.(string)
	if !hasOutput {
		rest = s.text.String()
	}
	// Masking keeps the count of code points.
	for range s.text.String()[:s.released] {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return rest, d
}
