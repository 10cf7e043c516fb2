package search

import (
	"cmp"
	"math"
	"slices"
)

const (
	// On the first visit to a site, its edit is kept if it makes keptShare of the way that is left, and
	// its other candidates are tried at once if it moves the model by tellingEffect either way.
	keptShare     = 0.03
	tellingEffect = 0.15
	// climbPercent of the budget may go by without a failure. A long text needs the rest for many edits at once.
	climbPercent = 75
	// slackShare is how much of a failure's excess is given up in one step of pruning.
	slackShare = 0.7
	// plainLoss is how far short of failing a set must be forecast to fall for that not to be tried.
	plainLoss = 0.15
	// evenMiss is the most, as a share of what was taken out, that a forecast may miss by if effects add up.
	evenMiss = 0.002
)

// climb is the quick way to a failure where there are scores. It ranks no sites beforehand: each try adds an
// edit to those that have helped, the longest words first, and so both measures it and may be the failure.
// Then it takes out the edits that did least.
type climb struct {
	*Search
	// unvisited are the sites still to be tried. untried has each site's candidates that are, and sway the most that one did.
	unvisited []int
	untried   [][]int
	sway      []float64
	// site is that of the try at hand, and dwells says that the next is to be of it too.
	site          int
	first, dwells bool
	outOfTries    bool

	kept     []int
	progress float64
	gains    map[int]gain
	// doubtful are the kept edits that may not be needed, the weakest first. The try at hand lacks so many of them.
	doubtful []int
	lacking  int
	cautious bool
	// forecasts counts the tries of pruning, and hits those that came out as the sum of the gains.
	forecasts, hits int
}

// gain is what a site's edit added, as progress and on the curve of a saturated model.
type gain struct{ plain, effect float64 }

func effectOf(progress float64) float64 {
	effect, _ := saturated(progress)
	return effect
}

func newClimb(s *Search) *climb {
	members := s.belief.members
	c := &climb{Search: s, untried: slices.Clone(members), sway: make([]float64, len(members)), gains: map[int]gain{}}
	for site := range members {
		c.unvisited = append(c.unvisited, site)
	}
	size := func(site int) int { return s.Candidates[members[site][0]].size() }
	slices.SortStableFunc(c.unvisited, func(a, b int) int { return size(b) - size(a) })
	return c
}

// addsUp reports whether the model has behaved as a sum of its edits' effects.
func (c *climb) addsUp() bool { return c.forecasts > 0 && c.hits == c.forecasts }

// next returns nil once the climb has no more to try.
func (c *climb) next() []int {
	for c.best == nil {
		if !c.chooseSite() {
			return nil
		}
		if c.outOfTries = c.Calls() >= c.Budget*climbPercent/100; c.outOfTries {
			return nil
		}
		added := c.untried[c.site][0]
		c.untried[c.site] = c.untried[c.site][1:]
		set := append(slices.DeleteFunc(slices.Clone(c.kept), func(i int) bool { return c.Clash(i, added) }), added)
		if len(set) > c.MaxEdits {
			return nil
		}
		if c.isNew(set) {
			return set
		}
	}
	for len(c.kept) > 1 && len(c.doubtful) > 0 && !c.restIsNeeded() {
		c.lacking = c.spare()
		set := slices.DeleteFunc(slices.Clone(c.kept), func(i int) bool { return slices.Contains(c.doubtful[:c.lacking], i) })
		if c.isNew(set) {
			return set
		}
		c.foundNeeded()
	}
	return nil
}

func (c *climb) chooseSite() bool {
	if c.first = false; c.dwells && len(c.untried[c.site]) > 0 {
		return true
	}
	if c.dwells = false; len(c.unvisited) > 0 {
		c.site, c.unvisited, c.first = c.unvisited[0], c.unvisited[1:], true
		return true
	}
	most := -1.0
	for site, untried := range c.untried {
		if promise := c.sway[site] / float64(len(c.belief.members[site])-len(untried)); len(untried) > 0 && promise > most {
			c.site, most = site, promise
		}
	}
	return most >= 0
}

// restIsNeeded trusts the gains only after one forecast has been tried, which shows whether they add up.
func (c *climb) restIsNeeded() bool {
	return c.forecasts > 0 && effectOf(c.progress)-c.gainOf(c.doubtful[0]).effect < 1-plainLoss
}

// spare returns how many of the doubtful edits the failure can probably do without, and at least one.
func (c *climb) spare() int {
	slack := slackShare * (effectOf(c.progress) - 1)
	for count, i := range c.doubtful {
		if slack -= c.gainOf(i).effect; slack <= 0 || c.cautious || count == len(c.kept)-1 {
			return max(count, 1)
		}
	}
	return len(c.doubtful)
}

func (c *climb) gainOf(candidate int) gain { return c.gains[c.Candidates[candidate].Site] }

// foundNeeded follows a try that passed for what it lacked.
func (c *climb) foundNeeded() {
	if c.cautious = c.lacking > 1; !c.cautious {
		c.doubtful = c.doubtful[1:]
	}
}

// tell takes the outcome of the set that next returned.
func (c *climb) tell(set []int, outcome Outcome) {
	if c.lacking > 0 {
		c.tellPruned(set, outcome)
		return
	}
	if outcome.Broke {
		return
	}
	effect, least := effectOf(outcome.Progress)-effectOf(c.progress), 0.0
	if c.sway[c.site] = max(c.sway[c.site], math.Abs(effect)); c.first {
		c.dwells = math.Abs(effect) > tellingEffect
	}
	if grows := len(set) > len(c.kept); grows && (c.first || c.dwells) {
		least = keptShare * max(1-effectOf(c.progress), 0)
	}
	if effect > least || outcome.Fails {
		before := c.gains[c.site]
		c.gains[c.site] = gain{before.plain + outcome.Progress - c.progress, before.effect + effect}
		c.kept, c.progress = set, outcome.Progress
	}
	if outcome.Fails {
		c.doubtful = slices.SortedStableFunc(slices.Values(set), func(a, b int) int { return cmp.Compare(c.gainOf(a).effect, c.gainOf(b).effect) })
	}
}

func (c *climb) tellPruned(set []int, outcome Outcome) {
	lost := 0.0
	for _, i := range c.doubtful[:c.lacking] {
		lost += c.gainOf(i).plain
	}
	if c.forecasts++; math.Abs(c.progress-lost-outcome.Progress) <= evenMiss*lost {
		c.hits++
	}
	if !outcome.Fails {
		c.foundNeeded()
		return
	}
	c.kept, c.progress, c.doubtful, c.cautious = set, outcome.Progress, c.doubtful[c.lacking:], false
}
