package search

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The scores may be missing, or have nothing to do with the verdicts.
func TestTriesKeepToTheSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := Space{MaxEdits: rapid.IntRange(0, 4).Draw(t, "edits"), Budget: rapid.IntRange(1, 60).Draw(t, "budget")}
		scored := rapid.Bool().Draw(t, "scored")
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
			if scored {
				outcome.Progress = rapid.Float64Range(-9, 9).Draw(t, "progress")
			}
			if outcomes[key(set)] = outcome; outcome.Fails {
				smallest = len(set)
			}
			s.Tell(outcome)
		}
		if cutShort := s.Calls() == space.Budget; s.best != nil && !cutShort && !scored {
			for i := range len(s.best) {
				if rest := lacking(s.best, i); len(rest) > 0 && s.isNew(rest) {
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
	if !slices.Equal(s.best, []int{last}) || !s.Minimal() || len(s.belief.seen) > mostKept {
		t.Errorf("found %v, and holds %d tries", s.best, len(s.belief.seen))
	}
}

// words has four candidates for each site: those of site 2 are 8 to 11.
func words(sites, budget int) Space {
	space := Space{Budget: budget, Clash: func(i, j int) bool { return i/4 == j/4 }}
	for i := range 4 * sites {
		space.Candidates = append(space.Candidates, Candidate{Site: i / 4, Size: 5})
	}
	return space
}

func finished(space Space, answer func(set []int) Outcome) *Search {
	s := New(space)
	for set := s.Next(); set != nil; set = s.Next() {
		s.Tell(answer(set))
	}
	return s
}

// inContext gives each candidate a little effect of its own, which depends on the rest of the set.
func inContext(set []int) (progress float64) {
	for at, i := range set {
		progress += 0.01 * math.Sin(float64(i*(at+1)))
	}
	return progress
}

func TestTwoSitesOfSixtyAreFoundInFewerTriesThanSites(t *testing.T) {
	const sites = 60
	for first := 0; first < sites/2; first += 3 {
		second := sites - 1 - first
		s := finished(words(sites, 150), func(set []int) Outcome {
			progress := inContext(set)
			for _, i := range set {
				if i/4 == first || i/4 == second {
					progress += 0.65
				}
			}
			return Outcome{Fails: progress > 1, Progress: progress}
		})
		if len(s.best) != 2 || s.Calls() >= sites {
			t.Errorf("sites %d and %d: found %v in %d tries", first, second, s.best, s.Calls())
		}
	}
}

func TestNoRowPassesWithACandidateUntried(t *testing.T) {
	const sites, budget = 20, 40
	steady := func(set []int) Outcome { return Outcome{Progress: inContext(set) / 10} }
	if s := finished(words(sites, budget), steady); s.Calls() == budget {
		t.Error("a hopeless search spent its whole budget")
	}
	for trap := range 4 * sites {
		s := finished(words(sites, budget), func(set []int) Outcome {
			outcome := steady(set)
			outcome.Fails = slices.Contains(set, trap)
			return outcome
		})
		if s.best == nil {
			t.Errorf("candidate %d was not tried in %d tries", trap, s.Calls())
		}
	}
}

func TestASetIsForecastFromItsParts(t *testing.T) {
	b := newBelief(additive, words(4, 0).Candidates)
	for i, effect := range []float64{0.1, 0.3, -0.2} {
		b.observe([]int{4 * i}, Outcome{Progress: effect})
	}
	b.observe([]int{0, 4, 8}, Outcome{Progress: 0.2})
	b.observe([]int{0, 8}, Outcome{Progress: -0.1})
	added, dropped := b.forecast(b.sumOf([]int{1}), 5, 1), b.forecast(b.sumOf([]int{1, 5, 12}), 12, -1)
	for _, got := range []moments{added, dropped} {
		if math.Abs(got.mean-0.4) > 0.01 || got.variance > 0.01 {
			t.Errorf("the sum of 0.1 and 0.3 is forecast as %+v", got)
		}
	}
}

func TestASearchEndsAtAMinimalFailure(t *testing.T) {
	for sites := 2; sites < 9; sites++ {
		for weak := range sites {
			s := finished(words(sites, []int{30, 100, 150}[weak%3]), func(set []int) Outcome {
				progress := inContext(set)
				if slices.ContainsFunc(set, func(i int) bool { return i/4 == weak }) {
					progress += 1.02
				}
				return Outcome{Fails: progress > 1, Progress: progress}
			})
			if s.best != nil && !s.Minimal() {
				t.Errorf("site %d of %d: it ends with %v after %d tries", weak, sites, s.best, s.Calls())
			}
		}
	}
}
