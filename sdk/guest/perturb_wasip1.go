package guest

import (
	"context"
	"slices"
	"unsafe"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// Calls and appends are costly in Go's WebAssembly, and cost a short row more than its perturbation.
// So this file reads and writes by address, as WebAssembly's own byte order allows.

func at[T any](base unsafe.Pointer, offset int) *T { return (*T)(unsafe.Add(base, offset)) }

func (s *server) perturb(b batch) {
	for len(s.inputs) < b.count {
		s.inputs, s.proposals = append(s.inputs, sdk.Input{}), append(s.proposals, sdk.Proposal{})
	}
	inputs, proposals := s.inputs[:b.count], s.proposals[:b.count]
	readInputs(inputs, b.rows.Rest)
	for i := range proposals {
		p := &proposals[i]
		if p.Edits, p.Ends, p.Population = p.Edits[:0], p.Ends[:0], 0; p.Audio != nil || p.Err != nil {
			p.Reset()
		}
	}
	err := s.uses[b.use].perturber(context.Background(), inputs, proposals)
	for i := range proposals {
		switch p := &proposals[i]; {
		case err != nil:
			s.writeError(err)
		case p.Err != nil:
			s.writeError(p.Err)
		case p.Audio != nil:
			writeAudio(&s.out, p.Audio)
		case len(p.Edits) == 1 && len(p.Ends) == 1 && p.Ends[0] == 1:
			writeEdit(&s.out, &p.Edits[0], p.Population)
		default:
			writeSites(&s.out, p)
		}
	}
}

// readInputs trusts the host's lengths.
func readInputs(inputs []sdk.Input, rows string) {
	const seed, textLength, text = 4, 12, 16
	for i := range inputs {
		in, row := &inputs[i], unsafe.Pointer(unsafe.StringData(rows))
		rowEnd, textEnd := 4+int(*at[uint32](row, 0)), text+int(*at[uint32](row, textLength))
		in.Seed, in.Text = *at[uint64](row, seed), rows[text:textEnd]
		if plain := *at[uint64](row, textEnd) == 0; !plain || in.Entities != nil || in.Audio != nil {
			readEntitiesAndAudio(in, rows[textEnd:rowEnd])
		}
		rows = rows[rowEnd:]
	}
}

func readEntitiesAndAudio(in *sdk.Input, rest string) {
	r := abi.Reader{Rest: rest}
	in.Entities, in.Audio = nil, nil
	for range r.U32() {
		in.Entities = append(in.Entities, sdk.Entity{Label: r.String(), Start: r.U32(), End: r.U32()})
	}
	if rate := r.U32(); rate != 0 {
		in.Audio = &sdk.Audio{Rate: rate, Samples: abi.DecodeSamples(r.String())}
	}
}

func writeAudio(w *abi.Writer, audio *sdk.Audio) {
	w.U8(abi.OK)
	start := w.Begin()
	w.U8(abi.FormAudio)
	w.U32(audio.Rate)
	w.U32(4 * len(audio.Samples))
	w.Bytes = abi.AppendSamples(w.Bytes, audio.Samples)
	w.End(start)
}

const rowHead, sitesHead, siteHead, editHead = 5, 9, 4, 12

// writeEdit writes what writeSites would for a lone edit, such as a rewrite.
func writeEdit(w *abi.Writer, edit *sdk.Edit, population int) {
	const head = rowHead + sitesHead + siteHead + editHead
	start, size := len(w.Bytes), head+len(edit.Text)
	if cap(w.Bytes)-start < size {
		w.Bytes = slices.Grow(w.Bytes, size)
	}
	w.Bytes = w.Bytes[:start+size]
	row := unsafe.Pointer(&w.Bytes[start])
	*(*uint64)(row) = uint64(abi.OK) | uint64(size-rowHead)<<8 | uint64(abi.FormSites)<<40
	*at[[3]uint64](row, rowHead+1) = [3]uint64{pair(population, 1), pair(1, edit.Start), pair(edit.End, len(edit.Text))}
	copy(w.Bytes[start+head:], edit.Text)
}

func pair(first, second int) uint64 { return uint64(uint32(first)) | uint64(second)<<32 }

func writeSites(w *abi.Writer, p *sdk.Proposal) {
	next, size := len(w.Bytes), rowHead+sitesHead+siteHead*len(p.Ends)+editHead*len(p.Edits)
	for i := range p.Edits {
		size += len(p.Edits[i].Text)
	}
	if cap(w.Bytes)-next < size {
		w.Bytes = slices.Grow(w.Bytes, size)
	}
	start, base := next, unsafe.Pointer(unsafe.SliceData(w.Bytes))
	*at[byte](base, next), *at[byte](base, next+rowHead) = abi.OK, abi.FormSites
	*at[uint32](base, next+rowHead+1), *at[uint32](base, next+rowHead+5) = uint32(p.Population), uint32(len(p.Ends))
	next += rowHead + sitesHead
	first := 0
	for _, end := range p.Ends {
		edits := p.Edits[first:end:len(p.Edits)]
		*at[uint32](base, next) = uint32(len(edits))
		next, first = next+siteHead, end
		for i := range edits {
			edit := &edits[i]
			*at[uint32](base, next), *at[uint32](base, next+4), *at[uint32](base, next+8) = uint32(edit.Start), uint32(edit.End), uint32(len(edit.Text))
			next += editHead + copy(w.Bytes[next+editHead:cap(w.Bytes)], edit.Text)
		}
	}
	*at[uint32](base, start+1) = uint32(next - start - rowHead)
	w.Bytes = w.Bytes[:next]
}
