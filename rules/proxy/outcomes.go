package proxy

import (
	"slices"

	"github.com/jostle/jostle/rules"
)

// outcomes is what an exchange keeps for Observe.
type outcomes struct {
	related rules.Violations
	// holds says that outcomes wait in held for the other choices, with which they share the input.
	holds bool
	held  []Outcome
}

func (x *exchange) relate(violations rules.Violations) {
	if x.Observe != nil {
		x.outcomes.related = append(x.outcomes.related, violations...)
	}
}

func (x *exchange) observe(outcome Outcome) {
	if x.Observe == nil {
		return
	}
	if x.outcomes.held = append(x.outcomes.held, outcome); !x.outcomes.holds {
		x.releaseOutcomes()
	}
}

func (x *exchange) releaseOutcomes() {
	held := x.outcomes.held
	x.outcomes.holds, x.outcomes.held = false, nil
	for _, outcome := range held {
		outcome.API, outcome.Related = x.api.name, slices.Clip(x.outcomes.related)
		x.Observe(outcome)
	}
}
