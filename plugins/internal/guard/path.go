package guard

import "math"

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
