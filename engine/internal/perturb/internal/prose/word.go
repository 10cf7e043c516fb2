package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Traits says which kinds of character a word has.
type Traits uint8

// The traits. Letter is any letter, with or without case.
const (
	Lower Traits = 1 << iota
	Upper
	Letter
	Digit
	Apostrophe
	NonASCII
)

// Word is a run of letters and digits, with their accents and the apostrophes between them.
type Word struct {
	Start, End int
	Traits     Traits
}

// Has reports whether the word has any of the traits.
func (w Word) Has(traits Traits) bool { return w.Traits&traits != 0 }

var asciiTraits = func() (traits [256]Traits) {
	for c := range 26 {
		traits['a'+c], traits['A'+c] = Letter|Lower, Letter|Upper
	}
	for c := range 10 {
		traits['0'+c] = Digit
	}
	return traits
}()

// Words returns the words of the text.
func (d *Draft) Words() []Word {
	if len(d.words) > 0 {
		return d.words
	}
	text, words := d.Text, d.words
	d.ascii = true
	for at := 0; at < len(text); {
		from := at
		if words, at = appendASCIIWords(words, text, from); at == from {
			words, at = d.appendAnyWords(words, from)
		}
	}
	d.words = words
	return words
}

// appendAnyWords is appendASCIIWords for any script. It stops after the first word that is ASCII, or at the text's end.
func (d *Draft) appendAnyWords(words []Word, from int) (_ []Word, done int) {
	text, i := d.Text, from
	for i < len(text) {
		if asciiTraits[text[i]] == 0 {
			if text[i] < utf8.RuneSelf {
				i++
				continue
			}
			d.ascii = false
			if r, size := utf8.DecodeRuneInString(text[i:]); !IsAlphanumeric(r) {
				i += size
				continue
			}
		}
		start, traits := i, Traits(0)
		for i < len(text) {
			c := text[i]
			if more := asciiTraits[c]; more != 0 {
				traits |= more
				i++
				continue
			}
			if c < utf8.RuneSelf && c != '\'' {
				break
			}
			d.ascii = d.ascii && c == '\''
			more, size := continuation(text[i:])
			if size == 0 {
				break
			}
			traits |= more
			i += size
		}
		if words = append(words, Word{start, i, traits}); traits&NonASCII == 0 {
			break
		}
	}
	return words, i
}

// continuation measures the code point at the start of rest if a word goes on through it.
func continuation(rest string) (Traits, int) {
	const softHyphen, nonJoiner, joiner = '\u00ad', '\u200c', '\u200d'
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '\'' || r == '’':
		if next, _ := utf8.DecodeRuneInString(rest[size:]); !unicode.IsLetter(next) {
			return 0, 0
		}
		if r == '’' {
			return Apostrophe | NonASCII, size
		}
		return Apostrophe, size
	case unicode.IsLower(r):
		return NonASCII | Letter | Lower, size
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return NonASCII | Letter | Upper, size
	case unicode.IsLetter(r):
		return NonASCII | Letter, size
	case unicode.IsDigit(r):
		return NonASCII | Digit, size
	case unicode.IsMark(r) || r == softHyphen || r == nonJoiner || r == joiner:
		return NonASCII, size
	}
	return 0, 0
}

// IsAlphanumeric reports whether r is a letter or a digit.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Of returns the text of a word.
func (d *Draft) Of(w Word) string { return d.Text[w.Start:w.End] }

// WordFrom returns the index of the first word that starts at an offset or later, or the number of words.
func (d *Draft) WordFrom(at int) int {
	i, _ := slices.BinarySearchFunc(d.Words(), at, func(w Word, at int) int { return w.Start - at })
	return i
}

// Spaced reports whether words i and i+1 exist and have only spaces between them.
func (d *Draft) Spaced(i int) bool {
	if i < 0 || i+1 >= len(d.words) {
		return false
	}
	for at := d.words[i].End; at < d.words[i+1].Start; at++ {
		if d.Text[at] != ' ' {
			return false
		}
	}
	return true
}

// InCode reports whether a span is part of an address, a path, a handle, a tag or an identifier,
// where it does not have its dictionary meaning.
func (d *Draft) InCode(start, end int) bool {
	before, after := d.Before(start), d.After(end)
	if before == ' ' && after == ' ' {
		return false
	}
	return strings.ContainsRune(`_/\@#=<`, before) || strings.ContainsRune(`_\@=`, after) ||
		before == '&' && after == ';' ||
		before == '.' && IsAlphanumeric(d.Before(start-1)) && !unicode.IsUpper(d.After(start)) ||
		after == '.' && (unicode.IsLower(d.After(end+1)) || unicode.IsDigit(d.After(end+1))) ||
		after == '/' && d.After(end+1) != ' ' || strings.HasPrefix(d.Text[end:], "://")
}

// Hyphenated reports whether a hyphen ties a span to another word.
func (d *Draft) Hyphenated(start, end int) bool {
	return start > 0 && d.Text[start-1] == '-' && IsAlphanumeric(d.Before(start-1)) ||
		end < len(d.Text) && d.Text[end] == '-' && IsAlphanumeric(d.After(end+1))
}

// IsClitic reports whether a word is the tail that a tokeniser split from a contraction, as in "it 's".
func (d *Draft) IsClitic(w Word) bool {
	if w.Start == 0 || d.Text[w.Start-1] == ' ' {
		return w.Has(Apostrophe) && d.Of(w) == "n't"
	}
	switch d.Of(w) {
	case "s", "t", "d", "m", "re", "ve", "ll":
		return d.Before(w.Start) == '\'' || d.Before(w.Start) == '’'
	}
	return false
}

// IsUnspaced reports whether r belongs to a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Is reports whether word i exists and is one of the choices, whatever its case.
func (d *Draft) Is(i int, choices ...string) bool {
	if i < 0 || i >= len(d.words) {
		return false
	}
	word := d.Of(d.words[i])
	for _, choice := range choices {
		if len(choice) == len(word) && strings.EqualFold(choice, word) {
			return true
		}
	}
	return false
}
