package search

import "math"

const (
	// overshoot is how far past the goal a failure is taken to be where no score tells.
	overshoot = 1.5
	// farthest bounds a share, so that one wild score does not drown the others.
	farthest = 4
)

// reading says how outcomes are turned into shares of the way to a failure.
type reading struct {
	// followsScores is false where there are none, or where the verdicts do not go by them.
	followsScores bool
	// goal is the progress from which the case is taken to fail.
	goal float64
}

// readingOf expects a case to fail where the answer changes, unless the verdicts show that it does sooner or later.
func readingOf(seen []observation) reading {
	moved, passing, failing := false, 0.0, math.Inf(1)
	for _, o := range seen {
		if moved = moved || o.Progress != 0; o.Fails {
			failing = min(failing, o.Progress)
		} else {
			passing = max(passing, o.Progress)
		}
	}
	switch {
	case !moved || failing < passing || failing <= 0:
		return reading{}
	case passing <= 1 && 1 <= failing:
		return reading{true, 1}
	}
	return reading{true, (passing + min(failing, overshoot*passing+1)) / 2}
}

func (r reading) share(o Outcome) float64 {
	switch {
	case r.followsScores:
		return min(max(o.Progress/r.goal, -farthest), farthest)
	case o.Fails:
		return overshoot
	}
	return 0
}

// curve turns a share into an effect that adds up, and gives its slope there. It keeps 0 and 1.
type curve func(share float64) (effect, slope float64)

func even(share float64) (effect, slope float64) { return share, 1 }

// saturated is for a model whose scores hardly move while it is sure of one answer or of the other.
func saturated(share float64) (effect, slope float64) {
	// The scores level off at headroom before the original's, and as far beyond the goal, over a stretch of bend.
	const headroom, bend = 0.1, 0.06
	near, far := (share+headroom)/bend, (2+headroom-share)/bend
	unit := math.Asinh((2+headroom)/bend) - math.Asinh(headroom/bend)
	return 1 + (math.Asinh(near)-math.Asinh(far))/unit, (1/math.Hypot(1, near) + 1/math.Hypot(1, far)) / (bend * unit)
}
