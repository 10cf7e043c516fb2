package quickjs

import (
	"bytes"
	"encoding/binary"
	"iter"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

const (
	headerSize = 8
	pageSize   = 65536
	// scriptGap is the room between the engine's own pages and the script, as c/guest.c expects it.
	scriptGap = 1024
	// licenceSection carries QuickJS's licence into every plugin, as that licence asks.
	licenceSection = "license"
)

// Link returns the engine with a script in its memory, which each instance runs as it starts.
func Link(engine []byte, script string) (module []byte, err error) {
	defer wasm.Catch(&err)
	content := append(binary.LittleEndian.AppendUint32(nil, uint32(len(script))), script+"\x00"...)
	module = bytes.Clone(engine[:min(headerSize, len(engine))])
	var address int
	for id, section := range sections(engine) {
		r := wasm.Reader{Rest: section}
		switch id {
		case wasm.SectionMemory:
			r.U32()
			pages, _ := r.Limits()
			address = int(pages)*pageSize + scriptGap
			const oneMemory, noMaximum, sparePages = 1, 0, 2
			section = wasm.AppendUint([]byte{oneMemory, noMaximum}, (address+len(content))/pageSize+sparePages)
		case wasm.SectionDataCount:
			section = wasm.AppendUint(nil, r.U32()+1)
		case wasm.SectionData:
			const active, i32Const, end = 0, 0x41, 0x0b
			segments := r.U32()
			section = append(append(wasm.AppendUint(nil, segments+1), r.Rest...), active, i32Const)
			section = wasm.AppendVector(append(wasm.AppendInt(section, address), end), content)
		}
		module = wasm.AppendVector(append(module, id), section)
	}
	return module, nil
}

// Licence returns the licence of the QuickJS in an engine or a plugin, or nil.
func Licence(module []byte) (licence []byte, err error) {
	defer wasm.Catch(&err)
	for id, section := range sections(module) {
		if r := (wasm.Reader{Rest: section}); id == wasm.SectionCustom && string(r.Vector()) == licenceSection {
			return r.Rest, nil
		}
	}
	return nil, nil
}

func withLicence(engine, licence []byte) []byte {
	return wasm.AppendVector(append(engine, wasm.SectionCustom), append(wasm.AppendVector(nil, licenceSection), licence...))
}

func sections(module []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		r := wasm.Reader{Rest: module}
		r.Take(headerSize)
		for len(r.Rest) > 0 {
			if !yield(r.Byte(), r.Vector()) {
				return
			}
		}
	}
}
