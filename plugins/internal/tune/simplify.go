package tune

import (
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// dropUnusedBlocks joins the code on both sides of a block's end, if nothing branches there.
func (f *function) dropUnusedBlocks() {
	unused := make([]bool, len(f.types))
	for _, in := range f.code {
		switch in.op {
		case wasm.OpBlock:
			unused[in.n] = f.types[in.n] == void
		case wasm.OpBr, wasm.OpBrIf:
			unused[in.n] = false
		case wasm.OpBrTable:
			for _, target := range f.tables[in.n] {
				unused[target] = false
			}
		}
	}
	f.code = slices.DeleteFunc(f.code, func(in instruction) bool { return (in.op == wasm.OpBlock || in.op == wasm.OpEnd) && unused[in.n] })
}

// opposite returns the comparison of integers that is true where op is false.
func opposite(op byte) (byte, bool) {
	// Both widths have eq, ne, lt, gt, le and ge in this order, the last four signed and unsigned.
	opposites := [...]byte{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}
	for _, first := range [...]byte{wasm.OpI32Eq, wasm.OpI64Eq} {
		if op >= first && int(op-first) < len(opposites) {
			return first + opposites[op-first], true
		}
	}
	return 0, false
}

// simplify drops conversions and negations that undo each other.
func (f *function) simplify() {
	out := make([]instruction, 0, len(f.code))
	for _, in := range f.code {
		out = appendSimply(out, in)
	}
	f.code = out
}

func appendSimply(out []instruction, in instruction) []instruction {
	if len(out) == 0 {
		return append(out, in)
	}
	before, last := out[:len(out)-1], out[len(out)-1]
	switch in.op {
	case wasm.OpNop:
		return out
	case wasm.OpLocalTee:
		if last == (instruction{wasm.OpLocalGet, in.n}) {
			return out
		}
	case wasm.OpI32Eqz:
		if inverted, ok := opposite(last.op); ok {
			return append(before, instruction{op: inverted})
		}
		if last.op == wasm.OpI32Eqz {
			return append(before, instruction{op: wasm.OpI32Const}, instruction{op: wasm.OpI32Ne})
		}
		if last.op == wasm.OpI64Eqz {
			return append(before, instruction{op: wasm.OpI64Const}, instruction{op: wasm.OpI64Ne})
		}
	case wasm.OpI64Eqz:
		if last.op == wasm.OpExtend {
			return appendSimply(before, instruction{op: wasm.OpI32Eqz})
		}
	case wasm.OpWrap:
		if last.op == wasm.OpExtend {
			return before
		}
		if last.op == wasm.OpI64Const {
			return append(before, instruction{wasm.OpI32Const, int64(int32(last.n))})
		}
	}
	return append(out, in)
}

// shapeBranches writes a conditional branch in a loop as an if around a br: where two ways meet at
// the target of a br_if, wazero puts the comparison in a register and tests it again. Elsewhere it
// writes a br_if, which is quicker to load.
func (f *function) shapeBranches() {
	out := make([]instruction, 0, len(f.code))
	var loops []label
	for _, in := range f.code {
		switch last := len(out) - 1; {
		case in.op == wasm.OpLoop:
			loops = append(loops, in.n)
		case in.op == wasm.OpEnd && len(loops) > 0 && loops[len(loops)-1] == in.n:
			loops = loops[:len(loops)-1]
		case in.op == wasm.OpEnd && len(loops) == 0 && endsWith(out, wasm.OpIf, wasm.OpBr) && f.types[in.n] == void && out[last].n != in.n:
			out = append(out[:last-1], instruction{wasm.OpBrIf, out[last].n})
			continue
		case in.op == wasm.OpBrIf && len(loops) > 0 && f.types[in.n] == void && compares(out[last].op):
			branch := f.newLabel(void)
			out = append(out, instruction{wasm.OpIf, branch}, instruction{wasm.OpBr, in.n}, instruction{wasm.OpEnd, branch})
			continue
		}
		out = append(out, in)
	}
	f.code = out
}

func compares(op byte) bool {
	_, ok := opposite(op)
	return ok || op == wasm.OpI32Eqz || op == wasm.OpI64Eqz
}
