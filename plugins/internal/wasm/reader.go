package wasm

import "encoding/binary"

// Reader takes bytes apart. It panics with a Refusal, which spares every step an error check.
type Reader struct{ Rest []byte }

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if len(r.Rest) == 0 {
		panic(ErrTruncated)
	}
	b := r.Rest[0]
	r.Rest = r.Rest[1:]
	return b
}

// Take reads n bytes.
func (r *Reader) Take(n uint32) []byte {
	if uint64(n) > uint64(len(r.Rest)) {
		panic(ErrTruncated)
	}
	taken := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return taken
}

// LEB returns the bytes of a number of at most size bytes.
func (r *Reader) LEB(size int) []byte {
	for i, b := range r.Rest {
		if i == size {
			Malformed("a number is too long")
		}
		if b < 0x80 {
			return r.Take(uint32(i + 1))
		}
	}
	panic(ErrTruncated)
}

// U32 reads an unsigned number.
func (r *Reader) U32() uint32 {
	if len(r.Rest) > 0 && r.Rest[0] < 0x80 {
		return uint32(r.Byte())
	}
	n, _ := binary.Uvarint(r.LEB(5))
	if n>>32 != 0 {
		Malformed("a number is too large")
	}
	return uint32(n)
}

// Count reads the length of a vector, each entry of which takes a byte or more.
func (r *Reader) Count(limit int, what string) int {
	n := r.U32()
	if uint64(n) > uint64(len(r.Rest)) {
		panic(ErrTruncated)
	}
	AtMost(int(n), limit, what)
	return int(n)
}

// Index reads a number that must be less than count.
func (r *Reader) Index(count int, what string) int {
	n := r.U32()
	if uint64(n) >= uint64(count) {
		Malformed("it names a " + what + " that it does not have")
	}
	return int(n)
}

// Vector reads a length and that many bytes.
func (r *Reader) Vector() []byte { return r.Take(r.U32()) }

// ValueType reads the type of a value.
func (r *Reader) ValueType() byte {
	b := r.Byte()
	switch {
	case b >= TypeV128 && b <= TypeI32, b == TypeFuncRef, b == TypeExternRef:
	case b == 0x63 || b == 0x64:
		RefuseFeature("typed function references")
	case b == 0x69:
		RefuseFeature("exception handling")
	case b >= 0x6a && b <= 0x74:
		RefuseFeature("garbage collection")
	default:
		Malformed("an unknown type")
	}
	return b
}

// ReferenceType reads the type of a reference.
func (r *Reader) ReferenceType() byte {
	b := r.ValueType()
	if b != TypeFuncRef && b != TypeExternRef {
		Malformed("a reference of a number type")
	}
	return b
}

// Limits reads the least and greatest size of a memory or table.
func (r *Reader) Limits() (low, high uint32) {
	switch flags := r.Byte(); {
	case flags == 0:
		return r.U32(), 1<<32 - 1
	case flags == 1:
		return r.U32(), r.U32()
	case flags < 4:
		RefuseFeature("threads")
	case flags < 8:
		RefuseFeature("64-bit memory")
	}
	Malformed("unknown limits")
	return 0, 0
}

// Finish refuses bytes that are left over.
func (r *Reader) Finish() {
	if len(r.Rest) > 0 {
		Malformed("a section or function is longer than its content")
	}
}

// Signed reads the operand of an integer constant.
func (r *Reader) Signed() (n int64) {
	encoded := r.LEB(10)
	for i, b := range encoded {
		n |= int64(b&0x7f) << (7 * i)
	}
	unused := max(64-7*len(encoded), 0)
	return n << unused >> unused
}
