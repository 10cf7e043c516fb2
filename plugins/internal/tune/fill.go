package tune

import "github.com/jostle/jostle/plugins/internal/wasm"

// wazero fills memory by doubling, with a call for each step, so clearing a small allocation takes
// several. Between these lengths, zeros are stored a word at a time instead.
const wordBytes, maxStoredZeros = 8, 128

// maxLoweredFills keeps a function that is made of fills from swelling.
const maxLoweredFills = 16

func (f *function) lowerFills() {
	out := make([]instruction, 0, len(f.code))
	lowered := 0
	for _, in := range f.code {
		if in.op == wasm.OpMisc && f.verbatim[in.n][0] == wasm.MemoryFill && lowered < maxLoweredFills {
			lowered++
			out = f.appendFill(out, in)
		} else {
			out = append(out, in)
		}
	}
	f.code = out
}

func (f *function) appendFill(out []instruction, fill instruction) []instruction {
	address, value, length := f.scratch(0), f.scratch(1), f.scratch(2)
	done, other, again := f.newLabel(void), f.newLabel(void), f.newLabel(void)
	get := func(local int64) instruction { return instruction{wasm.OpLocalGet, local} }
	number := func(n int64) instruction { return instruction{wasm.OpI32Const, n} }
	add, sub, greater := instruction{op: wasm.OpI32Add}, instruction{op: wasm.OpI32Sub}, instruction{op: wasm.OpI32GtU}
	zero, store := instruction{op: wasm.OpI64Const}, instruction{op: wasm.OpI64Store}
	return append(out, []instruction{
		{wasm.OpLocalSet, length}, {wasm.OpLocalSet, value}, {wasm.OpLocalSet, address},
		{wasm.OpBlock, done}, {wasm.OpBlock, other},
		get(value), {wasm.OpBrIf, other},
		get(length), number(wordBytes), sub, number(maxStoredZeros - wordBytes), greater, {wasm.OpBrIf, other},
		// The first word traps for an address that is out of bounds, before any sum can wrap round.
		get(address), zero, store,
		{wasm.OpLoop, again},
		get(address), get(length), number(wordBytes), sub, {wasm.OpLocalTee, length}, add, zero, store,
		get(length), number(wordBytes), greater, {wasm.OpBrIf, again},
		{wasm.OpEnd, again}, {wasm.OpBr, done},
		{wasm.OpEnd, other}, get(address), get(value), get(length), fill,
		{wasm.OpEnd, done},
	}...)
}
