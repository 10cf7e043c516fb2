// Package adjudicate removes the differences of form that a team accepts, from references and answers alike.
package adjudicate

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Rules prepare texts for comparison. They are safe for concurrent use.
type Rules struct {
	adjmap        Map
	normalizers   []func(string) string
	caseSensitive bool
}

// Text is a prepared text. Both forms have the same words, with one space between them.
type Text struct {
	// Shown keeps its case.
	Shown string
	// Key is what is compared.
	Key string
	// unspaced says that it has letters of a script without spaces.
	unspaced bool
}

// New returns the rules that apply the map and then the named normalisers, in their fixed order.
func New(adjmap Map, normalize []string, caseSensitive bool) (*Rules, error) {
	rules := &Rules{adjmap: adjmap, caseSensitive: caseSensitive}
	var names []string
	for _, n := range normalizers() {
		names = append(names, n.name)
		if slices.Contains(normalize, n.name) {
			rules.normalizers = append(rules.normalizers, n.apply)
		}
	}
	for _, name := range normalize {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("data.normalize has %q; use any of %s", name, strings.Join(names, ", "))
		}
	}
	return rules, nil
}

// Text prepares a transcript or the value of a slot.
func (r *Rules) Text(text string) (Text, error) {
	text, err := r.adjudicate(text)
	for _, normalize := range r.normalizers {
		text = normalize(text)
	}
	return r.prepare(text), err
}

// Name prepares the name of an intent, which is no speech and so is not normalised.
func (r *Rules) Name(name string) (Text, error) {
	name, err := r.adjudicate(name)
	return r.prepare(name), err
}

// adjudicate lets one rule serve both ways to write a letter such as é.
func (r *Rules) adjudicate(text string) (string, error) {
	if len(r.adjmap)+len(r.normalizers) == 0 {
		return text, nil
	}
	return r.adjmap.Apply(norm.NFC.String(text))
}

func (r *Rules) prepare(text string) Text {
	if isTidyLowerASCII(text) {
		return Text{Shown: text, Key: text}
	}
	text = strings.Join(strings.Fields(norm.NFC.String(strings.ToValidUTF8(text, string(utf8.RuneError)))), " ")
	prepared := Text{Shown: text, Key: text, unspaced: strings.ContainsFunc(text, Unspaced)}
	if !r.caseSensitive {
		prepared.Key = Fold(text)
	}
	return prepared
}

// isTidyLowerASCII spots the usual transcript, eight bytes at a time and with no branch on a space.
func isTidyLowerASCII(text string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var untidy uint64
	spaceBefore := uint64(0x80)
	for rest := text; rest != ""; rest = rest[min(8, len(rest)):] {
		b := [8]byte{'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a'}
		if len(rest) >= 8 {
			copy(b[:], rest[:8])
		} else {
			copy(b[:], rest)
		}
		word := binary.LittleEndian.Uint64(b[:])
		atLeast := func(c uint64) uint64 { return (word + (0x80-c)*ones) & highs }
		spaces := ^atLeast(' '+1) & highs
		untidy |= (word | ^atLeast(' ')) & highs
		untidy |= atLeast('A')&^atLeast('Z'+1) | spaces&(spaces<<8|spaceBefore)
		spaceBefore = spaces >> 56
	}
	return untidy == 0 && !strings.HasSuffix(text, " ")
}

// Fold removes differences of case and keeps the number of code points, which error rates divide by.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 'ς' {
			return 'σ'
		}
		return unicode.ToLower(r)
	}, text)
}
