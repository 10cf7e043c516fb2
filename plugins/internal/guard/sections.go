package guard

import "github.com/jostle/jostle/plugins/internal/wasm"

// rewriter holds what the original module has declared so far.
type rewriter struct {
	Module
	original   []byte
	types      []arity
	imported   []int // the type of each import
	signatures []int // the type of each function with a body
	globals    int
	elements   int
	allLocals  int
	// mostSteps is the length of the longest function, for the interpreter.
	mostSteps int64
	hasCode   bool
}

type arity struct{ params, results int }

func (m *rewriter) sections(r *wasm.Reader) {
	steps := []struct {
		id      byte
		rewrite func(out []byte, r *wasm.Reader) []byte
		// needed says that the guard adds to the section, so that it is written even if absent.
		needed bool
	}{
		{wasm.SectionType, m.typeSection, true},
		{wasm.SectionImport, m.importSection, true},
		{wasm.SectionFunction, m.functionSection, false},
		{wasm.SectionTable, tableSection, false},
		{wasm.SectionMemory, m.memorySection, false},
		{wasm.SectionGlobal, m.globalSection, true},
		{wasm.SectionExport, m.exportSection, true},
		{wasm.SectionStart, m.function, false},
		{wasm.SectionElement, m.elementSection, false},
		{wasm.SectionDataCount, copyNumber, false},
		{wasm.SectionCode, m.codeSection, false},
		{wasm.SectionData, m.dataSection, false},
	}
	var out []byte
	for _, step := range steps {
		skipCustom(r)
		content := wasm.Reader{Rest: []byte{0}}
		if len(r.Rest) > 0 && r.Rest[0] == step.id {
			r.Byte()
			content.Rest = r.Vector()
		} else if !step.needed {
			continue
		}
		out = step.rewrite(out[:0], &content)
		content.Finish()
		m.Binary = wasm.AppendVector(append(m.Binary, step.id), out)
	}
	if skipCustom(r); len(r.Rest) > 0 {
		wasm.Malformed("a section is unknown or out of order")
	}
	if len(m.signatures) > 0 && !m.hasCode {
		panic(wasm.ErrTruncated)
	}
}

func skipCustom(r *wasm.Reader) {
	for len(r.Rest) > 0 && r.Rest[0] == wasm.SectionCustom {
		r.Byte()
		r.Vector()
	}
	if len(r.Rest) > 0 && r.Rest[0] == wasm.SectionTag {
		wasm.RefuseFeature("exception handling")
	}
}

func copyNumber(out []byte, r *wasm.Reader) []byte { return wasm.AppendUint(out, r.U32()) }

// function copies the index of a function, which moves past the added import.
func (m *rewriter) function(out []byte, r *wasm.Reader) []byte {
	index := r.Index(len(m.Imports)+len(m.signatures), "function")
	if index >= len(m.Imports) {
		index++
	}
	return wasm.AppendUint(out, index)
}

func (m *rewriter) typeSection(out []byte, r *wasm.Reader) []byte {
	n := r.Count(maxEntries, "types")
	out = wasm.AppendUint(out, n+1)
	copyTypes := func(limit int, what string) int {
		arity := r.Count(limit, what)
		out = wasm.AppendUint(out, arity)
		for range arity {
			out = append(out, r.ValueType())
		}
		return arity
	}
	values := 0
	for range n {
		if r.Byte() != wasm.TypeFunction {
			wasm.RefuseFeature("garbage collection")
		}
		out = append(out, wasm.TypeFunction)
		t := arity{copyTypes(maxParams, "parameters in one type"), copyTypes(maxResults, "results in one type")}
		m.types = append(m.types, t)
		values += t.params + t.results
		m.Cost.Code = typeValueBytes * int64(values)
		wasm.AtMost(values, maxTypeValues, "parameters and results in its types")
	}
	return append(out, wasm.TypeFunction, 1, wasm.TypeI32, 1, wasm.TypeI32)
}

func (m *rewriter) importSection(out []byte, r *wasm.Reader) []byte {
	n := r.Count(maxImports, "imports")
	out = wasm.AppendUint(out, n+1)
	add := func(name Import, signature int) {
		out = wasm.AppendVector(wasm.AppendVector(out, name.Namespace), name.Name)
		out = wasm.AppendUint(append(out, wasm.KindFunction), signature)
	}
	for range n {
		name := Import{string(r.Vector()), string(r.Vector())}
		if r.Byte() != wasm.KindFunction {
			wasm.Refuse("the module imports %.60q from %.60q, but a plugin must define its own memory, tables and globals", name.Name, name.Namespace)
		}
		signature := r.Index(len(m.types), "type")
		add(name, signature)
		m.imported = append(m.imported, signature)
		m.Imports = append(m.Imports, name)
	}
	add(Import{Namespace, Tick}, len(m.types))
	return out
}

