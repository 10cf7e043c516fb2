package table

import (
	"sync"
	"sync/atomic"
)

// lease counts the users of a block that can be used again: the window, and each chunk cut from it.
// JSON is always read so, since there the selected values are a small part of the bytes and are copied
// out. The nil lease is that of a block left to the garbage collector.
type lease struct {
	block []byte
	users atomic.Int32
	pool  *sync.Pool
}

func newLease(pool *sync.Pool) *lease {
	l, ok := pool.Get().(*lease)
	if !ok {
		l = &lease{block: make([]byte, 0, blockBytes), pool: pool}
	}
	return l.hold()
}

func (l *lease) hold() *lease {
	if l != nil {
		l.users.Add(1)
	}
	return l
}

func (l *lease) release() {
	if l != nil && l.users.Add(-1) == 0 {
		l.pool.Put(l)
	}
}

// moveToNewBlock makes room for n bytes after rest.
func (w *window) moveToNewBlock(n int) {
	old := w.lease
	if w.pool != nil && len(w.rest) <= sampleBytes {
		w.lease = newLease(w.pool)
		w.block = append(w.lease.block, w.rest...)
	} else {
		w.lease = nil
		w.block = append(make([]byte, 0, len(w.rest)+max(n, blockBytes)), w.rest...)
	}
	old.release()
}

// Borrow is Next for a caller that keeps no string of a row once it has released the chunk. The memory
// of plain text and of CoNLL is then used again too.
func (s *Source) Borrow(maxRows int) (*Chunk, error) {
	var w *window
	f := s.current
	switch layout := f.layout.(type) {
	case *lines:
		w = layout.window
	case conllLayout:
		w = layout.conll.window
	default:
		return s.Next(maxRows)
	}
	if f.ahead == nil && len(s.waiting) == 0 {
		w.pool = &s.blocks
	}
	chunk, err := s.Next(maxRows)
	if err == nil {
		chunk.lease = w.lease.hold()
	}
	return chunk, err
}

// Release lets the chunk's memory be used again, which spares the garbage collector. It is optional.
// The decoded rows stay valid unless they were borrowed, but the chunk is empty afterwards.
func (c *Chunk) Release() {
	c.lease.release()
	clear(c.records)
	select {
	case c.spare <- c.records[:0]:
	default:
	}
	c.lease, c.records = nil, nil
}
