package table

import (
	"cmp"
	"encoding/binary"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\uFEFF"

// charset is what is known of a window's bytes. It stays open while they are all ASCII.
type charset uint8

const (
	openCharset charset = iota
	utf8Charset
	windows1252Charset
	// convertedCharset is the output of a decoder, which marks bytes that it cannot read with U+FFFD.
	convertedCharset
)

// decoded returns a window on w's text, past any byte-order mark. A mark outranks data.encoding.
func (w *window) decoded() (*window, error) {
	label := strings.ToLower(w.file.options.Data.Encoding)
	named, err := namedEncoding(label)
	if label != "" && err != nil {
		return nil, w.file.fault(0, "data.encoding is %q, which is not known; try utf-8, utf-16, windows-1252, windows-1251, shift_jis, gbk or euc-kr", label)
	}
	if from := cmp.Or(w.unicodeForm(), named); from == unicode.UTF8 {
		w.charset = utf8Charset
	} else if from != nil {
		w = w.through(from.NewDecoder().Reader(w))
		w.charset = convertedCharset
		if _, err := from.NewEncoder().String("\uFFFD"); err == nil {
			w.charset = utf8Charset
		}
	}
	for w.startsWith(byteOrderMark) {
		w.drop(len(byteOrderMark))
	}
	return w, w.findLineEnds()
}

// namedEncoding knows the labels of the web, and Python's spellings of them.
func namedEncoding(label string) (encoding.Encoding, error) {
	plain := strings.NewReplacer("-sig", "", "_sig", "", "-", "", "_", "").Replace(label)
	for _, name := range []string{label, strings.ReplaceAll(label, "_", "-"), plain} {
		if named, err := htmlindex.Get(name); err == nil && named != encoding.Replacement {
			return named, nil
		}
	}
	return htmlindex.Get(map[string]string{"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "macroman": "macintosh", "utf16": "utf-16"}[plain])
}

// unicodeForm goes by the byte-order mark, or by the zero bytes that UTF-16 gives ASCII characters.
func (w *window) unicodeForm() encoding.Encoding {
	switch {
	case w.startsWith(byteOrderMark):
		return unicode.UTF8
	case w.startsWith("\xff\xfe\x00\x00"), w.startsWith("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case w.startsWith("\xff\xfe"), w.startsWith("\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case w.startsWith("\n") && w.slow || w.need(2) != nil || len(w.rest) < 2 || w.rest[0] != 0 && w.rest[1] != 0:
	case w.need(4) != nil || len(w.rest) < 4:
	case w.rest[0] != 0 && w.rest[2] != 0 && w.rest[3] == 0:
		w.file.guesses.assumeEncoding("utf-16le")
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case w.rest[1] != 0 && w.rest[2] == 0 && w.rest[3] != 0:
		w.file.guesses.assumeEncoding("utf-16be")
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// toUTF8 returns the first n bytes of rest as UTF-8. The first record outside ASCII decides between
// UTF-8 and Windows-1252, and the rest of the file has to agree.
func (w *window) toUTF8(n int) (string, error) {
	text := w.rest[:n]
	switch {
	case w.charset == convertedCharset && strings.Contains(text, "\uFFFD"):
		return "", w.file.fault(w.lineOf(strings.Index(text, "\uFFFD")), "this line is not valid %s; check data.encoding", w.file.options.Data.Encoding)
	case w.charset == convertedCharset, w.charset != utf8Charset && isASCII(text):
		return text, nil
	case w.charset != windows1252Charset && utf8.ValidString(text):
		w.charset = utf8Charset
		return text, nil
	case w.charset == utf8Charset, utf8.ValidString(text):
		return "", w.file.fault(w.line, "only a part of the file up to here is valid UTF-8; save the whole file as UTF-8, or set data.encoding")
	case !isWestern(text):
		return "", w.file.fault(w.line, `this is not UTF-8, and does not look like Windows-1252; set data.encoding, for example to "windows-1251", "shift_jis" or "gbk"`)
	case w.charset == openCharset:
		w.charset = windows1252Charset
		w.file.guesses.assumeEncoding("windows-1252")
		w.file.note(w.line, "this is not UTF-8, so the file is read as Windows-1252; set data.encoding if it is something else")
	}
	return asUTF8(text), nil
}

// isWestern refuses, as Windows-1252, the five unassigned bytes, the long runs of letters outside ASCII
// that other scripts have, and what is largely UTF-8. Rules would pass on such text for want of a match.
func isWestern(text string) bool {
	const longRun = 4
	run, high := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == 0x81 || c == 0x8d || c == 0x8f || c == 0x90 || c == 0x9d:
			return false
		case c < utf8.RuneSelf:
			run = 0
		default:
			if high++; c >= 0xb0 && (i == 0 || c != text[i-1]) {
				run++
			}
		}
		if run == longRun {
			return false
		}
	}
	return 2*(len(strings.ToValidUTF8(text, ""))-(len(text)-high)) <= high
}

// isASCII reads whole words, since it sees every byte of most files.
func isASCII(text string) bool {
	var all uint64
	rest := unsafe.Slice(unsafe.StringData(text), len(text))
	for ; len(rest) >= 32; rest = rest[32:] {
		all |= binary.NativeEndian.Uint64(rest) | binary.NativeEndian.Uint64(rest[8:]) |
			binary.NativeEndian.Uint64(rest[16:]) | binary.NativeEndian.Uint64(rest[24:])
	}
	for _, b := range rest {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

// asUTF8 converts a sample. Whether Windows-1252 is right is checked when its record is cut.
func asUTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text)
	}
	return text
}
