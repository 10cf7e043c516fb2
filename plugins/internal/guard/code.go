package guard

import (
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

func (m *rewriter) codeSection(out []byte, r *wasm.Reader) []byte {
	m.hasCode = true
	if r.Count(maxEntries, "functions") != len(m.signatures) {
		wasm.Malformed("it has more or fewer bodies than functions")
	}
	out = wasm.AppendUint(slices.Grow(out, len(r.Rest)+len(r.Rest)/2), len(m.signatures))
	f := function{rewriter: m}
	for _, signature := range m.signatures {
		f.rewrite(&wasm.Reader{Rest: r.Vector()}, m.params[signature])
		out = append(append(wasm.AppendUint(out, len(f.head)+len(f.code)), f.head...), f.code...)
	}
	return out
}

// function rewrites one body after another, in the same buffers.
type function struct {
	*rewriter
	head, code []byte
	// locals counts the original's. The two added ones come after them.
	locals int
	// cost is spent at the entry and at each loop head. Between two such places the function runs at
	// most its whole body, so a cost in step with its size bounds the work that fuel buys.
	cost  int
	calls bool
	// startsWithLoop says that every call reaches a loop head first, so the entry need not spend too.
	startsWithLoop bool
	blocks         []block
}

func (f *function) depthLocal() int   { return f.locals }
func (f *function) scratchLocal() int { return f.locals + 1 }

func (f *function) rewrite(r *wasm.Reader, params int) {
	wasm.AtMost(len(r.Rest), maxBodyBytes, "bytes in one function")
	f.cost, f.locals, f.calls = 1+len(r.Rest)/bytesPerFuel, params, false
	groups := r.Count(maxLocals, "locals in one function")
	f.head = wasm.AppendUint(f.head[:0], groups+1)
	for range groups {
		n := r.U32()
		f.locals += int(min(n, 1<<30))
		wasm.AtMost(f.locals, maxLocals, "locals in one function")
		f.head = append(wasm.AppendUint(f.head, n), r.ValueType())
	}
	f.head = append(f.head, 2, wasm.TypeI32)
	f.cost += f.locals / frameWords

	branches := f.instructions(r)
	r.Finish()
	complexity := int64(f.locals+f.globals+1) * int64(branches+1)
	if f.complexity += complexity; complexity > maxFunctionComplexity || f.complexity > maxModuleComplexity {
		wasm.Refuse("the module is too costly to compile: its functions have too many variables and branches")
	}
	if f.calls {
		f.head = f.enter(f.head)
	}
	if !f.startsWithLoop {
		f.head = f.spendCost(f.head)
	}
}

// instructions copies the body to f.code, and counts the places where control forks or joins.
func (f *function) instructions(r *wasm.Reader) (branches int) {
	out := f.code[:0]
	f.startsWithLoop, f.blocks = false, append(f.blocks[:0], block{})
	straight, blocks, loops := true, 0, 0
	for len(f.blocks) > 0 {
		op := r.Byte()
		if straight && op != wasm.OpBlock && op < wasm.OpDrop {
			straight, f.startsWithLoop = false, op == wasm.OpLoop
		}
		switch op {
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			branches++
			blocks++
			wasm.AtMost(blocks, maxBlocks, "blocks in one function")
			if op == wasm.OpLoop {
				loops++
				branches += loopBranches - 1
				wasm.AtMost(loops, maxLoops, "loops in one function")
			}
			out = f.open(out, op, r)
		case wasm.OpEnd:
			out = f.close(out)
		case wasm.OpBr, wasm.OpBrIf:
			branches++
			out = wasm.AppendUint(append(out, op), f.label(r))
		case wasm.OpBrTable:
			cases := r.Count(maxEntries, "labels in one branch")
			branches += cases
			out = instruction(out, op, cases)
			for range cases + 1 {
				out = wasm.AppendUint(out, f.label(r))
			}
		case wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee:
			out = wasm.AppendUint(append(out, op), r.Index(f.locals, "local"))
		case wasm.OpCall, wasm.OpCallIndirect:
			// Telling each callee the depth spares every way out of a function from undoing it.
			f.calls = true
			branches++
			out = instruction(instruction(out, wasm.OpLocalGet, f.depthLocal()), wasm.OpGlobalSet, f.depthGlobal())
			out = f.operands(append(out, op), op, r)
		case wasm.OpMisc:
			sub := r.U32()
			if takesLength(sub) {
				branches++
				out = f.spendLength(out)
			}
			out = miscOperands(wasm.AppendUint(append(out, op), sub), sub, r)
		default:
			out = f.operands(append(out, op), op, r)
		}
	}
	f.code = out
	return branches
}

func instruction(out []byte, op byte, index int) []byte {
	return wasm.AppendUint(append(out, op), index)
}

func constant(out []byte, n int) []byte { return wasm.AppendInt(append(out, wasm.OpI32Const), n) }

// enter writes: depth = the caller's depth + this frame.
func (f *function) enter(out []byte) []byte {
	out = constant(instruction(out, wasm.OpGlobalGet, f.depthGlobal()), frameWords+f.locals)
	return instruction(append(out, wasm.OpI32Add), wasm.OpLocalSet, f.depthLocal())
}

func (f *function) spendCost(out []byte) []byte {
	return f.spend(constant(instruction(out, wasm.OpGlobalGet, f.fuelGlobal()), f.cost))
}

// spendLength spends one for each 64 of the length on top of the stack, and leaves it there.
func (f *function) spendLength(out []byte) []byte {
	out = instruction(instruction(out, wasm.OpLocalTee, f.scratchLocal()), wasm.OpGlobalGet, f.fuelGlobal())
	out = constant(instruction(out, wasm.OpLocalGet, f.scratchLocal()), 6)
	return f.spend(append(out, wasm.OpI32ShrU))
}

// spend follows the fuel and a cost on the stack with: fuel -= cost; if fuel < 0 { fuel = tick(depth) }.
func (f *function) spend(out []byte) []byte { return append(f.refuel(f.ifSpent(out)), wasm.OpEnd) }

func (f *function) ifSpent(out []byte) []byte {
	out = instruction(append(out, wasm.OpI32Sub), wasm.OpGlobalSet, f.fuelGlobal())
	out = constant(instruction(out, wasm.OpGlobalGet, f.fuelGlobal()), 0)
	return append(out, wasm.OpI32LtS, wasm.OpIf, wasm.TypeNone)
}

func (f *function) refuel(out []byte) []byte {
	out = instruction(instruction(out, wasm.OpGlobalGet, f.depthGlobal()), wasm.OpCall, len(f.Imports))
	return instruction(out, wasm.OpGlobalSet, f.fuelGlobal())
}
