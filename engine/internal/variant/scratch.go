package variant

import (
	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/sdk"
)

// Scratch is the memory that one goroutine reuses from batch to batch. The zero value is ready.
type Scratch struct {
	// ReusesTexts ends the life of the variants' strings at Reset too, for a caller that only writes them out.
	ReusesTexts bool

	bytes    slab[byte]
	variants slab[Variant]
	texts    slab[string]
	changes  slab[edit.Change]
	edits    slab[sdk.Edit]
	sites    slab[int]

	pending   []*Variant
	targets   []target
	inputs    []sdk.Input
	proposals []sdk.Proposal
	picker    picker
}

// Reset takes back the memory of all variants made so far. Their strings stay valid, but for ReusesTexts.
func (s *Scratch) Reset() {
	s.bytes.reset()
	s.variants.reset()
	s.texts.reset()
	s.changes.reset()
	s.edits.reset()
	s.sites.reset()
}

// slab hands out pieces of one block, and starts a larger block when that is used up.
type slab[T any] struct{ block []T }

func (s *slab[T]) take(n int) []T {
	if len(s.block)+n > cap(s.block) {
		s.block = make([]T, 0, max(n, 2*cap(s.block)))
	}
	start := len(s.block)
	s.block = s.block[:start+n]
	return s.block[start : start+n : start+n]
}

func (s *slab[T]) reset() { s.block = s.block[:0] }
