package wasmtest

import "bytes"

// Shape makes plugins that are costly to load in one way, the more so the larger n is.
type Shape struct {
	Name  string
	Funcs func(n int) []Func
}

// Plugin returns a working plugin that has the shape's functions, and never calls them.
func (s Shape) Plugin(n int) []byte { return Plugin{Extra: s.Funcs(n)}.Bytes() }

// Largest returns, to a twentieth, the largest n up to most whose plugin fits. It is 0 if none does.
func (s Shape) Largest(most int, fits func(binary []byte) bool) int {
	low, high := 0, 1
	for ; high <= most && fits(s.Plugin(high)); high *= 4 {
		low = high
	}
	for high = min(high, most+1); high-low > max(low/20, 1); {
		if middle := (low + high) / 2; fits(s.Plugin(middle)) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func times(n int, code ...Code) Code { return bytes.Repeat(Seq(code...), n) }

func each(n int, code func(i int) Code) (all Code) {
	for i := range n {
		all = append(all, code(i)...)
	}
	return all
}

func one(locals int, code ...Code) []Func {
	return []Func{{Params: []byte{I32}, Locals: locals, Body: Seq(code...)}}
}

func copies(n int, funcs []Func) (all []Func) {
	for range n {
		all = append(all, funcs...)
	}
	return all
}

var (
	openBlock, openLoop, closeBlock = Code{0x02, 0x40}, Code{0x03, 0x40}, Code{0x0b}

	// unknown pushes a value that the compiler cannot foresee, and keep makes it compute one.
	unknown, keep = Get(0), Op(0x24, 0)
	leaveIf       = Seq(unknown, Op(0x0d, 0))
	callSelf      = Seq(unknown, Call(FirstExtra))
)

func changeAll(locals int) Code {
	return each(locals, func(i int) Code { return Seq(Get(i+1), unknown, Add, Set(i+1)) })
}

func useAll(locals int) Code { return each(locals, func(i int) Code { return Seq(Get(i+1), keep) }) }

func loads(n int) []Func { return one(0, unknown, times(n, Load), keep) }

func joins(locals, n int) []Func {
	return one(locals, changeAll(locals), openBlock, times(n, leaveIf), changeAll(locals), closeBlock, useAll(locals))
}

// Shapes are the worst that are known.
var Shapes = []Shape{
	{"loads", loads},
	{"sums", func(n int) []Func { return one(0, unknown, times(n, unknown, Add), keep) }},
	{"divisions", func(n int) []Func { return one(0, unknown, times(n, unknown, Code{0x6d}), keep) }},
	{"conversions", func(n int) []Func { return one(0, unknown, times(n, Code{0xb3, 0xa9}), keep) }},
	{"fills", func(n int) []Func { return one(0, times(n, unknown, unknown, unknown, MemoryFill)) }},
	{"calls", func(n int) []Func { return one(0, times(n, callSelf)) }},
	{"indirect calls", func(n int) []Func { return one(0, times(n, unknown, unknown, Code{0x11, FirstExtra, 0})) }},
	{"operands", func(n int) []Func { return one(0, times(n, unknown, Load), times(n, callSelf), times(n, keep)) }},
	{"live locals", func(n int) []Func { return one(n, changeAll(n), useAll(n)) }},
	{"exits", func(n int) []Func { return one(0, openBlock, times(n, leaveIf), closeBlock) }},
	{"ifs", func(n int) []Func { return one(0, times(n, unknown, If(unknown, keep))) }},
	{"cases", func(n int) []Func {
		return one(0, times(n+1, openBlock), unknown, Op(0x0e, n), each(n+1, Uint), times(n+1, closeBlock, unknown, keep))
	}},
	{"checked addresses", func(n int) []Func {
		return one(0, times(n, unknown, Load, Load, keep), times(n, openBlock, leaveIf, closeBlock))
	}},
	{"one address at joins", func(n int) []Func {
		return one(0, times(n, unknown, Load, keep, unknown, Load, If()))
	}},
	{"loops", func(n int) []Func { return one(0, times(n, While(unknown))) }},
	{"nested loops", func(n int) []Func {
		return one(20, times(n, openLoop), changeAll(20), times(n, leaveIf, closeBlock), useAll(20))
	}},
	{"locals through loops", func(n int) []Func { return one(n, changeAll(n), times(100, While(unknown)), useAll(n)) }},
	{"locals through ifs", func(n int) []Func { return one(n, changeAll(n), times(n, unknown, If(callSelf)), useAll(n)) }},
	{"locals at a join", func(n int) []Func { return joins(n, 100) }},
	{"exits to a join", func(n int) []Func { return joins(100, n) }},
	{"locals handed on", func(n int) []Func {
		return one(n+1, While(each(n, func(i int) Code { return Seq(Get(i+2), Set(i+1)) }), unknown), useAll(n))
	}},
	{"many long functions", func(n int) []Func { return copies(n, loads(10_000)) }},
	{"many slow functions", func(n int) []Func { return copies(n, joins(400, 100)) }},
	{"many conversions", func(n int) []Func { return copies(n, one(0, unknown, times(2000, Code{0xb3, 0xa9}), keep)) }},
	{"many calls", func(n int) []Func { return copies(n, one(0, times(2000, callSelf))) }},
	{"many empty loops", func(n int) []Func { return copies(n, one(0, times(50, openLoop, closeBlock))) }},
	{"many idle instructions", func(n int) []Func { return copies(n, one(0, times(100_000, unknown, Drop))) }},
	{"many locals", func(n int) []Func { return copies(n, one(10_000)) }},
	{"many types", func(n int) []Func { return copies(n, []Func{{Params: times(128, Code{I64})}}) }},
	{"many functions beside a costly one", func(n int) []Func { return append(joins(3000, 300), copies(n, loads(1000))...) }},
}
