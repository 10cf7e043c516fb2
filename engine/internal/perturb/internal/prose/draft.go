// Package prose holds what the text perturbations share: words, letter case, articles, and the
// promise that no edit splits a character.
package prose

import (
	"context"
	"sync"
	"unsafe"

	"github.com/jdkato/prose/v3/tag"

	"github.com/jostle/jostle/sdk"
)

// blockSize is how many bytes of new text share one allocation.
const blockSize = 4096

// Draft is one input and the sites proposed for it so far.
type Draft struct {
	Text     string
	Entities []sdk.Entity
	Rand     sdk.Rand

	out   *sdk.Proposal
	words []Word
	// plain is the room that WordsOutsideAddresses reuses.
	plain []Word
	// ascii says, once there are words, that the whole text is ASCII.
	ascii   bool
	borders []bool
	known   style
	scratch []byte
	block   []byte
	used    int
	casers  *casers
	tokens  []tag.Token
}

var drafts = sync.Pool{New: func() any { return new(Draft) }}

// Each makes a Perturber from a function that proposes the sites of one text.
func Each(propose func(*Draft)) sdk.Perturber {
	return func(_ context.Context, in []sdk.Input, out []sdk.Proposal) error {
		d := drafts.Get().(*Draft)
		for i := range in {
			d.Text, d.Entities, d.Rand, d.out = in[i].Text, in[i].Entities, in[i].Rand(), &out[i]
			d.words, d.borders, d.known = d.words[:0], d.borders[:0], style{}
			propose(d)
		}
		d.Text, d.Entities, d.out = "", nil, nil
		drafts.Put(d)
		return nil
	}
}

// Replace proposes one edit, unless it would change nothing or split a character.
func (d *Draft) Replace(start, end int, text string) {
	if d.Text[start:end] != text && d.IsBorder(start) && d.IsBorder(end) {
		d.out.Replace(start, end, text)
	}
}

// ReplaceWord is Replace for a word and a text that is known to differ from it.
func (d *Draft) ReplaceWord(w Word, text string) {
	if d.ascii || d.IsBorder(w.Start) && d.IsBorder(w.End) {
		d.out.Replace(w.Start, w.End, text)
	}
}

// Insert proposes new text at an offset.
func (d *Draft) Insert(at int, text string) { d.Replace(at, at, text) }

// Site proposes edits that stand or fall together, unless one would split a character.
func (d *Draft) Site(edits ...sdk.Edit) {
	for _, edit := range edits {
		if !d.IsBorder(edit.Start) || !d.IsBorder(edit.End) {
			return
		}
	}
	d.out.Site(edits...)
}

// SetPopulation sets the number that prob is a share of.
func (d *Draft) SetPopulation(n int) { d.out.Population = n }

// Pick returns one of the choices at random.
func (d *Draft) Pick(choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	return choices[d.Rand.IntN(len(choices))]
}

// Join concatenates the parts without an allocation of their own.
func (d *Draft) Join(parts ...string) string {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	room, filled := d.reserve(size), 0
	for _, part := range parts {
		filled += copy(room[filled:], part)
	}
	return frozen(room)
}

// Buffer lends an empty buffer until the next call of a method that builds text.
func (d *Draft) Buffer() []byte { return d.scratch[:0] }

// Keep turns what was appended to Buffer into a string.
func (d *Draft) Keep(buffer []byte) string {
	if cap(buffer) > cap(d.scratch) {
		d.scratch = buffer
	}
	room := d.reserve(len(buffer))
	copy(room, buffer)
	return frozen(room)
}

// reserve hands out each byte of a block once. A full block is left to the strings that point into it.
func (d *Draft) reserve(size int) []byte {
	if len(d.block)-d.used < size {
		d.block, d.used = make([]byte, max(size, blockSize)), 0
	}
	d.used += size
	return d.block[d.used-size : d.used]
}

// frozen makes a string of reserved bytes, which nothing writes again.
func frozen(room []byte) string { return unsafe.String(unsafe.SliceData(room), len(room)) }
