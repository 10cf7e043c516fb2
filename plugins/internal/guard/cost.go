package guard

import (
	"slices"
	"time"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// wazero's compiler can be stopped only between two functions, and what one function costs it grows
// faster than the function. So that cost is estimated here, from above. The factors are fitted to the
// shapes in package wasmtest, which the benchmark "load" runs at the limits.

// Cost is an estimate of what loading a module takes.
type Cost struct {
	// Slowest is the longest that one function takes to compile.
	Slowest time.Duration
	// Largest has the bytes that the functions take which need most while they compile, the most first.
	Largest [4]int64
	// Code is the bytes of machine code for the whole module.
	Code int64
	// Interpreting is the bytes that the interpreter needs for the whole module.
	Interpreting int64
	// Costliest is the index of the function that is furthest from compiling.
	Costliest int
	share     float64
}

// What a load may spend on these. The rest of its time and memory is for what can be stopped.
const (
	maxFunctionTime      = 12 * time.Second
	maxCompilerBytes     = 600 << 20
	maxInterpretingBytes = 850 << 20
	// fewestCompilers is 2 because one worker alone never looks whether it should stop.
	fewestCompilers = 2
)

// Compilers returns how many functions may be compiled at once, or 0 if the module may not be compiled.
func (c *Cost) Compilers() int {
	if c.Slowest > maxFunctionTime || c.CompilerBytes(fewestCompilers) > maxCompilerBytes {
		return 0
	}
	if c.CompilerBytes(len(c.Largest)) > maxCompilerBytes/2 {
		return fewestCompilers
	}
	return len(c.Largest)
}

// CompilerBytes is the most that so many workers hold, since each keeps its largest buffers.
func (c *Cost) CompilerBytes(workers int) (sum int64) {
	for _, bytes := range c.Largest[:workers] {
		sum += bytes
	}
	return sum
}

// Interpretable says whether the interpreter can take the module.
func (c *Cost) Interpretable() bool { return c.Interpreting <= maxInterpretingBytes }

// tally counts what makes one function costly.
type tally struct {
	// steps counts the interpreter's operations, and weight the compiler's.
	steps, weight int
	// branches counts the places where control forks or joins.
	branches, calls, loops, nesting int
	path                            path
	addresses                       addresses
	// walked counts the branches that the compiler goes back over, and copied the addresses that it copies.
	walked, copied int64
	// rejoined counts the branches behind each further way to a join, over which every variable is sought.
	rejoined int64
	// height is that of the operand stack or more, and tallest its most.
	height, tallest int
}

func (t *tally) push(n int) {
	t.height = max(t.height+n, 0)
	t.tallest = max(t.tallest, t.height)
}

// count takes in an instruction, but for what depends on its operands.
func (t *tally) count(op byte) {
	t.steps++
	t.addresses.now++
	t.weight += int(weights[op])
	t.push(int(effects[op]))
	switch {
	case op == wasm.OpLocalGet, op == wasm.OpGlobalGet:
		t.walkBack()
	case op >= wasm.OpFirstAccess && op <= wasm.OpLastAccess, op == wasm.OpVector:
		t.walkBack()
		if t.addresses.isNew(op) {
			t.lengthen(0, 1)
		}
	case op == wasm.OpIf, op == wasm.OpBrIf:
		t.lengthen(1, 0)
	}
}

// countCall takes in a call, after which the compiler reads every global again.
func (t *tally) countCall(callee arity, globals int) {
	t.steps += 2
	t.calls++
	t.walkBack()
	t.weight += 2*(callee.params+callee.results) + globals
	t.push(callee.results - callee.params)
}

// countBranch takes in a way into or out of a block, which carries its values along.
func (t *tally) countBranch(target arity) {
	t.steps += 3
	t.fork()
	t.weight += 4 + 2*max(target.params, target.results)
}

// vectorEffect looks ahead for what a vector instruction adds to the operand stack at most.
func vectorEffect(r wasm.Reader) int {
	const store, constant = 11, 12
	switch r.U32() {
	case store:
		return -2
	case constant:
		return 1
	}
	return 0
}

// countSpending takes in the code that the guard adds to spend fuel.
func (t *tally) countSpending(globals int) {
	t.steps += 24
	t.addresses.joined = t.addresses.now
	for range 3 {
		t.fork()
		t.lengthen(1, 0)
	}
	t.weight += 40 + globals
}

// weights is about how many instructions the compiler makes of each, and effects what each adds to the operand stack at most.
var weights, effects = func() (weights, effects [256]int8) {
	set := func(weight, effect int8, first, last byte) {
		for op := int(first); op <= int(last); op++ {
			weights[op], effects[op] = weight, effect
		}
	}
	set(1, 0, 0, 0xff)
	set(4, 0, wasm.OpUnreachable, wasm.OpReturn)
	set(0, 0, wasm.OpNop, wasm.OpNop)
	set(8, -1, wasm.OpIf, wasm.OpIf)
	set(8, -1, wasm.OpBrIf, wasm.OpBrTable)
	set(8, 0, wasm.OpCall, wasm.OpCall)
	set(45, -1, wasm.OpCallIndirect, wasm.OpCallIndirect)
	set(0, -1, wasm.OpDrop, wasm.OpDrop)
	set(4, -2, wasm.OpSelect, wasm.OpSelectTyped)
	set(0, 1, wasm.OpLocalGet, wasm.OpLocalGet)
	set(0, -1, wasm.OpLocalSet, wasm.OpLocalSet)
	set(0, 0, wasm.OpLocalTee, wasm.OpLocalTee)
	set(1, 1, wasm.OpGlobalGet, wasm.OpGlobalGet)
	set(2, -1, wasm.OpGlobalSet, wasm.OpGlobalSet)
	set(16, 0, wasm.OpTableGet, wasm.OpTableGet)
	set(16, -2, wasm.OpTableSet, wasm.OpTableSet)
	set(12, 0, wasm.OpFirstAccess, wasm.OpFirstStore-1)
	set(12, -2, wasm.OpFirstStore, wasm.OpLastAccess)
	set(12, 0, wasm.OpMemoryGrow, wasm.OpMemoryGrow)
	set(3, 1, wasm.OpMemorySize, wasm.OpMemorySize)
	set(1, 1, wasm.OpI32Const, wasm.OpF64Const)
	set(2, 0, wasm.OpFirstNumeric, wasm.OpLastNumeric)
	// The comparisons and the arithmetic on two operands, and among those the divisions.
	for _, ops := range [][2]byte{{0x46, 0x4f}, {0x51, 0x66}, {0x6a, 0x78}, {0x7c, 0x8a}, {0x92, 0x98}, {0xa0, 0xa6}} {
		set(2, -1, ops[0], ops[1])
	}
	for _, ops := range [][2]byte{{0x6d, 0x70}, {0x7f, 0x82}, {0x96, 0x98}, {0xa4, 0xa6}} {
		set(16, -1, ops[0], ops[1])
	}
	// The conversions between integers and floats.
	set(24, 0, 0xa8, 0xab)
	set(24, 0, 0xae, 0xba)
	set(1, 1, wasm.OpRefNull, wasm.OpRefNull)
	set(8, 1, wasm.OpRefFunc, wasm.OpRefFunc)
	set(60, 0, wasm.OpMisc, wasm.OpMisc)
	set(14, 0, wasm.OpVector, wasm.OpVector)
	return weights, effects
}()

// The interpreter keeps each step, and has those of one function several times over while it reads it.
const (
	keptStepBytes    = 75
	readingStepBytes = 200
)

// typeValueBytes is the machine code that passes one parameter or result between the host and a guest.
const typeValueBytes = 32

// estimate adds the function that was just read to the module's cost.
func (f *function) estimate(index int) {
	variables, branches, weight := float64(f.locals+f.globals+f.tallest+4), float64(f.branches+1), float64(f.weight+f.locals)
	crossings, nesting := variables*branches, float64(f.nesting)
	// Each variable may need a place of its own at each join, and be saved at each call.
	bytes := 500*weight + 2000*branches + crossings*(150+variables/8) + 20*variables*float64(f.calls) + 40*float64(f.copied)
	nanoseconds := 2000*weight + 2*weight*variables + 2*branches*branches + 40*float64(f.walked) + 100*float64(f.copied) +
		25*variables*float64(f.rejoined) +
		crossings*(300+3*variables+30*nesting+nesting*nesting/10+4*float64(f.loops))

	c := &f.Cost
	c.Slowest = max(c.Slowest, time.Duration(min(nanoseconds, float64(time.Hour))))
	if last := len(c.Largest) - 1; int64(bytes) > c.Largest[last] {
		c.Largest[last] = int64(bytes)
		slices.Sort(c.Largest[:])
		slices.Reverse(c.Largest[:])
	}
	if share := max(nanoseconds/float64(maxFunctionTime), bytes/maxCompilerBytes); share > c.share {
		c.share, c.Costliest = share, index
	}
	c.Code += int64(4*weight + 2*crossings)
	steps := int64(f.steps + f.locals)
	c.Interpreting += keptStepBytes*steps + readingStepBytes*max(steps-f.mostSteps, 0)
	f.mostSteps = max(f.mostSteps, steps)
}
