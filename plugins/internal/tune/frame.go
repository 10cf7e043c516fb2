package tune

import (
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// Go passes arguments on a stack in memory, and wazero checks the bounds of each access unless it
// has checked the same value with as high an offset. So each access to the frame is made an offset
// from the stack pointer, and the highest is checked first.

// wordBytes is the widest access to the frame.
const wordBytes = 8

const (
	maxFrameBytes = 1 << 20
	// maxValueLength is how far the store for an address is looked for.
	maxValueLength = 32
)

func (f *function) addressFrame() {
	if !startsWith(f.code, wasm.OpGlobalGet, wasm.OpLocalSet) || f.code[0].n != 0 || f.code[1].n != stackLocal {
		return
	}
	out := make([]instruction, 0, len(f.code))
	var s stretch
	for i := 0; i < len(f.code); i++ {
		in := f.code[i]
		if in.op < wasm.OpDrop && in.op != wasm.OpBrIf || in.n == stackLocal && (in.op == wasm.OpLocalSet || in.op == wasm.OpLocalTee) {
			out, s = s.checkFirst(out), stretch{}
		}
		if out = append(out, in); in != (instruction{wasm.OpLocalGet, stackLocal}) {
			continue
		}
		rest, offset := f.code[i+1:], int64(0)
		if sum := []byte{wasm.OpExtend, wasm.OpI64Const, wasm.OpI64Add, wasm.OpWrap}; startsWith(rest, sum...) {
			rest, offset = rest[len(sum):], rest[1].n
		}
		access := accessOf(rest)
		if access == nil || offset < 0 || offset > maxFrameBytes || access.n > maxFrameBytes {
			continue
		}
		access.n += offset
		i = len(f.code) - len(rest) - 1
		if s.checks == 0 {
			s.start = len(out)
		}
		if s.checks == 0 || access.n > s.highest {
			s.checks, s.highest = s.checks+1, access.n
		}
	}
	f.code = out
}

// stretch is code that is entered only at its top, and leaves the stack pointer as it is.
type stretch struct {
	// start lies after the first local.get of an access.
	start   int
	highest int64
	// checks counts the accesses that reach higher than those before.
	checks int
}

func (s stretch) checkFirst(out []instruction) []instruction {
	const worthChecking = 3
	if s.checks < worthChecking {
		return out
	}
	// Without the tee, wazero takes the first read in a block for another value than the next.
	return slices.Insert(out, s.start, instruction{wasm.OpLocalTee, stackLocal}, instruction{wasm.OpI32Load8U, s.highest + wordBytes - 1},
		instruction{op: wasm.OpDrop}, instruction{wasm.OpLocalGet, stackLocal})
}

// accessOf finds the load or store that takes the value on top of the stack as its address.
func accessOf(code []instruction) *instruction {
	above := 0
	for i, in := range code[:min(len(code), maxValueLength)] {
		takes, known := operandsTaken(in.op)
		switch isStore := in.op >= wasm.OpFirstStore && in.op <= wasm.OpLastAccess; {
		case accesses(in.op) && takes == above+1:
			return &code[i]
		case !known, isStore, takes > above:
			return nil
		}
		above += 1 - takes
	}
	return nil
}

// operandsTaken knows stores, and the instructions with one result that Go computes integers with.
func operandsTaken(op byte) (n int, known bool) {
	_, isComparison := opposite(op)
	switch {
	case op == wasm.OpLocalGet, op == wasm.OpGlobalGet, op >= wasm.OpI32Const && op <= wasm.OpF64Const:
		return 0, true
	case op >= wasm.OpFirstAccess && op < wasm.OpFirstStore, op >= wasm.OpWrap && op <= wasm.OpLastNumeric,
		op == wasm.OpLocalTee, op == wasm.OpI32Eqz, op == wasm.OpI64Eqz:
		return 1, true
	case accesses(op), isComparison, op >= wasm.OpI64Add && op <= wasm.OpI64Rotr:
		return 2, true
	}
	return 0, false
}
