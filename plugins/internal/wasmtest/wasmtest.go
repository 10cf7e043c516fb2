// Package wasmtest assembles and runs small modules, so that tests of the sandbox need no toolchain.
package wasmtest

import (
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// The value types.
const (
	I32 = 0x7f
	I64 = 0x7e
)

// Code is a run of instructions.
type Code = []byte

// The instructions without operands that tests use.
var (
	Unreachable = Code{0x00}
	Drop        = Code{0x1a}
	Eqz         = Code{0x45}
	LessThan    = Code{0x48}
	Add         = Code{0x6a}
	Sub         = Code{0x6b}
	Load        = Code{0x28, 0, 0}
	Store       = Code{0x36, 0, 0}
	MemoryGrow  = Code{0x40, 0}
	MemoryCopy  = Code{0xfc, 10, 0, 0}
	MemoryFill  = Code{0xfc, 11, 0}
	NullRef     = Code{0xd0, 0x70}
	TableGrow   = Code{0xfc, 15, 0}
	TableSize   = Code{0xfc, 16, 0}
	TableFill   = Code{0xfc, 17, 0}
)

// Uint encodes an index or a count.
func Uint(n int) Code { return wasm.AppendUint(nil, n) }

func signed(op byte, n int64) Code { return wasm.AppendInt(Code{op}, n) }

// Const pushes an i32.
func Const(n int32) Code { return signed(0x41, int64(n)) }

// Const64 pushes an i64.
func Const64(n int64) Code { return signed(0x42, n) }

// Place pushes the i64 by which a plugin returns a buffer.
func Place(address, length uint32) Code { return signed(0x42, int64(address)<<32|int64(length)) }

// Op is an instruction with one index.
func Op(op byte, index int) Code { return append(Code{op}, Uint(index)...) }

// Call calls a function. Imports come first in the numbering.
func Call(function int) Code { return Op(0x10, function) }

// Get pushes a local.
func Get(local int) Code { return Op(0x20, local) }

// Set pops into a local.
func Set(local int) Code { return Op(0x21, local) }

// Seq joins instructions.
func Seq(code ...Code) Code { return slices.Concat(code...) }

// Forever repeats its body.
func Forever(body ...Code) Code { return Seq(Code{0x03, 0x40}, Seq(body...), Code{0x0c, 0, 0x0b}) }

// While repeats its body for as long as that ends with a true value.
func While(body ...Code) Code { return Seq(Code{0x03, 0x40}, Seq(body...), Code{0x0d, 0, 0x0b}) }

// If runs its body if the value on the stack is true.
func If(body ...Code) Code { return Seq(Code{0x04, 0x40}, Seq(body...), Code{0x0b}) }

// Func is a function, which is exported if it has a name. With From it is imported instead.
type Func struct {
	From, Name      string
	Params, Results []byte
	// Locals counts further i32 locals.
	Locals int
	Body   Code
}

// Module has one memory, one mutable i32 global, and one table that starts with all its functions.
type Module struct {
	// Funcs has the imports first.
	Funcs []Func
	Pages int
	// Start makes the last function the start function.
	Start bool
	// Data lies at address 0.
	Data []byte
}

func sized(content []byte) []byte { return append(Uint(len(content)), content...) }

// Section encodes a section that is a vector.
func Section(id byte, entries ...[]byte) []byte {
	return append([]byte{id}, sized(Seq(Uint(len(entries)), Seq(entries...)))...)
}

// Header starts every module.
const Header = wasm.Header

// Bytes encodes the module. Each function has the type of its own number.
func (m Module) Bytes() []byte {
	var types, imports, functions, bodies [][]byte
	exports := [][]byte{Seq(sized([]byte("memory")), Code{2, 0})}
	elements := Uint(len(m.Funcs))
	for i, f := range m.Funcs {
		types = append(types, Seq(Code{0x60}, sized(f.Params), sized(f.Results)))
		elements = append(elements, Uint(i)...)
		if f.From != "" {
			imports = append(imports, Seq(sized([]byte(f.From)), sized([]byte(f.Name)), Op(0, i)))
			continue
		}
		functions = append(functions, Uint(i))
		bodies = append(bodies, sized(Seq(Code{1}, Uint(f.Locals), Code{I32}, f.Body, Code{0x0b})))
		if f.Name != "" {
			exports = append(exports, Seq(sized([]byte(f.Name)), Op(0, i)))
		}
	}
	var start []byte
	if m.Start {
		start = append([]byte{8}, sized(Uint(len(m.Funcs)-1))...)
	}
	atZero := Seq(Code{0}, Const(0), Code{0x0b})
	return Seq([]byte(Header), Section(1, types...), Section(2, imports...), Section(3, functions...),
		Section(4, Seq(Code{0x70, 0}, Uint(len(m.Funcs)))), Section(5, Op(0, max(m.Pages, 1))),
		Section(6, Seq(Code{I32, 1}, Const(0), Code{0x0b})), Section(7, exports...), start,
		Section(9, Seq(atZero, elements)), Section(10, bodies...), Section(11, Seq(atZero, sized(m.Data))))
}
