package guard

import "github.com/jostle/jostle/plugins/internal/wasm"

// block is an open block, loop or if of the original.
type block struct {
	// level is how deep it lies in the rewritten code, and loops how many loops it is or lies in.
	level, loops int
	arity
	// height is that of the operand stack below its parameters.
	height int
	// entry leads to its start, and exit to its end from the branches so far.
	entry, exit path
	// ways counts the branches to its end. It was opened and last left at these instructions.
	ways, opened, left int
	// op is OpElse for an if once that is passed.
	op byte
}

// loopLevels is how many blocks a loop without operands or results becomes:
//
//	block { loop { block { loop { fuel -= cost; if fuel < 0 { br 2 }; BODY }; br 2 }; fuel = tick(depth); br 0 } }
//
// With the call in the loop itself, wazero would keep all of the loop's variables in memory.
const loopLevels = 4

func (f *function) open(out []byte, op byte, r *wasm.Reader) []byte {
	b := f.blocks[len(f.blocks)-1]
	b.arity = f.blockArity(*r)
	b.height = max(f.height-b.params, 0)
	f.countBranch(b.arity)
	b.op, b.entry, b.exit = op, f.path, noPath
	b.ways, b.opened, b.left = 0, f.addresses.now, 0
	if op == wasm.OpLoop {
		b.loops++
		f.addresses.joined = f.addresses.now
		f.loops, f.nesting = f.loops+1, max(f.nesting, b.loops)
		f.countSpending(f.globals)
	}
	if op != wasm.OpLoop || len(r.Rest) == 0 || r.Rest[0] != wasm.TypeNone {
		b.level++
		f.blocks = append(f.blocks, b)
		if out = f.blockType(append(out, op), r); op == wasm.OpLoop {
			out = f.spendCost(out)
		}
		return out
	}
	b.level += loopLevels
	f.blocks = append(f.blocks, b)
	void := r.Byte()
	out = append(out, wasm.OpBlock, void, wasm.OpLoop, void, wasm.OpBlock, void, wasm.OpLoop, void)
	out = f.ifSpent(constant(instruction(out, wasm.OpGlobalGet, f.fuelGlobal()), f.cost))
	return append(out, wasm.OpBr, 2, wasm.OpEnd)
}

// blockArity looks ahead at the type of a block.
func (f *function) blockArity(r wasm.Reader) arity {
	switch index := r.Signed(); {
	case index >= 0 && index < int64(len(f.types)):
		return f.types[index]
	case index == wasm.TypeNone-0x80:
		return arity{}
	}
	return arity{results: 1}
}

func (f *function) otherwise() {
	b := &f.blocks[len(f.blocks)-1]
	b.op, b.exit = wasm.OpElse, b.exit.join(f.path)
	f.height, f.path = b.height+b.params, b.entry
	f.addresses.leave(*b)
	f.countBranch(b.arity)
}

func (f *function) close(out []byte) []byte {
	last := len(f.blocks) - 1
	if last > 0 && f.blocks[last].level-f.blocks[last-1].level == loopLevels {
		out = f.refuel(append(out, wasm.OpEnd, wasm.OpBr, 2, wasm.OpEnd))
		out = append(out, wasm.OpBr, 0, wasm.OpEnd)
	}
	b := f.blocks[last]
	if f.path != noPath {
		b.ways++
	}
	f.addresses.leave(b)
	f.height, f.path = b.height, f.path.join(b.exit)
	if b.op == wasm.OpIf {
		f.path = f.path.join(b.entry)
	}
	f.push(b.results)
	f.lengthen(1, 0)
	f.blocks = f.blocks[:last]
	return append(out, wasm.OpEnd)
}

// label reads the target of a branch. That of a loop is its innermost head, which spends fuel.
func (f *function) label(r *wasm.Reader) int {
	last := len(f.blocks) - 1
	target := &f.blocks[last-r.Index(len(f.blocks), "label")]
	f.countBranch(target.arity)
	if joins := target.ways > 0 || target.op != wasm.OpBlock; joins && f.path != noPath {
		f.rejoined += int64(f.path.branches)
	}
	if target.op != wasm.OpLoop {
		target.ways, target.left = target.ways+1, f.addresses.now
		target.exit = target.exit.join(f.path)
	}
	return f.blocks[last].level - target.level
}
