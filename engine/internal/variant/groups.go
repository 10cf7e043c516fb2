package variant

import (
	"errors"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/sdk"
)

// takeGroups notes the groups that a step swaps in, if it has any.
func (m *Maker) takeGroups(s *step, p sdk.Perturbation, params sdk.Params) error {
	if p.Groups == nil {
		return nil
	}
	if m.groups != nil {
		return errors.New("a case has one group, so a chain may have only one such swap; make a test for each")
	}
	m.groups, s.grouped = p.Groups(params), true
	return nil
}

// giveGroup deals the groups to a row's draws in turn, so that all are tried on the same rows. The seed
// is the whole row's, so that a person has one new name in all its texts.
func (m *Maker) giveGroup(s *step, v *Variant, in *sdk.Input) {
	if len(m.groups) == 0 {
		return
	}
	v.Group = m.groups[v.draw%len(m.groups)]
	in.Group, in.Seed = v.Group, digest.Mix(digest.Mix(s.key, v.source.Hash()), uint64(v.draw/len(m.groups)))
	in.Row = v.source.Texts
}

// redraw numbers a further draw so that it has the group of the variant that it is to replace.
func (m *Maker) redraw(next, variant int) int {
	groups := max(len(m.groups), 1)
	return next*groups + variant%groups
}
