// Package wasm reads and writes the binary format of WebAssembly, for the packages that rewrite modules.
package wasm

// Header starts every module.
const Header = "\x00asm\x01\x00\x00\x00"

// PageBytes is the unit of a memory's size.
const PageBytes = 1 << 16

// The sections.
const (
	SectionCustom = iota
	SectionType
	SectionImport
	SectionFunction
	SectionTable
	SectionMemory
	SectionGlobal
	SectionExport
	SectionStart
	SectionElement
	SectionCode
	SectionData
	SectionDataCount
	SectionTag
)

// The kinds of imports and exports, and the types.
const (
	KindFunction = 0
	KindGlobal   = 3

	TypeI32       = 0x7f
	TypeV128      = 0x7b
	TypeFuncRef   = 0x70
	TypeExternRef = 0x6f
	TypeFunction  = 0x60
	TypeNone      = 0x40
)

// The instructions.
const (
	OpUnreachable  = 0x00
	OpNop          = 0x01
	OpBlock        = 0x02
	OpLoop         = 0x03
	OpIf           = 0x04
	OpElse         = 0x05
	OpEnd          = 0x0b
	OpBr           = 0x0c
	OpBrIf         = 0x0d
	OpBrTable      = 0x0e
	OpReturn       = 0x0f
	OpCall         = 0x10
	OpCallIndirect = 0x11
	OpDrop         = 0x1a
	OpSelect       = 0x1b
	OpSelectTyped  = 0x1c
	OpLocalGet     = 0x20
	OpLocalSet     = 0x21
	OpLocalTee     = 0x22
	OpGlobalGet    = 0x23
	OpGlobalSet    = 0x24
	OpTableGet     = 0x25
	OpTableSet     = 0x26
	OpFirstAccess  = 0x28
	OpI32Load8U    = 0x2d
	OpFirstStore   = 0x36
	OpLastAccess   = 0x3e
	OpMemorySize   = 0x3f
	OpMemoryGrow   = 0x40
	OpI32Const     = 0x41
	OpI64Const     = 0x42
	OpF32Const     = 0x43
	OpF64Const     = 0x44
	OpFirstNumeric = 0x45
	OpI32Eqz       = 0x45
	OpI32Eq        = 0x46
	OpI32Ne        = 0x47
	OpI32LtS       = 0x48
	OpI32LtU       = 0x49
	OpI64Eqz       = 0x50
	OpI64Eq        = 0x51
	OpI64Ne        = 0x52
	OpI32Add       = 0x6a
	OpI32Sub       = 0x6b
	OpI32ShrU      = 0x76
	OpI64Add       = 0x7c
	OpI64Rotr      = 0x8a
	OpWrap         = 0xa7 // i32.wrap_i64
	OpExtend       = 0xad // i64.extend_i32_u
	OpLastNumeric  = 0xc4
	OpRefNull      = 0xd0
	OpRefIsNull    = 0xd1
	OpRefFunc      = 0xd2
	OpMisc         = 0xfc
	OpVector       = 0xfd
)

// The instructions behind OpMisc, after the eight saturating conversions.
const (
	MemoryInit = iota + 8
	DataDrop
	MemoryCopy
	MemoryFill
	TableInit
	ElemDrop
	TableCopy
	TableGrow
	TableSize
	TableFill
)
