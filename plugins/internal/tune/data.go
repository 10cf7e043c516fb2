package tune

import (
	"math"

	"github.com/jostle/jostle/plugins/internal/wasm"
)

// Data is what the host must copy into a module's memory before it starts. Go's linker cuts its
// data into tens of thousands of segments, which wazero would decode and hash at each load.
type Data struct {
	Address uint32
	Content []byte
}

// maxSpread is how many times larger than their section the segments may be with their gaps.
const maxSpread = 4

// takeData fails unless all segments lie close together, at constant addresses within the memory.
func takeData(section []byte, memoryBytes int64) (Data, bool) {
	type segment struct {
		start   int64
		content []byte
	}
	var segments []segment
	low, high := int64(math.MaxInt32), int64(0)
	r := wasm.Reader{Rest: section}
	for range r.U32() {
		if r.Byte() != 0 || r.Byte() != wasm.OpI32Const {
			return Data{}, false
		}
		start, _, content := r.Signed(), r.Byte(), r.Vector()
		segments = append(segments, segment{start, content})
		low, high = min(low, start), max(high, start+int64(len(content)))
	}
	if low < 0 || low >= high || high > memoryBytes || high-low > maxSpread*int64(len(section)) {
		return Data{}, false
	}
	data := Data{uint32(low), make([]byte, high-low)}
	for _, s := range segments {
		copy(data.Content[s.start-low:], s.content)
	}
	return data, true
}
