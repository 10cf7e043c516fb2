package tune

import (
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// Go cuts a function into pieces, and starts it with a branch table on its first parameter, pc. That
// lets a goroutine resume after a call. But every jump, an if included, also goes through the table:
// it sets pc and goes round a loop that holds the whole function.

// The locals of a function of Go's.
const (
	pcLocal    = 0
	stackLocal = 1
)

// opJump stands for such a jump. Its operand is a piece.
const opJump = 0xff

type piece struct {
	code []instruction
	next []int
	// pc is the lowest that leads here.
	pc int
	// live has a bit for each local that is read before it is set.
	live uint64
}

// dispatch is a function in that shape.
type dispatch struct {
	before, after []instruction
	// pieces ends with an empty one, into which the last of the function's falls.
	pieces []piece
	// table gives the piece for each pc.
	table []int
}

func (f *function) findDispatch() (*dispatch, bool) {
	at := slices.IndexFunc(f.code, func(in instruction) bool { return in.op == wasm.OpBrTable })
	if at < 2 || f.code[at-1] != (instruction{wasm.OpLocalGet, pcLocal}) || f.code[at+1].op != wasm.OpEnd {
		return nil, false
	}
	// The table's labels name the blocks around it, from the inside out, and each at least once.
	d, start := &dispatch{}, at-1
	for pc, target := range f.tables[f.code[at].n] {
		if pc == 0 || target != f.code[start].n {
			if start--; start < 0 || f.code[start] != (instruction{wasm.OpBlock, target}) || f.types[target] != void {
				return nil, false
			}
			d.pieces = append(d.pieces, piece{pc: pc})
		}
		d.table = append(d.table, len(d.pieces)-1)
	}
	first, loop := f.code[start].n, label(-1)
	if start > 0 && f.code[start-1].op == wasm.OpLoop && f.types[f.code[start-1].n] == void {
		start--
		loop = f.code[start].n
	}
	d.before = f.code[:start]
	if slices.ContainsFunc(d.before, func(in instruction) bool { return in.op == wasm.OpLoop }) {
		return nil, false
	}
	// Labels are numbered as they open, so these are the loop's and the table's.
	taken := func(target label) bool { return target == loop || target >= first && target <= f.code[at+1].n }
	end := at + 1
	for i := range d.pieces {
		from := end + 1
		end = from + slices.IndexFunc(f.code[from:], func(in instruction) bool { return in.op == wasm.OpEnd && in.n <= f.code[at+1].n })
		if !d.read(f, i, f.code[from:end], loop, taken) {
			return nil, false
		}
	}
	// Go ends the code with an unreachable: after the loop, or else in the last piece.
	if d.after = f.code[end+1:]; loop < 0 {
		d.after = f.code[end-1:]
	}
	d.pieces = append(d.pieces, piece{})
	return d, startsWith(d.after, wasm.OpUnreachable) && !slices.Contains(d.after, instruction{wasm.OpLocalGet, pcLocal})
}

// read fills in a piece. It fails for code that uses pc, the loop or the blocks in any other way.
func (d *dispatch) read(f *function, index int, code []instruction, loop label, taken func(label) bool) bool {
	p := &d.pieces[index]
	p.code = make([]instruction, 0, len(code)+1)
	jump := func(to int) { p.code, p.next = append(p.code, instruction{opJump, int64(to)}), append(p.next, to) }
	for i := 0; i < len(code); i++ {
		switch in := code[i]; {
		case startsWith(code[i:], wasm.OpI32Const, wasm.OpLocalSet, wasm.OpBr) && code[i+1].n == pcLocal && code[i+2].n == loop:
			jump(d.table[min(uint64(in.n), uint64(len(d.table)-1))])
			i += 2
			continue
		case (in.op == wasm.OpBr || in.op == wasm.OpBrIf) && taken(in.n), in.op == wasm.OpBrTable && slices.ContainsFunc(f.tables[in.n], taken):
			return false
		case in.op == wasm.OpEnd && endsWith(code[:i], wasm.OpCall, wasm.OpGlobalGet, wasm.OpLocalSet, wasm.OpBrIf):
			// Within an if, only a panic or a growth of the stack may unwind, and both always do. Saying
			// so keeps the locals in registers across each check for nil.
			p.code = append(p.code, instruction{op: wasm.OpUnreachable})
		case in == instruction{wasm.OpLocalGet, pcLocal}:
			// An indirect call borrows pc for a moment.
			if !endsWith(code[:i], wasm.OpLocalSet, wasm.OpI32Const) || code[i-2].n != pcLocal {
				return false
			}
		}
		p.code = append(p.code, code[i])
	}
	if !endsWith(p.code, opJump) && !endsWith(p.code, wasm.OpReturn) && !endsWith(p.code, wasm.OpUnreachable) {
		jump(index + 1)
	}
	return true
}

// entries says at which pieces a call can start. A goroutine loses its locals while it waits, so it
// cannot resume at a piece that needs any. Too few rounds would only keep an entry too many.
func (d *dispatch) entries() []bool {
	const rounds = 3
	for range rounds {
		for i := len(d.pieces) - 1; i >= 0; i-- {
			p, set := &d.pieces[i], uint64(1<<pcLocal|1<<stackLocal)
			for _, in := range p.code {
				switch in.op {
				case wasm.OpLocalGet:
					p.live |= 1 << in.n &^ set
				case wasm.OpLocalSet, wasm.OpLocalTee:
					set |= 1 << in.n
				case opJump:
					p.live |= d.pieces[in.n].live &^ set
				}
			}
		}
	}
	entries := make([]bool, len(d.pieces))
	for i := range len(d.pieces) - 1 {
		entries[i] = i == 0 || d.pieces[i].live == 0 || endsWith(d.pieces[i-1].code, wasm.OpBrIf, opJump)
	}
	return entries
}
