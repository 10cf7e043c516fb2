package search

import "math"

// What is assumed of any model before the first try. Effects are in units of the way to a failure.
const (
	// priorSpread is the deviation of the effect of a text's only word, if it is a long one.
	priorSpread = 0.7
	// The deviation grows with this power of a site's size, up to longWord, and falls with it of the number of sites.
	sizePower, longWord = 0.25, 8
	// priorMean is the effect that is expected, in deviations.
	priorMean = 0.35
)

// kind is a way in which a model may answer to edits.
type kind struct {
	// ownShare is the part of a candidate's variance that it does not share with the others of its site.
	ownShare float64
	// contextShare is the part of a set's variance that comes of its edits' acting together, which only sets much like it share.
	contextShare float64
	// noiseShare is what no other try can tell of a set, as a part of its variance.
	noiseShare float64
	// overlap is the power of a set's size by which its effect falls short of the sum.
	overlap float64
}

var (
	// A contextual model reads each word in the light of the others, and parts of words too.
	contextual = kind{ownShare: 0.3, contextShare: 0.15, noiseShare: 0.005, overlap: 0.2}
	// An additive model sums the weights of the words that it knows, so one way to spoil a word is as good as another.
	additive = kind{ownShare: 0.005, noiseShare: 0.0005}
)

// prior is what the sites and their sizes alone say of the candidates.
type prior struct {
	kind
	candidates []Candidate
	// members has the candidates of each site, and alone the effect of each candidate.
	members [][]int
	alone   []moments
}

func newPrior(of kind, candidates []Candidate) *prior {
	p := &prior{kind: of, candidates: candidates}
	for i, c := range candidates {
		for len(p.members) <= c.Site {
			p.members = append(p.members, nil)
		}
		p.members[c.Site] = append(p.members[c.Site], i)
	}
	for _, c := range candidates {
		size := min(candidates[p.members[c.Site][0]].size(), longWord)
		spread := priorSpread * math.Pow(float64(size)/float64(longWord*len(p.members)), sizePower)
		p.alone = append(p.alone, moments{priorMean * spread, spread * spread})
	}
	return p
}

// sharedWith returns the covariance of each candidate with a set, if effects add up.
func (p *prior) sharedWith(set []int) []float64 {
	shared := make([]float64, len(p.candidates))
	for _, i := range set {
		for _, other := range p.members[p.candidates[i].Site] {
			shared[other] = (1 - p.ownShare) * p.alone[i].variance
		}
		shared[i] = p.alone[i].variance
	}
	return shared
}

// covariance is that of two sets, given what it would be if effects added up.
func (k *kind) covariance(shared float64, x, y moments) float64 {
	likeness := shared * shared / (x.variance * y.variance)
	return shared * (1 - k.contextShare + k.contextShare*likeness)
}

// needed is what the effects of so many edits must sum to for a failure.
func (k *kind) needed(edits int) float64 { return math.Pow(float64(edits), k.overlap) }

// moments describe the sum of some edits' effects.
type moments struct{ mean, variance float64 }

func (m moments) plus(other moments, sign float64) moments {
	return moments{m.mean + sign*other.mean, m.variance + sign*other.variance}
}

// chance is that of reaching a goal. Its tails are those of Student's t with two degrees of freedom,
// since a few edits do far more than the rest.
func (m moments) chance(goal float64) float64 {
	z := (m.mean - goal) / math.Sqrt(m.variance)
	return 0.5 + z/(2*math.Sqrt(2+z*z))
}

// hope is a deviation above the mean, which favours what has not been tried.
func (m moments) hope() float64 { return m.mean + math.Sqrt(m.variance) }
