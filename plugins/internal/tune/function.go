package tune

import "github.com/jostle/jostle/plugins/internal/wasm"

// instruction has one operand, n: an index, a constant, the offset of a load or store, a label, or
// a place in function.tables or function.verbatim.
type instruction struct {
	op byte
	n  int64
}

// label names a block, loop or if for good, wherever code is moved. The function's own is 0.
type label = int64

type function struct {
	// locals has the declarations as they were.
	locals []byte
	code   []instruction
	// types holds the block type of each label.
	types []int64
	// tables holds the labels of each br_table, the default last.
	tables [][]label
	// verbatim holds the operands that no pass looks at.
	verbatim [][]byte
	// levels is kept by encode, which runs for each chunk of a split function.
	levels []int
}

// void is the type of a block that takes and gives nothing.
const void = wasm.TypeNone - 0x80

func (f *function) newLabel(blockType int64) label {
	f.types = append(f.types, blockType)
	return label(len(f.types) - 1)
}

func (f *function) newTable(labels []label) instruction {
	f.tables = append(f.tables, labels)
	return instruction{wasm.OpBrTable, int64(len(f.tables) - 1)}
}

func opens(op byte) bool    { return op >= wasm.OpBlock && op <= wasm.OpIf }
func accesses(op byte) bool { return op >= wasm.OpFirstAccess && op <= wasm.OpLastAccess }
func takesIndex(op byte) bool {
	return op == wasm.OpCall || op >= wasm.OpLocalGet && op <= wasm.OpTableSet
}

// decode fails for a function with vector instructions, which is left as it is.
func decode(body []byte) (f *function, ok bool) {
	r := &wasm.Reader{Rest: body}
	f = &function{code: make([]instruction, 0, len(body)/2)}
	f.locals = span(r, func() {
		for range r.U32() {
			_, _ = r.U32(), r.Byte()
		}
	})
	open := []label{f.newLabel(0)}
	target := func() label { return open[len(open)-1-r.Index(len(open), "label")] }
	for len(open) > 0 {
		in := instruction{op: r.Byte()}
		switch op := in.op; {
		case opens(op):
			in.n = f.newLabel(r.Signed())
			open = append(open, in.n)
		case op == wasm.OpEnd:
			in.n, open = open[len(open)-1], open[:len(open)-1]
		case op == wasm.OpBr, op == wasm.OpBrIf:
			in.n = target()
		case op == wasm.OpBrTable:
			var labels []label
			for range uint64(r.U32()) + 1 {
				labels = append(labels, target())
			}
			in = f.newTable(labels)
		case takesIndex(op):
			in.n = int64(r.U32())
		case accesses(op):
			_, in.n = r.U32(), int64(r.U32())
		case op == wasm.OpI32Const, op == wasm.OpI64Const:
			in.n = r.Signed()
		case op == wasm.OpVector:
			return nil, false
		case hasOtherOperands(op):
			in.n = int64(len(f.verbatim))
			f.verbatim = append(f.verbatim, span(r, func() { skipOtherOperands(op, r) }))
		}
		f.code = append(f.code, in)
	}
	return f, true
}

// span returns the bytes that read passes over.
func span(r *wasm.Reader, read func()) []byte {
	before := r.Rest
	read()
	return before[:len(before)-len(r.Rest)]
}

func hasOtherOperands(op byte) bool {
	switch op {
	case wasm.OpCallIndirect, wasm.OpSelectTyped, wasm.OpMemorySize, wasm.OpMemoryGrow,
		wasm.OpF32Const, wasm.OpF64Const, wasm.OpRefNull, wasm.OpRefFunc, wasm.OpMisc:
		return true
	}
	return false
}

func skipOtherOperands(op byte, r *wasm.Reader) {
	switch op {
	case wasm.OpF32Const:
		r.Take(4)
	case wasm.OpF64Const:
		r.Take(8)
	case wasm.OpCallIndirect, wasm.OpSelectTyped:
		_, _ = r.U32(), r.U32()
	case wasm.OpMisc:
		switch sub := r.U32(); {
		case sub == wasm.MemoryInit, sub == wasm.MemoryCopy, sub == wasm.TableInit, sub == wasm.TableCopy:
			_, _ = r.U32(), r.U32()
		case sub > wasm.MemoryInit:
			r.U32()
		}
	default:
		r.U32()
	}
}

func (f *function) encode() []byte {
	out := append(make([]byte, 0, 3*len(f.code)), f.locals...)
	f.levels = append(f.levels, make([]int, len(f.types)-len(f.levels))...)
	levels, level := f.levels, 0
	for _, in := range f.code {
		switch out = append(out, in.op); {
		case opens(in.op):
			level++
			levels[in.n] = level
			out = wasm.AppendInt(out, f.types[in.n])
		case in.op == wasm.OpEnd:
			level--
		case in.op == wasm.OpBr, in.op == wasm.OpBrIf:
			out = wasm.AppendUint(out, level-levels[in.n])
		case in.op == wasm.OpBrTable:
			out = wasm.AppendUint(out, len(f.tables[in.n])-1)
			for _, target := range f.tables[in.n] {
				out = wasm.AppendUint(out, level-levels[target])
			}
		case takesIndex(in.op):
			out = wasm.AppendUint(out, in.n)
		case accesses(in.op):
			// The alignment is only a hint, of which wazero makes no use.
			out = wasm.AppendUint(append(out, 0), in.n)
		case in.op == wasm.OpI32Const, in.op == wasm.OpI64Const:
			out = wasm.AppendInt(out, in.n)
		case hasOtherOperands(in.op):
			out = append(out, f.verbatim[in.n]...)
		}
	}
	return out
}

// startsWith says whether code starts with instructions of these kinds.
func startsWith(code []instruction, ops ...byte) bool {
	if len(code) < len(ops) {
		return false
	}
	for i, op := range ops {
		if code[i].op != op {
			return false
		}
	}
	return true
}

func endsWith(code []instruction, ops ...byte) bool {
	return len(code) >= len(ops) && startsWith(code[len(code)-len(ops):], ops...)
}
