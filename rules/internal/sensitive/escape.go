package sensitive

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A text is often JSON itself, as a structured reply or a tool's arguments are. So the detectors read an
// escape as the character that it stands for, wherever that decides what a value is or where it starts.

const unicodeEscapeLength = len(`\u0000`)

// escapeAt reads \n, \r, \t or \uXXXX. The size is 0 if none of them starts at i.
func (s *scanner) escapeAt(i int) (r rune, size int) {
	if s.at(i) != '\\' {
		return 0, 0
	}
	name := s.at(i + 1)
	if short := strings.IndexByte("nrt", name); short >= 0 {
		return rune("\n\r\t"[short]), len(`\n`)
	}
	end := i + unicodeEscapeLength
	if name != 'u' || s.skip(i+2, hex, 4) != end {
		return 0, 0
	}
	code, _ := strconv.ParseUint(s.text[i+2:end], 16, 16)
	return rune(code), unicodeEscapeLength
}

// followsEscape reports whether an escape ends just before i.
func (s *scanner) followsEscape(i int) bool {
	for _, length := range [...]int{len(`\n`), unicodeEscapeLength} {
		if _, size := s.escapeAt(i - length); size == length {
			return true
		}
	}
	return false
}

// inWindowsName reports whether a backslash at i belongs to a login or a path, as in CORP\tom or C:\app\temp.
func (s *scanner) inWindowsName(i int) bool {
	const farthest = 64
	name := s.text[max(0, i-farthest):i]
	name = name[strings.LastIndexAny(name, " \t\n\"")+1:]
	if len(name) > 1 && classesOf(name)&^hexLetter == upper {
		return true
	}
	_, path, hasDrive := strings.Cut(name, `:\`)
	return hasDrive && path != "" && strings.IndexByte(`nrtu`, path[0]) < 0
}

// unescaped reads the escapes of a text, and returns the offset that each byte came from, and then the
// end. An escape has several backslashes where JSON was quoted again.
func unescaped(text string) (_ string, from []int) {
	s := scanner{text: text}
	plain := make([]byte, 0, len(text))
	from = make([]int, 0, len(text)+1)
	for i := 0; i < len(text); {
		last := max(i, len(text)-len(strings.TrimLeft(text[i:], `\`))-1)
		if r, size := s.escapeAt(last); size > 0 {
			for plain = utf8.AppendRune(plain, r); len(from) < len(plain); {
				from = append(from, i)
			}
			i = last + size
			continue
		}
		for ; i <= last; i++ {
			plain, from = append(plain, text[i]), append(from, i)
		}
	}
	return string(plain), append(from, len(text))
}
