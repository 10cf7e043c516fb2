// Package tune rewrites a module into a form that wazero, which barely optimises, loads and runs faster.
//
// It is no part of the sandbox's defences. What it reads has passed the guard, whose caps bound the
// work done here, and what it writes is guarded like any other module.
package tune

import (
	"bytes"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

type section struct {
	id      byte
	content []byte
}

// Module returns a module that, once given its data, does the same as binary.
func Module(binary []byte) (tuned []byte, data Data, err error) {
	defer wasm.Catch(&err)
	sections, byGo := split(binary)
	tuned = append(make([]byte, 0, len(binary)), wasm.Header...)
	var memoryBytes int64
	namesData := false
	for _, s := range sections {
		switch r := (&wasm.Reader{Rest: s.content}); s.id {
		case wasm.SectionMemory:
			if r.U32() > 0 {
				pages, _ := r.Limits()
				memoryBytes = int64(pages) * wasm.PageBytes
			}
		case wasm.SectionDataCount:
			namesData = true
		case wasm.SectionCode:
			s.content = codeSection(r, byGo)
		case wasm.SectionData:
			if namesData {
				break
			}
			if taken, ok := takeData(s.content, memoryBytes); ok {
				data = taken
				continue
			}
		}
		tuned = wasm.AppendVector(append(tuned, s.id), s.content)
	}
	return tuned, data, nil
}

// split drops the custom sections, once it has seen from them whether Go's compiler made the module.
func split(binary []byte) (sections []section, byGo bool) {
	for r := (wasm.Reader{Rest: binary[len(wasm.Header):]}); len(r.Rest) > 0; {
		if s := (section{r.Byte(), r.Vector()}); s.id != wasm.SectionCustom {
			sections = append(sections, s)
		} else if bytes.HasPrefix(s.content, []byte("\x09producers")) {
			byGo = bytes.Contains(s.content, []byte("Go cmd/compile"))
		}
	}
	return sections, byGo
}

// A function may grow to twice its size and this much, or is left as it is.
const spareBytes = 128

func codeSection(r *wasm.Reader, byGo bool) []byte {
	count := r.U32()
	out := wasm.AppendUint(make([]byte, 0, len(r.Rest)), count)
	for range count {
		body := r.Vector()
		if f, ok := decode(body); ok {
			f.tune(byGo)
			if tuned := f.encode(); len(tuned) <= 2*len(body)+spareBytes {
				body = tuned
			}
		}
		out = wasm.AppendVector(out, body)
	}
	return out
}

func (f *function) tune(byGo bool) {
	if byGo {
		f.restructure()
	}
	f.simplify()
	if byGo {
		f.addressFrame()
	}
}
