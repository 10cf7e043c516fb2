package tune

import (
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// Go writes a map literal or a switch as one function, however long, and the cost of compiling a
// function grows with the square of its size. So a long one is cut into chunks, each a function with
// a run of its pieces. A chunk takes all the locals, and gives them back after a result. The original
// becomes a loop that calls the chunk for pc, until one gives back finished for it.

const (
	// splitBytes is the size from which a function is split.
	splitBytes = 96 << 10
	// chunkSize counts instructions and values of pc.
	chunkSize = 2000
	// maxSplitLocals is more than Go has registers.
	maxSplitLocals = 64
	finished       = -1
	resultI32      = wasm.TypeI32 - 0x80
)

// goType is that of every function that follows Go's calling convention.
const goType = "\x60\x01\x7f\x01\x7f"

// additions are the types and functions that splitting adds, after the module's own.
type additions struct {
	firstType, firstFunction  int
	types, signatures, bodies [][]byte
}

type splitter struct {
	*function
	*dispatch
	// variables has the type of each local, pc included.
	variables []byte
	// labels lie before the pieces. again is the loop around them, and leave the block around that.
	labels       []label
	again, leave label
}

// split returns the new body of a function of goType, or false for one that is not in Go's shape.
func (f *function) split(added *additions) ([]byte, bool) {
	variables, few := f.variables()
	d, ok := f.findDispatch()
	if !few || !ok || !d.hasPlainEnds() {
		return nil, false
	}
	s := splitter{function: f, dispatch: d, variables: variables, again: f.newLabel(void), leave: f.newLabel(void)}
	for range d.pieces {
		s.labels = append(s.labels, f.newLabel(void))
	}
	d.pieces[len(d.pieces)-1].pc = len(d.table)
	// Label 0 is now a block in each chunk, which a return leaves.
	f.types[0] = resultI32
	signature := wasm.AppendUint(nil, added.firstType+len(added.types))
	added.types = append(added.types, wasm.AppendVector(wasm.AppendVector([]byte{wasm.TypeFunction}, variables), append([]byte{wasm.TypeI32}, variables...)))

	firstChunk, declarations := added.firstFunction+len(added.bodies), f.locals
	f.locals = []byte{0}
	var starts []int
	for from, last := 0, len(d.pieces)-1; from < last; {
		to := from
		for size := 0; to < last && size < chunkSize; to++ {
			size += len(d.pieces[to].code) + d.pieces[to+1].pc - d.pieces[to].pc
		}
		s.chunk(from, to)
		f.simplify()
		added.signatures, added.bodies = append(added.signatures, signature), append(added.bodies, wasm.AppendVector(nil, f.encode()))
		starts, from = append(starts, d.pieces[from].pc), to
	}
	f.locals, f.code = declarations, slices.Clone(d.before[:2])
	s.add(wasm.OpLoop, s.again)
	s.callChunk(starts, firstChunk)
	s.add(wasm.OpEnd, s.again)
	s.add(wasm.OpUnreachable, 0)
	s.add(wasm.OpEnd, 0)
	return f.encode(), true
}

func (f *function) variables() (types []byte, few bool) {
	types = []byte{wasm.TypeI32}
	r := wasm.Reader{Rest: f.locals}
	for range r.U32() {
		n := int(r.U32())
		if len(types)+n > maxSplitLocals {
			return nil, false
		}
		types = append(types, slices.Repeat([]byte{r.Byte()}, n)...)
	}
	return types, true
}

// hasPlainEnds says that around the pieces lie only the read of the stack pointer, and the way out
// for a goroutine that is to wait.
func (d *dispatch) hasPlainEnds() bool {
	is := func(code []instruction, ops ...byte) bool { return len(code) == len(ops) && startsWith(code, ops...) }
	if is(d.before, wasm.OpGlobalGet, wasm.OpLocalSet) {
		return is(d.after, wasm.OpUnreachable, wasm.OpEnd)
	}
	return is(d.before, wasm.OpGlobalGet, wasm.OpLocalSet, wasm.OpBlock) && is(d.after, wasm.OpUnreachable, wasm.OpEnd, wasm.OpI32Const, wasm.OpEnd)
}

func (s *splitter) add(op byte, n int64) { s.code = append(s.code, instruction{op, n}) }

func (s *splitter) getLocals(from int) {
	for local := from; local < len(s.variables); local++ {
		s.add(wasm.OpLocalGet, int64(local))
	}
}

func (s *splitter) chunk(from, to int) {
	s.code = append([]instruction{{wasm.OpBlock, s.leave}, {wasm.OpBlock, 0}}, s.before[2:]...)
	s.add(wasm.OpLoop, s.again)
	for _, start := range slices.Backward(s.labels[from:to]) {
		s.add(wasm.OpBlock, start)
	}
	var targets []label
	for _, piece := range s.table[s.pieces[from].pc:s.pieces[to].pc] {
		targets = append(targets, s.labels[piece])
	}
	s.add(wasm.OpLocalGet, pcLocal)
	s.add(wasm.OpI32Const, int64(s.pieces[from].pc))
	s.add(wasm.OpI32Sub, 0)
	s.code = append(s.code, s.newTable(targets))
	for at := from; at < to; at++ {
		s.add(wasm.OpEnd, s.labels[at])
		for _, in := range s.pieces[at].code {
			switch in.op {
			case opJump:
				s.jump(from, at, to, int(in.n))
			case wasm.OpReturn:
				s.add(wasm.OpBr, 0)
			default:
				s.code = append(s.code, in)
			}
		}
	}
	s.add(wasm.OpEnd, s.again)
	s.code = append(s.code, s.after...)
	s.add(wasm.OpI32Const, finished)
	s.getLocals(pcLocal + 1)
	s.add(wasm.OpReturn, 0)
	s.add(wasm.OpEnd, s.leave)
	s.add(wasm.OpI32Const, 0)
	s.getLocals(pcLocal)
	s.add(wasm.OpEnd, 0)
}

// jump goes from the piece at to the target, in a chunk of the pieces between from and to.
func (s *splitter) jump(from, at, to, target int) {
	switch {
	case target == len(s.pieces)-1:
		s.add(wasm.OpUnreachable, 0)
	case target > at && target < to:
		s.add(wasm.OpBr, s.labels[target])
	default:
		s.add(wasm.OpI32Const, int64(s.pieces[target].pc))
		s.add(wasm.OpLocalSet, pcLocal)
		if target >= from && target < to {
			s.add(wasm.OpBr, s.again)
		} else {
			s.add(wasm.OpBr, s.leave)
		}
	}
}

// callChunk searches by halves among the chunks that start at these values of pc.
func (s *splitter) callChunk(starts []int, first int) {
	if half := len(starts) / 2; half > 0 {
		lower := s.newLabel(void)
		s.add(wasm.OpLocalGet, pcLocal)
		s.add(wasm.OpI32Const, int64(starts[half]))
		s.add(wasm.OpI32LtU, 0)
		s.add(wasm.OpIf, lower)
		s.callChunk(starts[:half], first)
		s.add(wasm.OpEnd, lower)
		s.callChunk(starts[half:], first+half)
		return
	}
	s.getLocals(pcLocal)
	s.add(wasm.OpCall, int64(first))
	for local := range slices.Backward(s.variables) {
		s.add(wasm.OpLocalSet, int64(local))
	}
	s.add(wasm.OpLocalGet, pcLocal)
	s.add(wasm.OpI32Const, finished)
	s.add(wasm.OpI32Ne, 0)
	s.add(wasm.OpBrIf, s.again)
	s.add(wasm.OpReturn, 0)
}
