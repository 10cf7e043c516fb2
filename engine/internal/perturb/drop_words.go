package perturb

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func dropWords() sdk.Perturbation {
	return sdk.Perturbation{
		Name:        "drop_words",
		Doc:         "Leaves out words, but never a negation or the first word; prob is 0.1 unless set.",
		Example:     "I would like to book a table for two at eight.",
		DefaultProb: 0.1,
		InLanguage:  inLanguagesWith("negations", func(tag locale.Tag, _ sdk.Params) bool { return negations[tag.Key()] != negation{} }),
		New:         newDropWords,
	}
}

func newDropWords(params sdk.Params) (sdk.Perturber, error) {
	tag := languageOf(params)
	if tag.IsEnglish() {
		return prose.Each(func(d *prose.Draft) {
			for i, w := range d.Words() {
				if i > 0 && d.Text[w.Start-1] == ' ' && standsFree(d, w) && !isNegation(d, i) {
					d.Replace(w.Start-1, w.End, "")
				}
			}
		}), nil
	}
	negates, unspaced, japanese := negationsOf(tag), tag.IsUnspaced(), tag.Base() == "ja"
	return prose.Each(func(d *prose.Draft) {
		whole := !unspaced || isSegmented(d)
		for i, w := range d.Words() {
			switch {
			case !whole && japanese:
				dropParticles(d, w)
			case !whole:
				dropCharacters(d, w, negates)
			case i > 0 && d.Text[w.Start-1] == ' ' && standsFree(d, w) && !inSpacedNumber(d, w) && !negates(d.Of(w)):
				d.Replace(w.Start-1, w.End, "")
			}
		}
	}), nil
}

// isSegmented reports whether a text of a script without spaces has been cut into words, which are short.
func isSegmented(d *prose.Draft) bool {
	const longestMeanWord = 3
	letters, words := 0, 0
	for _, w := range d.Words() {
		if w.Has(prose.NonASCII) {
			letters, words = letters+utf8.RuneCountInString(d.Of(w)), words+1
		}
	}
	return letters <= longestMeanWord*words && 2*strings.Count(d.Text, " ") >= words
}

// dropCharacters proposes each Chinese character of a run but its first, negations and numerals.
func dropCharacters(d *prose.Draft, w prose.Word, negates func(string) bool) {
	const numerals = "〇零一二两兩三四五六七八九十百千万萬亿億"
	for at, r := range d.Of(w) {
		if at > 0 && unicode.Is(unicode.Han, r) && !strings.ContainsRune(numerals, r) && !negates(string(r)) {
			d.Replace(w.Start+at, w.Start+at+utf8.RuneLen(r), "")
		}
	}
}

// dropParticles proposes the Japanese particles that stand between two words in kanji or katakana.
func dropParticles(d *prose.Draft, w prose.Word) {
	isContent := func(r rune) bool { return r == 'ー' || unicode.In(r, unicode.Han, unicode.Katakana) }
	for at, r := range d.Of(w) {
		start := w.Start + at
		end := start + utf8.RuneLen(r)
		if strings.ContainsRune("はがをにへのでとも", r) && isContent(d.Before(start)) && isContent(d.After(end)) {
			d.Replace(start, end, "")
		}
	}
}

// inSpacedNumber reports whether a word is a group of the digits of a number such as 1 200.
func inSpacedNumber(d *prose.Draft, w prose.Word) bool {
	next := d.After(w.End)
	goesOn := unicode.IsSpace(next) && unicode.IsDigit(d.After(w.End+utf8.RuneLen(next)))
	return w.Has(prose.Digit) && (goesOn || unicode.IsDigit(d.Before(w.Start-1)))
}

// standsFree reports whether a word is no part of a compound, a longer number or an identifier.
func standsFree(d *prose.Draft, w prose.Word) bool {
	inNumber := w.Has(prose.Digit) && (d.Before(w.Start) != ' ' || d.After(w.End) != ' ' && unicode.IsDigit(d.After(w.End+1)))
	return !inNumber && !d.Hyphenated(w.Start, w.End) && !d.InCode(w.Start, w.End) && !d.IsClitic(w)
}
