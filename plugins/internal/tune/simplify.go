package tune

import (
	"github.com/jostle/jostle/plugins/internal/wasm"
)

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
