package table

import (
	"errors"
	"io"
	"strings"
	"sync"
	"unsafe"
)

// window is the part of a stream that has been read and not yet cut into records. Records are strings
// that share a block's memory, so no byte is written again while anything can still see it.
type window struct {
	file *file
	in   io.Reader
	// slow says that a read may wait for a writer, so that no more is asked for than is needed.
	slow  bool
	block []byte
	rest  string
	// pool is set once blocks may be used again, and lease if this one may.
	pool  *sync.Pool
	lease *lease
	// read counts the bytes taken from in.
	read int64
	eof  bool
	// err ends the stream once what was read before it has been used.
	err error
	// line is the number of the line at which rest starts.
	line    int
	ends    lineEnds
	charset charset
}

// through returns a window on a reader that draws from w.
func (w *window) through(in io.Reader) *window {
	return &window{file: w.file, in: in, slow: w.slow, line: 1}
}

func (w *window) Read(p []byte) (int, error) {
	if w.rest != "" {
		n := copy(p, w.rest)
		w.rest = w.rest[n:]
		return n, nil
	}
	if w.err != nil {
		return 0, w.err
	}
	if w.eof {
		return 0, io.EOF
	}
	n, err := w.in.Read(p)
	w.read += int64(n)
	return n, err
}

// more lengthens rest, or sets eof. It is called when rest holds no whole record.
func (w *window) more(wait bool) error {
	switch {
	case !wait:
		return errWait
	case len(w.rest) > MaxRecordBytes:
		return w.tooLong()
	}
	return w.fill()
}

func (w *window) tooLong() error {
	return w.file.fault(w.line, "the record that starts here is over the limit of %d MiB; is a line end or a closing quote missing, or data.format wrong?", MaxRecordBytes>>20)
}

func (w *window) fill() error {
	if w.err != nil {
		return w.err
	}
	// A long record is scanned again after each fill, so it has to grow by a factor.
	want := 1
	if len(w.rest) > sampleBytes {
		want = max(1, min(len(w.rest), MaxRecordBytes+2-len(w.rest)))
	}
	if cap(w.block)-len(w.block) < want {
		w.moveToNewBlock(want)
	}
	start, free := len(w.block)-len(w.rest), w.block[len(w.block):cap(w.block)]
	if !w.slow {
		want = len(free)
	}
	var n int
	var err error
	for n < want && err == nil {
		var read int
		read, err = w.in.Read(free[n:])
		n += read
	}
	w.block, w.read = w.block[:len(w.block)+n], w.read+int64(n)
	w.rest = unsafe.String(unsafe.SliceData(w.block), len(w.block))[start:]
	if w.eof = errors.Is(err, io.EOF); err != nil && !w.eof {
		if _, placed := errors.AsType[*Error](err); !placed {
			err = pathError(w.file.name, err)
		}
		if w.err = err; n == 0 {
			return err
		}
	}
	return nil
}

// need reads until rest has n bytes or the stream ends.
func (w *window) need(n int) error {
	for len(w.rest) < n && !w.eof {
		if err := w.fill(); err != nil {
			return err
		}
	}
	return nil
}

// startsWith reads no further than it must to tell.
func (w *window) startsWith(prefix string) bool {
	for len(w.rest) < len(prefix) && strings.HasPrefix(prefix, w.rest) && !w.eof && w.fill() == nil {
	}
	return strings.HasPrefix(w.rest, prefix)
}

// peek returns the whole lines within n bytes, or within more if those are few, and whether the stream
// ends with them. What it returns does not depend on how the bytes arrived.
func (w *window) peek(n int) (text string, all bool, err error) {
	const fewLines = 8
	for ; ; n *= 2 {
		if err := w.need(n + 1); err != nil {
			return "", false, err
		}
		if len(w.rest) <= n {
			return w.rest, true, nil
		}
		text = w.rest[:n]
		lines := max(strings.Count(text, "\n"), strings.Count(text, "\r"))
		if lines == 0 && n >= MaxRecordBytes {
			return "", false, w.tooLong()
		}
		if lines >= fewLines || n >= MaxRecordBytes || lines >= 2 && n >= lookaheadBytes {
			return text[:strings.LastIndexAny(text, "\r\n")+1], false, nil
		}
	}
}

