package tune

import "github.com/jostle/jostle/plugins/internal/wasm"

// Processors predict a few conditional branches far better than the indirect one of a branch table,
// so a table with few cases becomes comparisons, as native compilers make it. Where the cases only
// pick a constant, as in a match from one character to another, no branch is needed at all.
const maxComparisons = 8

// tableCase is an entry of a table that is not its default.
type tableCase struct {
	number int64
	target label
}

func (f *function) lowerTables() {
	// after holds the code that follows each block.
	after := make([][]instruction, len(f.types))
	for i, in := range f.code {
		if in.op == wasm.OpBlock && f.types[in.n] == void {
			after[in.n] = f.code[:0]
		} else if in.op == wasm.OpEnd && after[in.n] != nil {
			after[in.n] = f.code[i+1:]
		}
	}
	out := make([]instruction, 0, len(f.code))
	for _, in := range f.code {
		cases, otherwise, few := f.fewCases(in)
		if !few {
			out = append(out, in)
			continue
		}
		out = append(out, instruction{wasm.OpLocalSet, f.scratch(0)})
		if picked, ok := f.appendSelects(out, cases, otherwise, after); ok {
			out = picked
			continue
		}
		for _, c := range cases {
			out = append(f.appendTest(out, c, wasm.OpI32Eq), instruction{wasm.OpBrIf, c.target})
		}
		out = append(out, instruction{wasm.OpBr, otherwise})
	}
	f.code = out
}

func (f *function) fewCases(in instruction) (cases []tableCase, otherwise label, few bool) {
	if in.op != wasm.OpBrTable {
		return nil, 0, false
	}
	labels := f.tables[in.n]
	otherwise = labels[len(labels)-1]
	for number, target := range labels {
		if target == otherwise {
			continue
		}
		if cases = append(cases, tableCase{int64(number), target}); len(cases) > maxComparisons {
			return nil, 0, false
		}
	}
	return cases, otherwise, true
}

func (f *function) appendTest(out []instruction, c tableCase, op byte) []instruction {
	return append(out, instruction{wasm.OpLocalGet, f.scratch(0)}, instruction{wasm.OpI32Const, c.number}, instruction{op: op})
}

// pick is code that sets a local to a constant, and goes on at a label.
type pick struct {
	constant instruction
	local    int64
	then     label
}

func findPick(target label, after [][]instruction) (pick, bool) {
	code := after[target]
	branches := startsWith(code, wasm.OpI32Const, wasm.OpLocalSet, wasm.OpBr)
	if branches || startsWith(code, wasm.OpI32Const, wasm.OpLocalSet, wasm.OpEnd) && after[code[2].n] != nil {
		return pick{code[0], code[1].n, code[2].n}, true
	}
	return pick{}, false
}

// appendSelects fails unless all cases pick for one local and meet again, and the default does the
// same or goes straight there.
func (f *function) appendSelects(out []instruction, cases []tableCase, otherwise label, after [][]instruction) ([]instruction, bool) {
	if len(cases) == 0 {
		return nil, false
	}
	first, ok := findPick(cases[0].target, after)
	if !ok || f.types[first.then] != void {
		return nil, false
	}
	agrees := func(p pick) bool { return p.local == first.local && p.then == first.then }
	if fallback, ok := findPick(otherwise, after); ok && agrees(fallback) {
		out = append(out, fallback.constant, instruction{wasm.OpLocalSet, first.local})
	} else if otherwise != first.then {
		return nil, false
	}
	for _, c := range cases {
		p, ok := findPick(c.target, after)
		if !ok || !agrees(p) {
			return nil, false
		}
		// A difference serves as the condition, since wazero works out a comparison twice for a select.
		out = f.appendTest(append(out, instruction{wasm.OpLocalGet, p.local}, p.constant), c, wasm.OpI32Sub)
		out = append(out, instruction{op: wasm.OpSelect}, instruction{wasm.OpLocalSet, p.local})
	}
	return append(out, instruction{wasm.OpBr, first.then}), true
}
