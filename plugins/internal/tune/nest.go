package tune

import "slices"

// maxNesting bounds the work, since each level of loops looks at its pieces again.
const maxNesting = 16

// region is a loop, or the whole function. Within it every jump goes forward, or to its head.
type region struct {
	parent *region
	// head is the piece with which it starts.
	head  int
	parts []part
	// entries are the pieces inside that are reached from outside. With any but the head, the region
	// starts with a table on pc.
	entries map[int]bool
	// start lies before the region, and again at its head.
	start, again label
}

// part is a piece, or a loop with that piece as its head.
type part struct {
	piece int
	loop  *region
}

func (r *region) holds(inner *region) bool {
	for inner != nil && inner != r {
		inner = inner.parent
	}
	return inner == r
}

// nesting finds the loops of a function as the strongly connected components of its pieces, and
// theirs as the components that are left without the jumps to their heads.
type nesting struct {
	pieces []piece
	// home is the innermost region of each piece.
	home []*region
	// from lists the pieces that jump to each.
	from [][]int
	// order and low are the numbers of Tarjan's algorithm.
	order, low []int
}

func nest(pieces []piece) (root *region, home []*region, ok bool) {
	size := len(pieces)
	n := nesting{pieces, make([]*region, size), make([][]int, size), make([]int, size), make([]int, size)}
	root = &region{entries: map[int]bool{}}
	all := make([]int, size)
	for i, p := range pieces {
		all[i], n.home[i] = i, root
		for _, to := range p.next {
			n.from[to] = append(n.from[to], i)
		}
	}
	return root, n.home, n.divide(root, all, 0)
}

func (n *nesting) divide(r *region, members []int, depth int) bool {
	follows := func(to int) bool { return n.home[to] == r && (r.parent == nil || to != r.head) }
	for _, component := range n.components(members, follows) {
		first := component[0]
		if len(component) == 1 && (!follows(first) || !slices.Contains(n.pieces[first].next, first)) {
			r.parts = append(r.parts, part{piece: first})
			continue
		}
		loop := &region{parent: r, entries: map[int]bool{}}
		for _, member := range component {
			n.home[member] = loop
		}
		loop.head = component[max(0, slices.IndexFunc(component, func(member int) bool {
			return member == 0 || slices.ContainsFunc(n.from[member], func(from int) bool { return n.home[from] != loop })
		}))]
		r.parts = append(r.parts, part{loop.head, loop})
		if depth == maxNesting || !n.divide(loop, component, depth+1) {
			return false
		}
	}
	return true
}

// components returns them so that jumps go forward, and otherwise as near as may be to Go's order.
func (n *nesting) components(members []int, follows func(to int) bool) (found [][]int) {
	const unseen, placed = 0, 1 << 30
	for _, member := range members {
		n.order[member] = unseen
	}
	var stack []int
	var visit func(at int)
	visited := 0
	visit = func(at int) {
		visited++
		n.order[at], n.low[at] = visited, visited
		bottom := len(stack)
		stack = append(stack, at)
		for _, to := range n.pieces[at].next {
			if !follows(to) {
				continue
			}
			if n.order[to] == unseen {
				visit(to)
			}
			n.low[at] = min(n.low[at], n.low[to])
		}
		if n.low[at] == n.order[at] {
			for _, member := range stack[bottom:] {
				n.low[member] = placed
			}
			found, stack = append(found, slices.Sorted(slices.Values(stack[bottom:]))), stack[:bottom]
		}
	}
	for _, member := range slices.Backward(members) {
		if n.order[member] == unseen {
			visit(member)
		}
	}
	slices.Reverse(found)
	return found
}
