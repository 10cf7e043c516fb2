package script

import (
	"bytes"
	"encoding/binary"

	"github.com/jostle/jostle/plugins/build/internal/section"
	"github.com/jostle/jostle/plugins/internal/wasm"
)

const (
	pageSize = 65536
	// scriptGap is the room between the engine's own pages and the script, as quickjs/c/guest.c expects it.
	scriptGap = 1024
)

// link returns the engine with a script in its memory, which each instance runs as it starts.
func link(engine []byte, script string) (module []byte, err error) {
	defer wasm.Catch(&err)
	stored := append(binary.LittleEndian.AppendUint32(nil, uint32(len(script))), script+"\x00"...)
	module = bytes.Clone(engine[:min(section.HeaderSize, len(engine))])
	var address int
	for id, content := range section.All(engine) {
		r := wasm.Reader{Rest: content}
		switch id {
		case wasm.SectionMemory:
			r.U32()
			pages, _ := r.Limits()
			address = int(pages)*pageSize + scriptGap
			const oneMemory, noMaximum, sparePages = 1, 0, 2
			content = wasm.AppendUint([]byte{oneMemory, noMaximum}, (address+len(stored))/pageSize+sparePages)
		case wasm.SectionDataCount:
			content = wasm.AppendUint(nil, r.U32()+1)
		case wasm.SectionData:
			const active, i32Const, end = 0, 0x41, 0x0b
			segments := r.U32()
			content = append(append(wasm.AppendUint(nil, segments+1), r.Rest...), active, i32Const)
			content = wasm.AppendVector(append(wasm.AppendInt(content, address), end), stored)
		}
		module = wasm.AppendVector(append(module, id), content)
	}
	return module, nil
}
