package operator

import (
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/transform"

	"github.com/jostle/jostle/rules/internal/seek"
)

// foldedNeedle finds a text in any case. An ASCII needle is nearly always found without folding the text.
type foldedNeedle struct {
	seek.Needle
	ascii   bool
	folder  cases.Caser
	buffers *sync.Pool
}

func newFoldedNeedle(text string) foldedNeedle {
	n := foldedNeedle{folder: cases.Fold(), buffers: &sync.Pool{New: func() any { return new([]byte) }}}
	n.Needle = seek.NewLowerNeedle(n.folder.String(text))
	n.ascii = seek.ASCII(n.Text) == len(n.Text)
	return n
}

func (n *foldedNeedle) in(text string) bool {
	if n.ascii {
		found, sure := n.InAnyCase(text)
		if found || sure && !mayFoldToASCII(text) {
			return found
		}
	} else if seek.ASCII(text) == len(text) {
		return false
	}
	buffer := n.buffers.Get().(*[]byte)
	defer n.buffers.Put(buffer)
	// The transformer only reads its source, and the folded text does not outlive the buffer.
	*buffer, _, _ = transform.Append(n.folder, (*buffer)[:0], unsafe.Slice(unsafe.StringData(text), len(text)))
	return strings.Contains(unsafe.String(unsafe.SliceData(*buffer), len(*buffer)), n.Text)
}

// mayFoldToASCII reports whether the text has a character such as ß or ﬁ, whose folded form has ASCII in it.
func mayFoldToASCII(text string) bool {
	for {
		if text = text[seek.ASCII(text):]; text == "" {
			return false
		}
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == 'ß', r == 'İ', r == 'ŉ', r == 'ſ', r == 'ǰ', r == 'ẞ', r == '\u212a',
			'ẖ' <= r && r <= 'ẚ', 'ﬀ' <= r && r <= 'ﬆ':
			return true
		}
		text = text[size:]
	}
}

// span folds one character at a time, to map a match in the folded text back to the text.
func (n *foldedNeedle) span(text string) (span [2]int, found bool) {
	start := strings.Index(n.folder.String(text), n.Text)
	if start < 0 {
		return span, false
	}
	for at, folded := 0, 0; folded < start+len(n.Text) && at < len(text); {
		if folded <= start {
			span[0] = at
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		if size == 1 {
			folded++
		} else {
			folded += len(n.folder.String(text[at : at+size]))
		}
		at += size
		span[1] = at
	}
	return span, true
}
