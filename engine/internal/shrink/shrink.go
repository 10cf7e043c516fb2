// Package shrink finds, among the sites of a failing case, a set from which none can be removed
// without the case passing.
package shrink

import (
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/report"
)

// Search is delta debugging turned inside out, so that the caller can put the candidates of many
// searches into one batch: it proposes with Next, and learns with Tell.
type Search struct {
	kept []int
	// parts is how many pieces kept is cut into. Pieces are tried alone first, then left out.
	parts    int
	leaveOut bool
	// tried counts the pieces that this pass has left out to no avail.
	tried   int
	passing map[string]bool
	offered [][]int
	budget  int
	done    bool
	minimal bool
}

// leaveOutAtOnce bounds the calls that are wasted when the first of several candidates already fails.
const leaveOutAtOnce = 8

// New starts from all the sites of a failing case, and will offer at most budget candidates.
func New(sites []int, budget int) *Search {
	return &Search{kept: sites, parts: 2, passing: map[string]bool{}, budget: budget}
}

// Result returns the smallest failing set found, and whether it is known to be minimal.
func (s *Search) Result() (sites []int, minimal bool) { return s.kept, s.minimal }

// Next returns sets of sites to try, or none when the search is over. No edit at all is the
// original input, which is never offered.
func (s *Search) Next() [][]int {
	s.offered = nil
	for !s.done && len(s.offered) == 0 {
		switch {
		case len(s.kept) <= 1:
			s.done, s.minimal = true, true
		case !s.leaveOut:
			for i := range s.parts {
				from, to := s.piece(i)
				s.offer(s.kept[from:to])
			}
			s.leaveOut = true
		case s.tried < s.parts:
			for ; s.tried < s.parts && len(s.offered) < leaveOutAtOnce; s.tried++ {
				from, to := s.piece(s.tried)
				s.offer(slices.Concat(s.kept[:from], s.kept[to:]))
			}
		case s.parts < len(s.kept):
			s.restart(2 * s.parts)
		default:
			s.done, s.minimal = true, true
		}
	}
	if s.budget -= len(s.offered); s.budget < 0 {
		s.done, s.offered = true, nil
	}
	return s.offered
}

// Tell takes, for each set that Next returned, whether the case still fails with it. It returns the
// index of the set that the search goes on from, or -1.
func (s *Search) Tell(fails []bool) int {
	for i, set := range s.offered {
		s.passing[fmt.Sprint(set)] = !fails[i]
	}
	chosen := slices.Index(fails, true)
	switch {
	case chosen < 0:
	case s.tried == 0:
		s.kept = s.offered[chosen]
		s.restart(2)
	default:
		s.kept = s.offered[chosen]
		s.restart(s.parts - 1)
	}
	return chosen
}

func (s *Search) piece(i int) (from, to int) {
	return i * len(s.kept) / s.parts, (i + 1) * len(s.kept) / s.parts
}

func (s *Search) offer(set []int) {
	if !s.passing[fmt.Sprint(set)] {
		s.offered = append(s.offered, set)
	}
}

func (s *Search) restart(parts int) {
	s.parts, s.leaveOut, s.tried = min(max(parts, 2), len(s.kept)), false, 0
}

// Minimal returns the smallest failing case in the form that the first one carries it.
func Minimal(c *report.Case) *report.Minimal {
	minimal := &report.Minimal{
		Input: c.Input, Lists: c.Lists, Output: c.Output, ToolCalls: c.ToolCalls, Edits: c.Edits,
		Message: c.Message, Span: c.Span, Matches: c.Matches, Scores: c.Scores, Entities: c.Entities, Speech: c.Speech,
	}
	if c.Options != nil {
		minimal.Expected = c.Expected
	}
	return minimal
}
