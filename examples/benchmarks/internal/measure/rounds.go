package measure

import "slices"

// Rounds holds a figure for each round.
type Rounds []float64

// TakeTurns runs every contestant in every round, so that a slow spell of the machine falls on all.
// A contestant returns the seconds that it took.
func TakeTurns(rounds int, contestants ...func() float64) []Rounds {
	times := make([]Rounds, len(contestants))
	for range rounds {
		for i, run := range contestants {
			times[i] = append(times[i], run())
		}
	}
	return times
}

// Median returns the middle figure, or the mean of the middle two.
func (r Rounds) Median() float64 {
	sorted := slices.Sorted(slices.Values(r))
	return (sorted[(len(r)-1)/2] + sorted[len(r)/2]) / 2
}

// Over divides each figure by that of the same round in base.
func (r Rounds) Over(base Rounds) Rounds {
	ratios := make(Rounds, len(r))
	for i := range r {
		ratios[i] = r[i] / base[i]
	}
	return ratios
}
