package tune

import (
	"maps"
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// restructure gives a function of Go's real loops and direct jumps. Only a loop that can be entered
// in its middle, as one with a call can, still looks at pc.
func (f *function) restructure() {
	d, ok := f.findDispatch()
	if !ok {
		return
	}
	root, home, ok := nest(d.pieces)
	if !ok {
		return
	}
	w := writer{function: f, dispatch: d, home: home, labels: make([]label, len(d.pieces)), exit: f.newLabel(void), room: 4 * len(d.table)}
	for piece, isEntry := range d.entries() {
		if isEntry {
			w.enter(nil, piece)
		}
	}
	for from, p := range d.pieces {
		for _, to := range p.next {
			w.enter(home[from], to)
		}
	}
	w.out = append(append(make([]instruction, 0, len(f.code)), d.before...), instruction{wasm.OpBlock, w.exit})
	if w.region(root); w.room >= 0 {
		f.code = append(append(w.out, instruction{wasm.OpEnd, w.exit}), d.after...)
	}
}

type writer struct {
	*function
	*dispatch
	home []*region
	// labels lie before the pieces that head no loop.
	labels []label
	exit   label
	out    []instruction
	// room is how many more labels the tables may have, so that a function cannot swell.
	room int
}

func (w *writer) add(op byte, n int64) { w.out = append(w.out, instruction{op, n}) }

// enter notes a jump in each region that it enters.
func (w *writer) enter(from *region, to int) {
	for r := w.home[to]; r != nil && !r.holds(from); r = r.parent {
		r.entries[to] = true
	}
}

func (r *region) looksAtPC() bool {
	return len(r.entries) > 1 || len(r.entries) == 1 && !r.entries[r.head]
}

// labelIn returns the label, in r, before the piece or before the loop that holds it.
func (w *writer) labelIn(r *region, piece int) (_ label, loop *region) {
	if w.home[piece] == r {
		return w.labels[piece], nil
	}
	for loop = w.home[piece]; loop.parent != r; {
		loop = loop.parent
	}
	return loop.start, loop
}

func (w *writer) region(r *region) {
	starts := make([]label, len(r.parts))
	for i, part := range slices.Backward(r.parts) {
		if starts[i] = w.newLabel(void); part.loop != nil {
			part.loop.start = starts[i]
		} else {
			w.labels[part.piece] = starts[i]
		}
		w.add(wasm.OpBlock, starts[i])
	}
	if r.parent == nil || r.looksAtPC() {
		w.branchOnPC(r)
	}
	for i, part := range r.parts {
		if last := len(w.out) - 1; w.out[last] == (instruction{wasm.OpBr, starts[i]}) {
			w.out = w.out[:last]
		}
		w.add(wasm.OpEnd, starts[i])
		if part.loop == nil {
			w.piece(part.piece)
			continue
		}
		part.loop.again = w.newLabel(void)
		w.add(wasm.OpLoop, part.loop.again)
		w.region(part.loop)
		w.add(wasm.OpEnd, part.loop.again)
	}
}

// branchOnPC goes to the head for a pc of 0, and traps for one at which nothing resumes.
func (w *writer) branchOnPC(r *region) {
	head, _ := w.labelIn(r, r.head)
	entries, trap := slices.Sorted(maps.Keys(r.entries)), w.newLabel(void)
	low := w.pieces[entries[0]].pc
	var labels []label
	for _, piece := range w.table[low:] {
		if w.room--; piece > entries[len(entries)-1] || w.room < 0 {
			break
		}
		if labels = append(labels, trap); r.entries[piece] {
			labels[len(labels)-1], _ = w.labelIn(r, piece)
		}
	}
	w.add(wasm.OpBlock, trap)
	w.add(wasm.OpLocalGet, pcLocal)
	w.add(wasm.OpI32Eqz, 0)
	w.add(wasm.OpBrIf, head)
	w.add(wasm.OpLocalGet, pcLocal)
	if low > 0 {
		w.add(wasm.OpI32Const, int64(low))
		w.add(wasm.OpI32Sub, 0)
	}
	w.out = append(w.out, w.newTable(append(labels, trap)))
	w.add(wasm.OpEnd, trap)
	w.add(wasm.OpUnreachable, 0)
}

func (w *writer) piece(index int) {
	if index == len(w.pieces)-1 {
		w.add(wasm.OpBr, w.exit)
	}
	for _, in := range w.pieces[index].code {
		if in.op == opJump {
			w.jump(w.home[index], int(in.n))
		} else {
			w.out = append(w.out, in)
		}
	}
}

func (w *writer) jump(from *region, to int) {
	shared := w.home[to]
	for !shared.holds(from) {
		shared = shared.parent
	}
	target, loop := w.labelIn(shared, to)
	if shared.parent != nil && to == shared.head {
		target, loop = shared.again, shared
	}
	if loop != nil && loop.looksAtPC() {
		if w.add(wasm.OpI32Const, 0); to != loop.head {
			w.out[len(w.out)-1].n = int64(w.pieces[to].pc)
		}
		w.add(wasm.OpLocalSet, pcLocal)
	}
	w.add(wasm.OpBr, target)
}
