package guard

import "github.com/jostle/jostle/plugins/internal/wasm"

// operands copies what follows an instruction that does not depend on the function it is in.
func (m *rewriter) operands(out []byte, op byte, r *wasm.Reader) []byte {
	switch {
	case op >= wasm.OpFirstNumeric && op <= wasm.OpLastNumeric:
		return out
	case op >= wasm.OpFirstAccess && op <= wasm.OpLastAccess:
		return memoryAccess(out, r)
	}
	switch op {
	case wasm.OpUnreachable, wasm.OpNop, wasm.OpElse, wasm.OpReturn, wasm.OpDrop, wasm.OpSelect, wasm.OpRefIsNull:
		return out
	case wasm.OpCall, wasm.OpRefFunc:
		return m.function(out, r)
	case wasm.OpCallIndirect:
		return copyNumber(wasm.AppendUint(out, r.Index(len(m.types), "type")), r)
	case wasm.OpSelectTyped:
		if r.U32() != 1 {
			wasm.Malformed("a select of several values")
		}
		return append(out, 1, r.ValueType())
	case wasm.OpGlobalGet, wasm.OpGlobalSet:
		return wasm.AppendUint(out, r.Index(m.globals, "global"))
	case wasm.OpTableGet, wasm.OpTableSet:
		return copyNumber(out, r)
	case wasm.OpMemorySize, wasm.OpMemoryGrow:
		return memoryIndex(out, r)
	case wasm.OpI32Const:
		return append(out, r.LEB(5)...)
	case wasm.OpI64Const:
		return append(out, r.LEB(10)...)
	case wasm.OpF32Const:
		return append(out, r.Take(4)...)
	case wasm.OpF64Const:
		return append(out, r.Take(8)...)
	case wasm.OpRefNull:
		return append(out, r.ReferenceType())
	case wasm.OpVector:
		return vectorOperands(out, r)
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f:
		wasm.RefuseFeature("exception handling")
	case 0x12, 0x13:
		wasm.RefuseFeature("tail calls")
	case 0x14, 0x15, 0xd4, 0xd5, 0xd6:
		wasm.RefuseFeature("typed function references")
	case 0xd3, 0xfb:
		wasm.RefuseFeature("garbage collection")
	case 0xfe:
		wasm.RefuseFeature("threads")
	}
	wasm.Malformed("an unknown instruction")
	return nil
}

func (m *rewriter) blockType(out []byte, r *wasm.Reader) []byte {
	switch {
	case len(r.Rest) > 0 && r.Rest[0] == wasm.TypeNone:
		return append(out, r.Byte())
	case len(r.Rest) > 0 && r.Rest[0] > wasm.TypeNone && r.Rest[0] < 0x80:
		return append(out, r.ValueType())
	}
	return wasm.AppendInt(out, r.Index(len(m.types), "type"))
}

func memoryIndex(out []byte, r *wasm.Reader) []byte {
	if r.U32() != 0 {
		wasm.RefuseFeature("multiple memories")
	}
	return append(out, 0)
}

func memoryAccess(out []byte, r *wasm.Reader) []byte {
	alignment := r.U32()
	if alignment >= 1<<6 {
		wasm.RefuseFeature("multiple memories")
	}
	return copyNumber(wasm.AppendUint(out, alignment), r)
}

// takesLength says that an instruction's work grows with the operand on top of the stack.
func takesLength(sub uint32) bool {
	switch sub {
	case wasm.MemoryInit, wasm.MemoryCopy, wasm.MemoryFill, wasm.TableInit, wasm.TableCopy, wasm.TableGrow, wasm.TableFill:
		return true
	}
	return false
}

func miscOperands(out []byte, sub uint32, r *wasm.Reader) []byte {
	switch sub {
	case wasm.MemoryInit:
		return memoryIndex(copyNumber(out, r), r)
	case wasm.MemoryCopy:
		return memoryIndex(memoryIndex(out, r), r)
	case wasm.MemoryFill:
		return memoryIndex(out, r)
	case wasm.TableInit, wasm.TableCopy:
		return copyNumber(copyNumber(out, r), r)
	case wasm.DataDrop, wasm.ElemDrop, wasm.TableGrow, wasm.TableSize, wasm.TableFill:
		return copyNumber(out, r)
	}
	if sub > wasm.TableFill {
		wasm.RefuseFeature("wide arithmetic or another proposed instruction")
	}
	return out
}

func vectorOperands(out []byte, r *wasm.Reader) []byte {
	sub := r.U32()
	out = wasm.AppendUint(out, sub)
	switch {
	case sub <= 11, sub == 92, sub == 93: // loads and stores
		return memoryAccess(out, r)
	case sub == 12, sub == 13: // a constant, a shuffle
		return append(out, r.Take(16)...)
	case sub >= 21 && sub <= 34: // a lane
		return append(out, r.Byte())
	case sub >= 84 && sub <= 91: // a load or store of a lane
		return append(memoryAccess(out, r), r.Byte())
	case sub > 0xff:
		wasm.RefuseFeature("relaxed SIMD")
	}
	return out
}
