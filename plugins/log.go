package plugins

import (
	"bytes"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jostle/jostle/plugins/internal/sandbox"
)

// maxLogLines is how many lines of one plugin reach Host.Log.
const maxLogLines = 200

func (p *Plugin) logger() func(text string) {
	if p.host.Log == nil {
		return nil
	}
	var lines atomic.Int64
	return func(text string) {
		for line := range strings.Lines(text) {
			switch n := lines.Add(1); {
			case n <= maxLogLines:
				p.host.Log(p.spec.Name, sandbox.Printable(line))
			case n == maxLogLines+1:
				p.host.Log(p.spec.Name, "(further output is not shown)")
			default:
				return
			}
		}
	}
}

// maxLineBytes is more than Printable shows of a line.
const maxLineBytes = 4 << 10

// lineWriter logs a stream in whole lines, so that no mask is given half of a secret.
type lineWriter struct {
	log  func(text string)
	mu   sync.Mutex
	line []byte
}

func (w *lineWriter) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		w.mu.Lock()
		w.line = append(w.line, part[:min(len(part), maxLineBytes-len(w.line))]...)
		if w.mu.Unlock(); part[len(part)-1] == '\n' {
			w.flush()
		}
	}
	return len(text), nil
}

func (w *lineWriter) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.log != nil {
		w.log(string(w.line))
	}
	w.line = w.line[:0]
}
