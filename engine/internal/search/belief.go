package search

import (
	"cmp"
	"math"
	"slices"
)

const (
	// priorTries is how many tries the prior's variances count for.
	priorTries = 3.0
	// evenDoubt is the log-odds, before the first try, against scores that move evenly.
	evenDoubt = 2.0
	// A belief holds at most about so many numbers, and then starts again from its most telling tries.
	maxNumbers          = 1 << 18
	leastKept, mostKept = 32, 128
)

// belief is a Gaussian process over sets of candidates: the prior, corrected by each try.
type belief struct {
	*prior
	seen []observation
	// variance is what is still unknown of each candidate's effect alone.
	variance []float64

	reading
	fitted
	// loads is room for the work of forecast.
	loads []float64
}

// observation is a try, with its row of the Cholesky factor of the covariance of all tries.
type observation struct {
	Outcome
	set   []int
	prior moments
	// shared is the covariance that each candidate has with the try, if effects add up.
	shared []float64
	// loads are the try's on each earlier one, and deviation is what those leave unknown.
	loads     []float64
	deviation float64
	// gains are the loads on the try of each candidate alone.
	gains []float64
}

// fitted is what follows from the outcomes, as they read on one curve.
type fitted struct {
	// misses says by how many deviations each try differed from its forecast.
	misses []float64
	// scale is what the variances must be multiplied by to fit them.
	scale, likelihood float64
	// means has the expected effect of each candidate alone.
	means []float64
}

func newBelief(of kind, candidates []Candidate) *belief {
	b := &belief{prior: newPrior(of, candidates)}
	b.forget()
	b.fit()
	return b
}

func (b *belief) forget() {
	b.seen, b.variance = nil, nil
	for _, alone := range b.alone {
		b.variance = append(b.variance, alone.variance)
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

// narrow takes from the variances what a try has made known, which does not depend on its outcome.
func (b *belief) narrow(set []int, outcome Outcome) {
	sum := b.sumOf(set)
	o := observation{Outcome: outcome, set: set, prior: sum.moments, shared: b.sharedWith(set)}
	o.loads = slices.Clone(sum.shared)
	o.deviation = math.Sqrt(b.explain(o.prior, o.loads))
	for i, alone := range b.alone {
		gain := b.covariance(o.shared[i], alone, o.prior)
		for t, load := range o.loads {
			gain -= load * b.seen[t].gains[i]
		}
		gain /= o.deviation
		o.gains, b.variance[i] = append(o.gains, gain), max(b.variance[i]-gain*gain, 0)
	}
	b.seen = append(b.seen, o)
}

// explain turns what a set shares with each try into its loads on them, and returns the variance that they leave.
func (b *belief) explain(set moments, shared []float64) float64 {
	for t := range b.seen {
		o := &b.seen[t]
		shared[t] = (b.covariance(shared[t], set, o.prior) - dot(o.loads, shared)) / o.deviation
	}
	return max(set.variance-dot(shared, shared), 0) + b.noiseShare*set.variance
}

// fit reads the outcomes anew, since a try can change how the earlier ones read.
func (b *belief) fit() {
	b.reading = readingOf(b.seen)
	b.fitted = b.fitOn(even)
	if bent := b.fitOn(saturated); b.followsScores && bent.likelihood > b.likelihood-evenDoubt {
		b.fitted = bent
	}
	for i, alone := range b.alone {
		mean := alone.mean
		for t, miss := range b.misses {
			mean += miss * b.seen[t].gains[i]
		}
		b.means = append(b.means, mean)
	}
}

func (b *belief) fitOn(curve curve) (f fitted) {
	for _, o := range b.seen {
		effect, slope := curve(b.share(o.Outcome))
		needed := b.needed(len(o.set))
		miss := (effect*needed - o.prior.mean - dot(o.loads, f.misses)) / o.deviation
		f.misses, f.likelihood = append(f.misses, miss), f.likelihood+math.Log(slope*needed/o.deviation)
	}
	tries := priorTries + float64(len(b.seen))
	f.scale = (priorTries + dot(f.misses, f.misses)) / tries
	f.likelihood -= tries / 2 * math.Log(f.scale)
	return f
}

// sum is a set as the prior sees it, from which its neighbours are quickly forecast.
type sum struct {
	moments
	// shared is the covariance with each try, if effects add up.
	shared []float64
}

func (b *belief) sumOf(set []int) sum {
	s := sum{shared: make([]float64, len(b.seen))}
	for _, i := range set {
		s.moments = s.plus(b.alone[i], 1)
		for t := range b.seen {
			s.shared[t] += b.seen[t].shared[i]
		}
	}
	return s
}

// forecast is for a set with a candidate added, if sign is 1, or taken out, if it is -1.
func (b *belief) forecast(s sum, candidate int, sign float64) moments {
	b.loads = b.loads[:0]
	for t, shared := range s.shared {
		b.loads = append(b.loads, shared+sign*b.seen[t].shared[candidate])
	}
	set := s.plus(b.alone[candidate], sign)
	variance := b.explain(set, b.loads)
	return moments{set.mean + dot(b.loads, b.misses), variance * b.scale}
}

// byHope returns all candidates, first those that may do most alone.
func (b *belief) byHope() []int {
	hopes := make([]float64, len(b.candidates))
	for i := range hopes {
		hopes[i] = moments{b.means[i], b.variance[i] * b.scale}.hope()
	}
	return byFalling(hopes)
}

// dot runs over the length of x.
func dot(x, y []float64) (sum float64) {
	for i, value := range y[:len(x)] {
		sum += x[i] * value
	}
	return sum
}
