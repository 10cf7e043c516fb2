package search

import (
	"cmp"
	"math"
	"slices"
)

// What is assumed before the first try. Effects are in units of the way to a failure.
const (
	// priorMean and priorSpread describe the effects of all sites together.
	priorMean   = 0.3
	priorSpread = 1.0
	// ownShare is the part of a candidate's variance that it does not share with the others of its site.
	ownShare = 0.3
	// misfitShare is the part of a set's variance that is put down to effects that do not add up.
	misfitShare = 0.03
	// priorTries is how many tries the assumed spread counts for.
	priorTries = 3.0
	// optimism is how many standard deviations above its mean a set is taken to be while it is put together.
	optimism = 1.0
	// urgency is how quickly any failure at all comes to matter more than a small one.
	urgency = 0.1
)

const (
	// A word longer than this is not taken to matter more.
	longWord = 8
	// A belief holds at most about so many numbers, and then starts again from its most telling tries.
	maxNumbers          = 1 << 18
	leastKept, mostKept = 32, 256
)

// belief is a normal distribution over the effect of each candidate. Its covariance is the prior's, less
// the square of each of gains.
type belief struct {
	candidates []Candidate
	members    [][]int
	spread     []float64
	variance   []float64
	gains      [][]float64
	seen       []observation

	reading
	// means and surprise are those of the curve that explains the tries best.
	means    []float64
	surprise float64
}

type observation struct {
	set []int
	Outcome
	// deviation is how far the set's effect could have been expected to lie from its mean.
	deviation float64
}

func newBelief(candidates []Candidate) *belief {
	b := &belief{candidates: candidates}
	total := 0.0
	for i, c := range candidates {
		for len(b.members) <= c.Site {
			b.members = append(b.members, nil)
		}
		size := float64(min(c.size(), longWord))
		if b.members[c.Site] = append(b.members[c.Site], i); len(b.members[c.Site]) == 1 {
			total += size * size
		}
		b.spread = append(b.spread, size)
	}
	for i := range b.spread {
		b.spread[i] *= priorSpread / math.Sqrt(total)
	}
	b.forget()
	b.fit()
	return b
}

func (b *belief) forget() {
	b.gains, b.seen, b.variance = nil, nil, nil
	for _, spread := range b.spread {
		b.variance = append(b.variance, spread*spread)
	}
}

func (b *belief) observe(set []int, outcome Outcome) {
	if kept := min(max(maxNumbers/len(b.candidates), leastKept), mostKept); len(b.seen) >= kept {
		// The latest tries keep it from going round in circles, and the closest keep what it has found.
		earlier, latest := b.seen[:kept-kept/4], b.seen[kept-kept/4:]
		slices.SortStableFunc(earlier, func(x, y observation) int { return cmp.Compare(b.share(y.Outcome), b.share(x.Outcome)) })
		b.forget()
		for _, o := range slices.Concat(earlier[:kept/4], latest) {
			b.narrow(o.set, o.Outcome)
		}
	}
	b.narrow(set, outcome)
	b.fit()
}

// narrow takes from the covariance what a try has made known, which does not depend on its outcome.
func (b *belief) narrow(set []int, outcome Outcome) {
	sum := b.sumOf(set)
	deviation, gain := math.Sqrt(sum.variance+sum.misfit), sum.covariance
	for i := range gain {
		gain[i] /= deviation
		b.variance[i] -= gain[i] * gain[i]
	}
	b.gains, b.seen = append(b.gains, gain), append(b.seen, observation{set, outcome, deviation})
}

// fit works the means out anew, since a try can change how the earlier ones read.
func (b *belief) fit() {
	b.reading = readingOf(b.seen)
	best := math.Inf(-1)
	for i, curve := range []curve{even, saturated} {
		means := make([]float64, len(b.spread))
		for i, spread := range b.spread {
			means[i] = priorMean * spread
		}
		surprise, stretch := priorTries, 0.0
		for t, o := range b.seen {
			effect, slope := curve(b.share(o.Outcome))
			miss := (effect - total(means, o.set)) / o.deviation
			for i, gain := range b.gains[t] {
				means[i] += miss * gain
			}
			surprise, stretch = surprise+miss*miss, stretch+math.Log(slope)
		}
		likelihood := stretch - (priorTries+float64(len(b.seen)))/2*math.Log(surprise)
		if i == 0 || b.followsScores && likelihood > best {
			b.means, b.surprise, best = means, surprise, likelihood
		}
	}
}

// scale is what the variances must be multiplied by to fit the misses so far.
func (b *belief) scale() float64 { return b.surprise / (priorTries + float64(len(b.seen))) }

// chance is that of an effect's reaching a failure. Its tails are those of Student's t with two
// degrees of freedom, since a few edits do far more than the rest.
func (b *belief) chance(mean, variance float64) float64 {
	z := (mean - 1) / math.Sqrt(variance*b.scale())
	return 0.5 + z/(2*math.Sqrt(2+z*z))
}

func (b *belief) chanceOf(set []int) float64 {
	sum := b.sumOf(set)
	return b.chance(sum.mean, sum.variance+sum.misfit)
}

// sum is the belief about the effect of a set.
type sum struct {
	belief                 *belief
	mean, variance, misfit float64
	// covariance is that with each candidate.
	covariance []float64
}

func (b *belief) sumOf(set []int) sum {
	s := sum{belief: b, covariance: make([]float64, len(b.candidates))}
	for _, i := range set {
		for _, j := range b.members[b.candidates[i].Site] {
			s.covariance[j] += (1 - ownShare) * b.spread[i] * b.spread[j]
		}
		s.covariance[i] += ownShare * b.spread[i] * b.spread[i]
		s.misfit += misfitShare * b.spread[i] * b.spread[i]
	}
	for _, gain := range b.gains {
		along := total(gain, set)
		for i := range gain {
			s.covariance[i] -= along * gain[i]
		}
	}
	s.mean, s.variance = total(b.means, set), max(total(s.covariance, set), 0)
	return s
}

// with returns the figures of the set with one more candidate.
func (s *sum) with(i int) (mean, variance, misfit float64) {
	b := s.belief
	return s.mean + b.means[i], max(s.variance+2*s.covariance[i]+b.variance[i], 0), s.misfit + misfitShare*b.spread[i]*b.spread[i]
}

func total(values []float64, set []int) (sum float64) {
	for _, i := range set {
		sum += values[i]
	}
	return sum
}
