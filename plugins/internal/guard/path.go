package guard

import (
	"math"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// path is what the compiler carries along the shortest way to a place in a function. It goes back over
// the branches to find a variable or a dominator, and copies the checked addresses at each branch.
type path struct{ branches, addresses int }

// noPath leads to code that cannot be reached.
var noPath = path{math.MaxInt32, math.MaxInt32}

func (p path) join(other path) path {
	return path{min(p.branches, other.branches), min(p.addresses, other.addresses)}
}

// walkBack takes in a search back along the path.
func (t *tally) walkBack() {
	if t.path != noPath {
		t.walked += int64(t.path.branches)
	}
}

// fork takes in a new basic block on the path.
func (t *tally) fork() {
	t.branches++
	if t.walkBack(); t.path != noPath {
		t.copied += int64(t.path.addresses)
	}
}

// lengthen adds to the path, if there is one.
func (t *tally) lengthen(branches, addresses int) {
	if t.path != noPath {
		t.path = path{t.path.branches + branches, t.path.addresses + addresses}
	}
}

// addresses tells whether a load is through a value that the path has checked already, as in most arms
// of a long match on a string.
type addresses struct {
	// now counts instructions. The others say when each thing last happened, or are 0.
	now, joined, anySet, anyCounted, got int
	gotLocal                             int
	set, counted                         []int
}

func (a *addresses) reset(locals int) {
	*a = addresses{now: 1, set: append(a.set[:0], make([]int, locals)...), counted: append(a.counted[:0], make([]int, locals)...)}
}

func (a *addresses) useLocal(op byte, local int) {
	if op == wasm.OpLocalGet {
		a.got, a.gotLocal = a.now, local
	} else {
		a.set[local], a.anySet = a.now, a.now
	}
}

// leave takes in the end of a block. To the compiler each local is a new value after a join, one that
// was set inside may be an older value again, and what was checked after the way out is not known.
func (a *addresses) leave(b block) {
	if joins := b.ways > 1 || b.op != wasm.OpBlock; joins || a.anySet > b.opened || b.left > 0 && a.anyCounted > b.left {
		a.joined = a.now
	}
}

// isNew takes in a load or store.
func (a *addresses) isNew(op byte) bool {
	if throughLocal := op < wasm.OpFirstStore && a.got == a.now-1; throughLocal {
		if a.counted[a.gotLocal] > max(a.set[a.gotLocal], a.joined) {
			return false
		}
		a.counted[a.gotLocal], a.anyCounted = a.now, a.now
	}
	return true
}