func (m *rewriter) functionSection(out []byte, r *wasm.Reader) []byte {
	m.signatures = make([]int, r.Count(maxEntries, "functions"))
	out = wasm.AppendUint(out, len(m.signatures))
	for i := range m.signatures {
		m.signatures[i] = r.Index(len(m.types), "type")
		out = wasm.AppendUint(out, m.signatures[i])
	}
	return out
}

func tableSection(out []byte, r *wasm.Reader) []byte {
	n := r.Count(maxTables, "tables")
	out = wasm.AppendUint(out, n)
	for range n {
		out = append(out, r.ReferenceType(), 1)
		low, high := r.Limits()
		wasm.AtMost(int(min(low, 1<<31-1)), maxEntries, "entries in a table")
		out = wasm.AppendUint(wasm.AppendUint(out, low), min(high, maxEntries))
	}
	return out
}

func (m *rewriter) memorySection(out []byte, r *wasm.Reader) []byte {
	switch r.U32() {
	case 0:
		return append(out, 0)
	case 1:
		low, high := r.Limits()
		m.Pages = low
		return wasm.AppendUint(wasm.AppendUint(append(out, 1, 1), low), min(high, 1<<16))
	}
	wasm.RefuseFeature("multiple memories")
	return nil
}

func (m *rewriter) globalSection(out []byte, r *wasm.Reader) []byte {
	n := r.Count(maxGlobals, "globals")
	out = wasm.AppendUint(out, n+2)
	for range n {
		out = m.constant(append(out, r.ValueType(), r.Byte()), r)
	}
	m.globals = n
	mutableZero := []byte{wasm.TypeI32, 1, wasm.OpI32Const, 0, wasm.OpEnd}
	return append(append(out, mutableZero...), mutableZero...)
}

func (m *rewriter) fuelGlobal() int  { return m.globals }
func (m *rewriter) depthGlobal() int { return m.globals + 1 }

// constant copies an expression of one instruction.
func (m *rewriter) constant(out []byte, r *wasm.Reader) []byte {
	switch op := r.Byte(); op {
	case wasm.OpI32Const, wasm.OpI64Const, wasm.OpF32Const, wasm.OpF64Const, wasm.OpRefNull, wasm.OpRefFunc, wasm.OpGlobalGet, wasm.OpVector:
		out = m.operands(append(out, op), op, r)
	default:
		wasm.Malformed("an initial value is not constant")
	}
	if r.Byte() != wasm.OpEnd {
		wasm.RefuseFeature("extended constant expressions")
	}
	return append(out, wasm.OpEnd)
}

func (m *rewriter) exportSection(out []byte, r *wasm.Reader) []byte {
	n := r.Count(maxEntries, "exports")
	out = wasm.AppendUint(out, n+1)
	for range n {
		out = wasm.AppendVector(out, r.Vector())
		kind := r.Byte()
		switch out = append(out, kind); kind {
		case wasm.KindFunction:
			out = m.function(out, r)
		case wasm.KindGlobal:
			out = wasm.AppendUint(out, r.Index(m.globals, "global"))
		default:
			out = copyNumber(out, r)
		}
	}
	return wasm.AppendUint(append(wasm.AppendVector(out, Depth), wasm.KindGlobal), m.depthGlobal())
}

func (m *rewriter) elementSection(out []byte, r *wasm.Reader) []byte {
	const notActive, explicitTable, expressions = 1, 2, 4
	n := r.Count(maxEntries, "element segments")
	out = wasm.AppendUint(out, n)
	for range n {
		flags := r.Index(8, "kind of element segment")
		out = wasm.AppendUint(out, flags)
		if flags&notActive == 0 {
			if flags&explicitTable != 0 {
				out = copyNumber(out, r)
			}
			out = m.constant(out, r)
		}
		copyEntry := m.function
		if flags&expressions != 0 {
			copyEntry = m.constant
		}
		if typed := flags&(notActive|explicitTable) != 0; typed && flags&expressions != 0 {
			out = append(out, r.ReferenceType())
		} else if typed {
			out = wasm.AppendUint(out, r.Index(1, "kind of element"))
		}
		entries := r.Count(maxEntries, "table elements")
		m.elements += entries
		wasm.AtMost(m.elements, maxEntries, "table elements")
		out = wasm.AppendUint(out, entries)
		for range entries {
			out = copyEntry(out, r)
		}
	}
	return out
}

func (m *rewriter) dataSection(out []byte, r *wasm.Reader) []byte {
	const passive, explicitMemory = 1, 2
	n := r.Count(maxEntries, "data segments")
	out = wasm.AppendUint(out, n)
	for range n {
		flags := r.Index(3, "kind of data segment")
		if out = wasm.AppendUint(out, flags); flags == explicitMemory {
			out = memoryIndex(out, r)
		}
		if flags != passive {
			out = m.constant(out, r)
		}
		out = wasm.AppendVector(out, r.Vector())
	}
	return out
}
