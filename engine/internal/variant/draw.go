package variant

import (
	"context"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

// batchSize is large enough to hide the cost of a call into a plugin, and small enough that the
// proposals stay in the processor's cache.
const batchSize = 64

// A step of a chain may be given this much text, or this many times the row's own if that is more. Each
// step can multiply what the last one made.
const (
	maxChainBytes  = 256 << 10
	maxChainGrowth = 16
)

// target is one text of a variant, or its recording.
type target struct {
	*Variant
	column  int
	content uint64
}

func (m *Maker) draw(ctx context.Context, variants []*Variant, scratch *Scratch) {
	for batch := range slices.Chunk(variants, batchSize) {
		targets := scratch.targets[:0]
		for _, v := range batch {
			targets = m.begin(v, targets, scratch)
		}
		scratch.targets = targets
		for i := range m.steps {
			if i > 0 {
				targets = dropOvergrown(targets, i)
			}
			if m.steps[i].propose != nil {
				targets = m.rearrange(&m.steps[i], batch, targets)
			} else if len(targets) > 0 {
				m.run(ctx, &m.steps[i], targets, scratch)
			}
		}
		for _, v := range batch {
			v.finish()
		}
	}
}

func (v *Variant) finish() {
	switch {
	case v.Err != nil:
		v.Steps = nil
	case v.swap != nil && v.splits():
		v.undo()
	case v.Lists != nil:
		v.Lists = arrange.Apply(v.source.Lists, v.inputs, v.Texts, v.Steps)
		v.Changed = v.Hash() != v.source.Hash()
	default:
		v.Changed = !slices.Equal(v.Texts, v.source.Texts) || !sameAudio(v.Audio, v.source.Audio)
	}
}

// dropOvergrown breaks the variants whose text is too long for another step, and leaves out all that broke.
func dropOvergrown(targets []target, steps int) []target {
	return slices.DeleteFunc(targets, func(t target) bool {
		if t.Err == nil && t.Audio == nil {
			size, limit := len(t.Texts[t.column]), max(maxChainBytes, maxChainGrowth*len(t.source.Texts[t.column]))
			if size > limit {
				t.Err = fmt.Errorf("step %d of the chain left a text of %d KiB, and the limit between steps is %d KiB; shorten the chain, or lower prob", steps, size>>10, limit>>10)
				t.undo()
			}
		}
		return t.Err != nil
	})
}

func sameAudio(a, b *sdk.Audio) bool {
	return a == b || a.Rate == b.Rate && slices.Equal(a.Samples, b.Samples)
}

// begin sets a variant to its source and appends its targets.
func (m *Maker) begin(v *Variant, targets []target, scratch *Scratch) []target {
	v.Source, v.Twin = *v.source, -1
	v.Changes = scratch.changes.take(len(v.Texts))
	clear(v.Changes)
	if v.Audio != nil {
		return append(targets, target{v, 0, v.Hash()})
	}
	v.Texts = scratch.texts.take(len(v.Texts))
	copy(v.Texts, v.source.Texts)
	for _, column := range m.textsOf(v.source) {
		matches, err := m.test.Protected(v.Texts[column])
		if err != nil {
			v.Err = fmt.Errorf("protect: %w", err)
		}
		if len(matches) > 0 && v.protected == nil {
			v.protected = make([][]sdk.Entity, len(v.Texts))
		}
		for _, match := range matches {
			v.protected[column] = append(v.protected[column], sdk.Entity{Start: match[0], End: match[1]})
		}
		targets = append(targets, target{v, column, digest.Text(0, v.Texts[column])})
	}
	return targets
}

func (m *Maker) run(ctx context.Context, s *step, targets []target, scratch *Scratch) {
	for len(scratch.proposals) < len(targets) {
		scratch.inputs, scratch.proposals = append(scratch.inputs, sdk.Input{}), append(scratch.proposals, sdk.Proposal{})
	}
	inputs, proposals := scratch.inputs[:len(targets)], scratch.proposals[:len(targets)]
	clear(inputs)
	for i, t := range targets {
		inputs[i].Audio, inputs[i].Seed = t.Audio, digest.Mix(digest.Mix(s.key, t.content), uint64(t.draw))
		if t.Audio == nil {
			inputs[i].Text = t.Texts[t.column]
		}
		if t.Audio == nil && t.column == 0 {
			inputs[i].Entities = t.Spans
		}
		if s.grouped {
			m.giveGroup(s, t.Variant, &inputs[i])
		}
		if s.readsCell && t.Err == nil {
			inputs[i].Cell, t.Err = m.cellText(t.Cell)
		}
		proposals[i].Reset()
	}
	batchErr := s.perturb(ctx, inputs, proposals)
	for i, t := range targets {
		err := batchErr
		if err == nil {
			err = proposals[i].Err
		}
		if err == nil && t.Err == nil {
			err = m.accept(s, t, &inputs[i], &proposals[i], scratch)
		}
		if err != nil && t.Err == nil {
			t.Err = fmt.Errorf("%s: %w", s.name, err)
		}
	}
}

// accept picks from a proposal and applies what it picked to the target.
func (m *Maker) accept(s *step, t target, in *sdk.Input, proposal *sdk.Proposal, scratch *Scratch) error {
	// The perturbation has used the seed itself, so picking takes another stream.
	random := sdk.NewRand(digest.Mix(in.Seed, 1))
	if s.audio {
		if proposal.Audio != nil && random.Float64() < s.prob {
			t.Audio = proposal.Audio
		}
		return nil
	}
	if len(proposal.Edits) == 0 && len(proposal.Ends) == 0 {
		return nil
	}
	var protected []sdk.Entity
	if t.protected != nil {
		protected = t.protected[t.column]
	}
	picked, err := scratch.picker.pick(in, proposal, protected, s.prob, m.test.MaxEdits, &random)
	if err != nil || len(picked.Edits) == 0 {
		return err
	}
	edits := picked.Edits
	if s.grouped {
		t.noteSwap(in.Text, edits)
	}
	if change := &t.Changes[t.column]; len(change.Edits) > 0 {
		*change = edit.Compose(t.source.Texts[t.column], in.Text, *change, *picked)
	} else {
		// Only a first change is kept as it is. Compose copies a later one, which the scratch would hold for the whole job.
		change.Edits, change.Sites = scratch.edits.take(len(edits)), scratch.sites.take(len(edits))
		copy(change.Edits, edits)
		copy(change.Sites, picked.Sites)
	}
	// A later step's perturbation may keep the text that it is given.
	if isLast := s == &m.steps[len(m.steps)-1]; isLast && scratch.ReusesTexts {
		t.Texts[t.column] = edit.ApplyIn(scratch.bytes.take(edit.Size(in.Text, edits)), in.Text, edits)
	} else {
		t.Texts[t.column] = edit.Apply(in.Text, edits)
	}
	if t.column == 0 && len(t.Spans) > 0 {
		t.Spans = edit.Move(t.Spans, edits)
	}
	if protected != nil {
		t.protected[t.column] = edit.Move(protected, edits)
	}
	return nil
}
