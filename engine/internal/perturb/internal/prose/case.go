package prose

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// casers know the mappings that change a word's length or depend on position, such as ß and final sigma.
type casers struct{ upper, lower cases.Caser }

func (d *Draft) unicodeCase() *casers {
	if d.casers == nil {
		d.casers = &casers{cases.Upper(language.Und), cases.Lower(language.Und)}
	}
	return d.casers
}

// ToUpper returns s in capitals.
func (d *Draft) ToUpper(s string) string {
	if shifted, ascii := d.shiftASCII(s, 'a'); ascii {
		return shifted
	}
	return d.unicodeCase().upper.String(s)
}

// ToLower returns s in small letters.
func (d *Draft) ToLower(s string) string {
	if shifted, ascii := d.shiftASCII(s, 'A'); ascii {
		return shifted
	}
	return d.unicodeCase().lower.String(s)
}

// RecaseWords proposes each word that has letters of one case, Lower or Upper, wholly in the other.
func (d *Draft) RecaseWords(from Traits) {
	first, recase := byte('a'), d.ToUpper
	if from == Upper {
		first, recase = 'A', d.ToLower
	}
	shifted, _ := d.shiftASCII(d.Text, first)
	for _, w := range d.Words() {
		switch {
		case !w.Has(from):
		case w.Has(NonASCII):
			d.Replace(w.Start, w.End, recase(d.Of(w)))
		default:
			d.ReplaceWord(w, shifted[w.Start:w.End])
		}
	}
}

// shiftASCII returns s with the other case for the alphabet that starts at first, and reports
// whether s is all ASCII.
func (d *Draft) shiftASCII(s string, first byte) (shifted string, ascii bool) {
	room := d.reserve((len(s) + 7) &^ 7)
	copy(room, s)
	var seen uint64
	for at := 0; at < len(room); at += 8 {
		bytes := binary.LittleEndian.Uint64(room[at:])
		letters := between(bytes&^tops, first, first+25) &^ bytes
		binary.LittleEndian.PutUint64(room[at:], bytes^letters>>2)
		seen |= bytes
	}
	return frozen(room[:len(s)]), seen&tops == 0
}

// CapitalizeWords proposes a first capital for each of the words that has no capital.
func (d *Draft) CapitalizeWords(words []Word) {
	room := d.reserve(len(d.Text))
	copy(room, d.Text)
	for _, w := range words {
		switch first := room[w.Start]; {
		case w.Has(Upper) || d.IsClitic(w):
		case first-'a' < 26:
			room[w.Start] -= 'a' - 'A'
			d.ReplaceWord(w, frozen(room[w.Start:w.End]))
		default:
			d.Replace(w.Start, w.End, d.Capitalize(d.Of(w)))
		}
	}
}

// Capitalize returns s with a capital first letter.
func (d *Draft) Capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	capital := unicode.ToTitle(first)
	if capital == first {
		return s
	}
	return d.Keep(append(utf8.AppendRune(d.Buffer(), capital), s[size:]...))
}

// Like returns a replacement in the case of the original: all capitals, a first capital, or as it is.
func (d *Draft) Like(original, replacement string) string {
	if original != "" && asciiTraits[original[0]]&Lower != 0 {
		return replacement
	}
	capitals, small, first := 0, false, false
	for at, r := range original {
		if unicode.IsUpper(r) {
			capitals++
			first = first || at == 0
		} else if small = unicode.IsLower(r); small {
			break
		}
	}
	switch {
	case !small && (capitals > 1 || capitals == 1 && len(d.Words()) > 1 && d.Shouted()):
		return d.ToUpper(replacement)
	case first:
		return d.Capitalize(replacement)
	}
	return replacement
}

// style gathers what holds for the text as a whole, once.
func (d *Draft) style() style {
	if !d.known.done {
		var all Traits
		d.known = style{done: true, titled: true}
		for _, w := range d.Words() {
			all |= w.Traits
			d.known.titled = d.known.titled && (w.Has(Upper|Digit) || !w.Has(Lower))
		}
		d.known.shouted = all&(Upper|Lower) == Upper
	}
	return d.known
}

type style struct{ done, shouted, titled bool }

// Shouted reports whether the text has capitals and no small letters.
func (d *Draft) Shouted() bool {
	// Most texts show in their first word that they are not.
	words := d.Words()
	return len(words) > 0 && !words[0].Has(Lower) && d.style().shouted
}

// InName reports whether word i seems to be part of a proper name, as in "the Great Lakes". In a
// text where every word has a capital, none does.
func (d *Draft) InName(i int) bool { return d.MayBeName(i) && !d.style().titled }

// MayBeName is InName without the exception for a text where every word has a capital, which may be
// a heading or just a name.
func (d *Draft) MayBeName(i int) bool {
	if !d.capitalized(i) {
		return false
	}
	if !d.startsSentence(i) {
		return true
	}
	if d.Spaced(i) && d.Is(i+1, "of") {
		i++
	}
	return d.Spaced(i) && d.capitalized(i+1)
}

func (d *Draft) capitalized(i int) bool { return d.words[i].Has(Upper) && d.words[i].Has(Lower) }

func (d *Draft) startsSentence(i int) bool {
	return i == 0 || strings.ContainsAny(d.Text[d.words[i-1].End:d.words[i].Start], ".!?:\n\"“>")
}
