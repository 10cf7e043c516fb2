package rules

import (
	"context"
	"slices"
	"sync"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/sidetext"
	"github.com/jostle/jostle/rules/suite"
)

var lent sync.Once

// lendSideRules is not an init, which would link streams into every program that only checks records.
func lendSideRules() {
	sidetext.Of = func(policy any) any {
		side := policy.(*Policy)
		early := side.keeping(func(r *rule) bool { return !side.waitsForReply(r) })
		return sidetext.Rules[*Policy, Decision]{Early: early, Waits: len(early.rules) < len(side.rules), Beside: side.beside}
	}
}

func (p *Policy) picksByReply(r *rule) bool { return p.readsReply(r.WhereReads) }

func (p *Policy) waitsForReply(r *rule) bool {
	return p.picksByReply(r) || slices.ContainsFunc(r.Bans.List, func(ban expression.Ban) bool { return p.readsReply(ban.Reads) })
}

func (p *Policy) beside(ctx context.Context, replies []map[string]any) func(map[string]any) Decision {
	others := p.keeping(func(r *rule) bool { return !p.picksByReply(r) })
	picked := p.keeping(func(r *rule) bool { return p.picksByReply(r) && (len(replies) == 0 || p.picksAny(ctx, r, replies)) })
	return func(record map[string]any) Decision {
		c := p.checkers.Get().(*checker)
		defer p.checkers.Put(c)
		one := p.suite.CaseOf(record)
		violations := others.violations(ctx, c, one)
		for _, r := range picked.rules {
			if c.isClean(ctx, r, one) {
				continue
			}
			if finding := c.Assert(ctx, r.Test, one); finding.Verdict != suite.Pass {
				violations = append(violations, c.violation(ctx, r, one, finding, true))
			}
		}
		return act(violations, one)
	}
}

// picksAny leaves a where that cannot tell to the reply's own decision.
func (p *Policy) picksAny(ctx context.Context, r *rule, replies []map[string]any) bool {
	c := p.checkers.Get().(*checker)
	defer p.checkers.Put(c)
	return slices.ContainsFunc(replies, func(reply map[string]any) bool {
		picked, _ := c.Where(ctx, r.Test, p.suite.CaseOf(reply))
		return picked
	})
}
