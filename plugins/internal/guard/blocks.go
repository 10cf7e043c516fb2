package guard

import "github.com/jostle/jostle/plugins/internal/wasm"

// block is an open block, loop or if of the original.
type block struct {
	// level is how deep it lies in the rewritten code, and loops how many loops it is or lies in.
	level, loops int
}

// loopLevels is how many blocks a loop without operands or results becomes:
//
//	block { loop { block { loop { fuel -= cost; if fuel < 0 { br 2 }; BODY }; br 2 }; fuel = tick(depth); br 0 } }
//
// With the call in the loop itself, wazero would keep all of the loop's variables in memory.
const loopLevels = 4

func (f *function) open(out []byte, op byte, r *wasm.Reader) []byte {
	b := f.blocks[len(f.blocks)-1]
	if op == wasm.OpLoop {
		b.loops++
		wasm.AtMost(b.loops, maxLoopNesting, "loops inside each other")
	}
	if op != wasm.OpLoop || len(r.Rest) == 0 || r.Rest[0] != wasm.TypeNone {
		f.blocks = append(f.blocks, block{b.level + 1, b.loops})
		if out = f.blockType(append(out, op), r); op == wasm.OpLoop {
			out = f.spendCost(out)
		}
		return out
	}
	f.blocks = append(f.blocks, block{b.level + loopLevels, b.loops})
	void := r.Byte()
	out = append(out, wasm.OpBlock, void, wasm.OpLoop, void, wasm.OpBlock, void, wasm.OpLoop, void)
	out = f.ifSpent(constant(instruction(out, wasm.OpGlobalGet, f.fuelGlobal()), f.cost))
	return append(out, wasm.OpBr, 2, wasm.OpEnd)
}

func (f *function) close(out []byte) []byte {
	last := len(f.blocks) - 1
	if last > 0 && f.blocks[last].level-f.blocks[last-1].level == loopLevels {
		out = f.refuel(append(out, wasm.OpEnd, wasm.OpBr, 2, wasm.OpEnd))
		out = append(out, wasm.OpBr, 0, wasm.OpEnd)
	}
	f.blocks = f.blocks[:last]
	return append(out, wasm.OpEnd)
}

// label reads the target of a branch. That of a loop is its innermost head, which spends fuel.
func (f *function) label(r *wasm.Reader) int {
	last := len(f.blocks) - 1
	return f.blocks[last].level - f.blocks[last-r.Index(len(f.blocks), "label")].level
}
