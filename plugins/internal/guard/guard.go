// Package guard rewrites a WebAssembly module so that it cannot outrun its limits.
//
// Function entries, loop heads and bulk operations spend fuel from an added global, and call the
// host when it runs out; the host reads its clock there, and the depth that calls count in a second
// global. Tables get a maximum.
//
// Each part of the module is checked before it is rewritten: every count against the bytes that are
// left and a cap, and every index against the original module, so that a guest cannot name what is
// added. Indexes are written anew in their shortest form, so the runtime cannot read a byte as an
// instruction that this package read as an operand. Checking types is left to the runtime.
package guard

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// The names by which a guarded module and its host meet.
const (
	Namespace = "jostle_guard"
	// Tick is an import, (depth i32) -> i32, that returns fresh fuel or does not return.
	Tick = "tick"
	// Depth is an exported global that the host sets to zero before each call.
	Depth = "jostle_guard.depth"
)

const (
	// Fuel is what Tick should return: at most a few milliseconds of work.
	Fuel = 1 << 15
	// MaxDepth is where Tick should stop a guest, in words of stack. A frame costs fuel by its size,
	// so the stack grows by at most as much again before the next Tick.
	MaxDepth = Fuel * 2 * frameWords
)

// The caps on a module. They bound the work of reading and tuning it. Cost bounds that of compiling.
const (
	MaxModuleBytes  = 64 << 20
	maxBodyBytes    = 16 << 20
	maxGuardedBytes = 96 << 20
	maxInstructions = 6_000_000 // in one function
	maxEntries      = 250_000   // in a section, a table, or all element segments together
	maxImports      = 256
	maxTables       = 4
	maxGlobals      = 2_000
	maxParams       = 128
	maxResults      = 128
	maxLocals       = 50_000
	maxBlocks       = 250_000
	// The runtime writes code for each type, and a byte for each local, before it can be stopped.
	maxTypeValues   = 8_000_000
	maxModuleLocals = 1 << 27
)

const (
	// frameWords is what a call takes of the stack beside its locals.
	frameWords   = 8
	bytesPerFuel = 256
	// freeOperands is how tall the operand stack may grow before it counts as part of the frame.
	freeOperands = 256
)

// Module is a guarded module, with what the host must know before it runs it.
type Module struct {
	Binary []byte
	// Imports are those of the original module.
	Imports []Import
	// Pages is the size that the memory starts at.
	Pages uint32
	Cost  Cost
}

// Import names an imported function.
type Import struct{ Namespace, Name string }

// Rewrite checks a module and guards it. Custom sections are dropped.
func Rewrite(binary []byte) (guarded *Module, err error) {
	switch {
	case len(binary) > MaxModuleBytes:
		return nil, fmt.Errorf("the module is larger than the limit of %d MiB", MaxModuleBytes>>20)
	case !bytes.HasPrefix(binary, []byte(wasm.Header[:4])):
		return nil, errors.New("this is not a WebAssembly module")
	case len(binary) < len(wasm.Header):
		return nil, wasm.ErrTruncated
	case !bytes.HasPrefix(binary, []byte(wasm.Header)):
		return nil, wasm.Unsupported("the component model")
	}
	defer wasm.Catch(&err)
	m := rewriter{original: binary}
	m.Binary = append(make([]byte, 0, len(binary)+len(binary)/4), wasm.Header...)
	m.sections(&wasm.Reader{Rest: binary[len(wasm.Header):]})
	return &m.Module, nil
}