// take cuts a record of n bytes, as UTF-8, and drops what follows it up to next.
func (w *window) take(n, next, lines int) (rawRow, error) {
	if n > MaxRecordBytes {
		return rawRow{}, w.tooLong()
	}
	text, err := w.toUTF8(n)
	r := rawRow{text: text, line: w.line}
	w.rest, w.line = w.rest[next:], w.line+lines
	return r, err
}

func (w *window) lineOf(offset int) int { return w.line + w.ends.count(w.rest[:offset]) }

// drop passes over n bytes.
func (w *window) drop(n int) {
	w.line += w.ends.count(w.rest[:n])
	w.rest = w.rest[n:]
}

// lineAt finds the end of the line that starts at an offset in rest, and the start of the next.
func (w *window) lineAt(offset int, wait bool) (end, next int, err error) {
	for {
		if w.eof && offset == len(w.rest) {
			return offset, offset, io.EOF
		}
		if end, next, ok := w.ends.find(w.rest[offset:], w.eof); ok {
			return offset + end, offset + next, nil
		}
		if err := w.more(wait); err != nil {
			return 0, 0, err
		}
	}
}

// nextLine cuts one line, without its end.
func (w *window) nextLine(wait bool) (rawRow, error) {
	end, next, err := w.lineAt(0, wait)
	if err != nil {
		return rawRow{}, err
	}
	return w.take(end, next, 1)
}

// findLineEnds lets the first line say how lines end.
func (w *window) findLineEnds() error {
	for {
		i := strings.IndexByte(w.rest, '\n')
		if i < 0 {
			i = len(w.rest)
		}
		if cr := strings.IndexByte(w.rest[:i], '\r'); cr >= 0 {
			if err := w.need(cr + 2); err != nil {
				return err
			}
			w.ends = crEnds
			if strings.HasPrefix(w.rest[cr:], "\r\n") {
				w.ends = crlfEnds
			}
			return nil
		}
		if i < len(w.rest) || w.eof || len(w.rest) > lookaheadBytes {
			return nil
		}
		if err := w.fill(); err != nil {
			return err
		}
	}
}

// lineEnds is how the first line of a file ends. LF and CRLF always end a line. A lone CR does so only
// where the first line has one; elsewhere it is text, as U+0085 and U+2028 always are.
type lineEnds uint8

const (
	lfEnds lineEnds = iota
	crlfEnds
	crEnds
)

func (e lineEnds) find(text string, atEOF bool) (end, next int, ok bool) {
	if e == crEnds {
		end = strings.IndexAny(text, "\r\n")
		switch {
		case end < 0:
			return len(text), len(text), atEOF
		case strings.HasPrefix(text[end:], "\r\n"):
			return end, end + 2, true
		}
		return end, end + 1, atEOF || end+1 < len(text)
	}
	end = strings.IndexByte(text, '\n')
	if next, ok = end+1, true; end < 0 {
		end, next, ok = len(text), len(text), atEOF
	}
	if end > 0 && text[end-1] == '\r' {
		end--
	}
	return end, next, ok
}

func (e lineEnds) count(text string) int {
	n := strings.Count(text, "\n")
	if e == crEnds {
		n += strings.Count(text, "\r") - strings.Count(text, "\r\n")
	}
	return n
}

// lines yields the lines of a text without their ends.
func (e lineEnds) lines(text string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for text != "" {
			end, next, _ := e.find(text, true)
			if !yield(text[:end]) {
				return
			}
			text = text[next:]
		}
	}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
