package wasmexport

import "unsafe"

// The host asks for room, writes a JSON call there, and makes the call. It gets the address of a JSON
// reply that ends with a zero byte, and that lasts until the next call.
var (
	instance       checker
	request, reply []byte
)

//go:wasmexport jostle_reserve
func reserve(size uint32) unsafe.Pointer {
	request = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(request))
}

//go:wasmexport jostle_call
func respond() unsafe.Pointer {
	reply = append(instance.answer(request), 0)
	return unsafe.Pointer(&reply[0])
}
