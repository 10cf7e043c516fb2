package tune

import "github.com/jostle/jostle/plugins/internal/wasm"

// Processors predict a few conditional branches far better than the indirect one of a branch table,
// so a table with few cases becomes comparisons, as native compilers make it.
const maxComparisons = 8

// tableCase is an entry of a table that is not its default.
type tableCase struct {
	number int64
	target label
}

func (f *function) lowerTables() {
	out := make([]instruction, 0, len(f.code))
	for _, in := range f.code {
		cases, otherwise, few := f.fewCases(in)
		if !few {
			out = append(out, in)
			continue
		}
		out = append(out, instruction{wasm.OpLocalSet, f.scratch(0)})
		for _, c := range cases {
			out = append(out, instruction{wasm.OpLocalGet, f.scratch(0)}, instruction{wasm.OpI32Const, c.number})
			out = append(out, instruction{op: wasm.OpI32Eq}, instruction{wasm.OpBrIf, c.target})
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
