// Package section walks the sections of a WebAssembly module.
package section

import (
	"iter"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// HeaderSize is the length of what comes before the first section.
const HeaderSize = 8

// All yields the id and the content of each section. Its caller must defer wasm.Catch.
func All(module []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		r := wasm.Reader{Rest: module}
		r.Take(HeaderSize)
		for len(r.Rest) > 0 {
			if !yield(r.Byte(), r.Vector()) {
				return
			}
		}
	}
}
