// Package tune rewrites a module into a form that wazero, which barely optimises, loads and runs faster.
//
// It is no part of the sandbox's defences. What it reads has passed the guard, whose caps bound the
// work done here, and what it writes is guarded like any other module.
package tune

import (
	"bytes"
	"slices"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

type section struct {
	id      byte
	content []byte
}

// Module returns a module that, once given its data, does the same as binary.
func Module(binary []byte) (tuned []byte, data Data, err error) {
	defer wasm.Catch(&err)
	sections, byGo := readSections(binary)
	tuned = append(make([]byte, 0, len(binary)), wasm.Header...)
	code, added := tuneCode(sections, byGo)
	var memoryBytes int64
	namesData := false
	for _, s := range sections {
		switch r := (&wasm.Reader{Rest: s.content}); s.id {
		case wasm.SectionType:
			s.content = extend(r, added.types)
		case wasm.SectionFunction:
			s.content = extend(r, added.signatures)
		case wasm.SectionMemory:
			if r.U32() > 0 {
				pages, _ := r.Limits()
				memoryBytes = int64(pages) * wasm.PageBytes
			}
		case wasm.SectionDataCount:
			namesData = true
		case wasm.SectionCode:
			s.content = extend(&wasm.Reader{Rest: code}, added.bodies)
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

// readSections drops the custom sections, once it has seen from them whether Go's compiler made the module.
func readSections(binary []byte) (sections []section, byGo bool) {
	for r := (wasm.Reader{Rest: binary[len(wasm.Header):]}); len(r.Rest) > 0; {
		if s := (section{r.Byte(), r.Vector()}); s.id != wasm.SectionCustom {
			sections = append(sections, s)
		} else if bytes.HasPrefix(s.content, []byte("\x09producers")) {
			byGo = bytes.Contains(s.content, []byte("Go cmd/compile"))
		}
	}
	return sections, byGo
}

// extend adds entries to a section.
func extend(r *wasm.Reader, entries [][]byte) []byte {
	if len(entries) == 0 {
		return r.Rest
	}
	count := wasm.AppendUint(nil, int(r.U32())+len(entries))
	return slices.Concat(append([][]byte{count, r.Rest}, entries...)...)
}

func tuneCode(sections []section, byGo bool) (code []byte, added additions) {
	var isGoType, followsGo []bool
	for _, s := range sections {
		switch r := (&wasm.Reader{Rest: s.content}); s.id {
		case wasm.SectionType:
			for range r.U32() {
				isGoType = append(isGoType, string(span(r, func() { _, _, _ = r.Byte(), r.Vector(), r.Vector() })) == goType)
			}
			added.firstType = len(isGoType)
		case wasm.SectionImport:
			added.firstFunction = int(r.U32())
		case wasm.SectionFunction:
			for range r.U32() {
				followsGo = append(followsGo, byGo && isGoType[r.Index(len(isGoType), "type")])
			}
			added.firstFunction += len(followsGo)
		case wasm.SectionCode:
			code = wasm.AppendUint(make([]byte, 0, len(r.Rest)), r.U32())
			for _, maySplit := range followsGo {
				code = wasm.AppendVector(code, tuneBody(r.Vector(), byGo, maySplit, &added))
			}
		}
	}
	return code, added
}

const (
	// A function may grow to twice its size and spareBytes, or is left as it is.
	spareBytes = 128
	// maxTunedBytes bounds the work on a function that cannot be split.
	maxTunedBytes = 512 << 10
)

func tuneBody(body []byte, byGo, maySplit bool, added *additions) []byte {
	if !maySplit && len(body) > maxTunedBytes {
		return body
	}
	f, ok := decode(body)
	if !ok {
		return body
	}
	if maySplit && len(body) >= splitBytes {
		if caller, ok := f.split(added); ok {
			return caller
		} else if len(body) > maxTunedBytes {
			return body
		}
	}
	f.tune(byGo)
	if tuned := f.encode(); len(tuned) <= 2*len(body)+spareBytes {
		return tuned
	}
	return body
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
