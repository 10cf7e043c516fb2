package wasm

import "encoding/binary"

// AppendUint writes an index or a count in its shortest form.
func AppendUint[N int | int64 | uint32](out []byte, n N) []byte {
	return binary.AppendUvarint(out, uint64(n))
}

// AppendInt writes a number in the signed form.
func AppendInt[N int | int64](out []byte, n N) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7f)
}

// AppendVector writes a length and the content.
func AppendVector[S string | []byte](out []byte, content S) []byte {
	return append(AppendUint(out, len(content)), content...)
}
