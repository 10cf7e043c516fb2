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
	for i, signature := range m.signatures {
		f.index = len(m.Imports) + i
		f.rewrite(&wasm.Reader{Rest: r.Vector()}, m.types[signature])
		wasm.AtMost(len(out)+len(f.code), maxGuardedBytes, "bytes of code or more once guarded")
		out = append(append(wasm.AppendUint(out, len(f.head)+len(f.code)), f.head...), f.code...)
	}
	return out
}

// function rewrites one body after another, in the same buffers.
type function struct {
	*rewriter
	tally
	index      int
	head, code []byte
	// locals counts the original's. The two added ones come after them.
	locals int
	// cost is spent at the entry and at each loop head. Between two such places the function runs at
	// most its whole body, so a cost in step with its size bounds the work that fuel buys.
	cost int
	// startsWithLoop says that every call reaches a loop head first, so the entry need not spend too.
	startsWithLoop bool
	blocks         []block
}

func (f *function) depthLocal() int   { return f.locals }
func (f *function) scratchLocal() int { return f.locals + 1 }

func (f *function) rewrite(r *wasm.Reader, signature arity) {
	f.atMost(len(r.Rest), maxBodyBytes, "bytes")
	f.tally = tally{addresses: f.addresses}
	f.cost, f.locals = 1+len(r.Rest)/bytesPerFuel, signature.params
	groups := r.Count(maxLocals, "locals in one function")
	f.head = wasm.AppendUint(f.head[:0], groups+1)
	for range groups {
		n := r.U32()
		f.locals += int(min(n, 1<<30))
		f.atMost(f.locals, maxLocals, "locals")
		f.head = append(wasm.AppendUint(f.head, n), r.ValueType())
	}
	f.head = append(f.head, 2, wasm.TypeI32)
	f.cost += f.locals / frameWords

	f.allLocals += f.locals
	wasm.AtMost(f.allLocals, maxModuleLocals, "locals")

	f.addresses.reset(f.locals)
	f.instructions(r, signature)
	r.Finish()
	f.countSpending(f.globals)
	f.estimate(f.index)
	if f.calls > 0 {
		f.head = f.enter(f.head)
	}
	if tall := f.operandWords() > 0; tall || !f.startsWithLoop {
		f.cost += f.operandWords() / frameWords
		f.head = f.spendCost(f.head)
	}
}

// instructions copies the body to f.code, and keeps the tally.
func (f *function) instructions(r *wasm.Reader, signature arity) {
	out := f.code[:0]
	f.startsWithLoop, f.blocks = false, append(f.blocks[:0], block{arity: arity{results: signature.results}})
	straight, blocks, instructions := true, 0, 0
	for len(f.blocks) > 0 {
		op := r.Byte()
		instructions++
		f.atMost(instructions, maxInstructions, "instructions or more")
		f.count(op)
		if straight && op != wasm.OpBlock && op < wasm.OpDrop {
			straight, f.startsWithLoop = false, op == wasm.OpLoop
		}
		switch op {
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			blocks++
			f.atMost(blocks, maxBlocks, "blocks or more")
			out = f.open(out, op, r)
		case wasm.OpEnd:
			out = f.close(out)
		case wasm.OpElse:
			f.otherwise()
			out = append(out, op)
		case wasm.OpReturn:
			f.countBranch(f.blocks[0].arity)
			out = append(out, op)
		case wasm.OpBr, wasm.OpBrIf:
			out = wasm.AppendUint(append(out, op), f.label(r))
		case wasm.OpBrTable:
			cases := r.Count(maxEntries, "labels in one branch")
			instructions += cases
			out = instruction(out, op, cases)
			for range cases + 1 {
				out = wasm.AppendUint(out, f.label(r))
			}
		case wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee:
			local := r.Index(f.locals, "local")
			f.addresses.useLocal(op, local)
			out = instruction(out, op, local)
		case wasm.OpCall, wasm.OpCallIndirect:
			// Telling each callee the depth spares every way out of a function from undoing it.
			f.countCall(f.callee(op, *r), f.globals)
			out = instruction(instruction(out, wasm.OpLocalGet, f.depthLocal()), wasm.OpGlobalSet, f.depthGlobal())
			out = f.operands(append(out, op), op, r)
		case wasm.OpMisc:
			sub := r.U32()
			if takesLength(sub) {
				f.countSpending(f.globals)
				f.push(-1)
				out = f.spendLength(out)
			} else if sub == wasm.TableSize {
				f.push(1)
			}
			out = miscOperands(wasm.AppendUint(append(out, op), sub), sub, r)
		case wasm.OpVector:
			f.push(vectorEffect(*r))
			out = f.operands(append(out, op), op, r)
		default:
			out = f.operands(append(out, op), op, r)
		}
		if op == wasm.OpUnreachable || op == wasm.OpBr || op == wasm.OpBrTable || op == wasm.OpReturn {
			f.path = noPath
		}
		f.atMost(len(out), 2*maxBodyBytes, "bytes or more once guarded")
	}
	f.code = out
}

// callee looks ahead for the type of what is called.
func (f *function) callee(op byte, r wasm.Reader) arity {
	if op == wasm.OpCallIndirect {
		return f.types[r.Index(len(f.types), "type")]
	}
	index := r.Index(len(f.imported)+len(f.signatures), "function")
	if index < len(f.imported) {
		return f.types[f.imported[index]]
	}
	return f.types[f.signatures[index-len(f.imported)]]
}

// operandWords is what a tall operand stack adds to the frame. The interpreter has no other bound on it.
func (f *function) operandWords() int { return max(f.tallest-freeOperands, 0) }

func instruction(out []byte, op byte, index int) []byte {
	return wasm.AppendUint(append(out, op), index)
}

func constant(out []byte, n int) []byte { return wasm.AppendInt(append(out, wasm.OpI32Const), n) }

// enter writes: depth = the caller's depth + this frame.
func (f *function) enter(out []byte) []byte {
	out = constant(instruction(out, wasm.OpGlobalGet, f.depthGlobal()), frameWords+f.locals+f.operandWords())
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
