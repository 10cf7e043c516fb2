package search

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The scores may be missing, or have nothing to do with the verdicts.
func TestTriesKeepToTheSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := Space{MaxEdits: rapid.IntRange(0, 4).Draw(t, "edits"), Budget: rapid.IntRange(1, 60).Draw(t, "budget"), Scored: rapid.Bool().Draw(t, "scored")}
		for site := range rapid.IntRange(1, 9).Draw(t, "sites") {
			for range rapid.IntRange(1, 3).Draw(t, "candidates") {
				space.Candidates = append(space.Candidates, Candidate{site, rapid.IntRange(0, 12).Draw(t, "size")})
			}
		}
		space.Clash = func(i, j int) bool { return space.Candidates[i].Site == space.Candidates[j].Site || i+j == 7 }
		s, outcomes, smallest := New(space), map[string]Outcome{}, 99
		most := s.MostCalls()
		for set := s.Next(); set != nil; set = s.Next() {
			_, repeated := outcomes[key(set)]
			if repeated || len(set) >= smallest || space.MaxEdits > 0 && len(set) > space.MaxEdits || len(outcomes) == most {
				t.Fatalf("it offers %v as try %d of %d", set, len(outcomes)+1, most)
			}
			for i := range set {
				if slices.ContainsFunc(set[:i], func(other int) bool { return space.Clash(other, set[i]) }) {
					t.Fatalf("%v clash", set)
				}
			}
			roll := rapid.IntRange(0, 9).Draw(t, "verdict")
			outcome := Outcome{Fails: roll == 9, Broke: roll == 8}
			if space.Scored {
				outcome.Progress = rapid.Float64Range(-9, 9).Draw(t, "progress")
			}
			if outcomes[key(set)] = outcome; outcome.Fails {
				smallest = len(set)
			}
			s.Tell(outcome)
		}
		if cutShort := s.Calls() == space.Budget; s.best != nil && !cutShort && !space.Scored {
			for i := range len(s.best) {
				if rest := slices.Delete(slices.Clone(s.best), i, i+1); len(rest) > 0 && s.isNew(rest) {
					t.Fatalf("%v was not tried", rest)
				}
			}
		}
	})
}

func TestALongSearchForgetsAndStillFindsTheOneEdit(t *testing.T) {
	space := Space{MaxEdits: 1, Budget: 1000, Clash: func(i, j int) bool { return i == j }}
	for site := range mostKept + 40 {
		space.Candidates = append(space.Candidates, Candidate{Site: site, Size: 5})
	}
	s, last := New(space), len(space.Candidates)-1
	for set := s.Next(); set != nil; set = s.Next() {
		s.Tell(Outcome{Fails: set[0] == last})
	}
	if !slices.Equal(s.best, []int{last}) || !s.Minimal() || len(s.belief.gains) > mostKept {
		t.Errorf("found %v, and holds %d tries", s.best, len(s.belief.gains))
	}
}
