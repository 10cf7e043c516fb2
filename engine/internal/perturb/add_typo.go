package perturb

import (
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/perturb/internal/keyboard"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func addTypo() sdk.Perturbation {
	return sdk.Perturbation{
		Name:       "add_typo",
		Doc:        "Makes one slip in a word: a nearby key, a letter that sounds alike, or a letter swapped, left out or doubled.",
		Example:    "The service was excellent.",
		InLanguage: inSpacedLanguages,
		New: func(params sdk.Params) (sdk.Perturber, error) {
			english, layout := languageOf(params).IsEnglish(), keyboard.Named(ownLayout(languageOf(params)))
			return garbleWords(func(d *prose.Draft, w prose.Word) string {
				if w.Has(prose.Digit) {
					return d.Of(w)
				}
				return mistype(d, w, layout, english)
			}), nil
		},
	}
}

// A roll of 100 picks the first kind of slip whose bound is above it and that suits the letter.
// Doubling suits every letter.
const (
	soundAlikeBound = 20
	nearbyKeyBound  = 50
	swapBound       = 70
	omissionBound   = 90
)

// soundAlikes holds the letters that a speller of English puts in a letter's place, the likelier ones repeated.
var soundAlikes = [utf8.RuneSelf]string{
	'a': "eeeio", 'e': "aaaiio", 'i': "eeeay", 'o': "aauue", 'u': "ooae", 'y': "iie",
	'c': "ssk", 's': "ccz", 'k': "c", 'z': "s", 'm': "n", 'n': "m", 'd': "t", 't': "d",
	'b': "p", 'p': "b", 'f': "v", 'v': "f", 'g': "j", 'j': "g",
}

// mistype hits no nearby key if layout is nil.
func mistype(d *prose.Draft, w prose.Word, layout *keyboard.Layout, english bool) string {
	start := w.Start + d.Rand.IntN(w.End-w.Start)
	for start > w.Start && (!d.IsBorder(start) || !unicode.IsLetter(d.After(start))) {
		start--
	}
	end := min(d.NextBorder(start), w.End)
	roll := d.Rand.IntN(100)
	// A word keeps its capital in front, so "The" never becomes "hTe" or "he".
	if start == w.Start && roll >= nearbyKeyBound && w.Has(prose.Upper) && w.Has(prose.Lower) && end < w.End {
		start, end = end, min(d.NextBorder(end), w.End)
	}
	head, letter, tail := d.Text[w.Start:start], d.Text[start:end], d.Text[end:w.End]

	if !english && roll < nearbyKeyBound && layout != nil {
		if missed := missOneKey(d, letter, layout); missed != letter {
			return d.Join(head, missed, tail)
		}
	}
	if english && roll < nearbyKeyBound && len(letter) == 1 && len(layout.Around(rune(letter[0]))) > 0 {
		if alike := soundAlikes[letter[0]]; roll < soundAlikeBound && alike != "" {
			at := d.Rand.IntN(len(alike))
			return d.Join(head, alike[at:at+1], tail)
		}
		for {
			if key := d.Pick(layout.Around(rune(letter[0]))); !isDigit(key[0]) {
				return d.Join(head, key, tail)
			}
		}
	}
	if roll < swapBound && tail != "" {
		if next := d.Text[end:min(d.NextBorder(end), w.End)]; next != letter {
			return d.Join(head, next, letter, tail[len(next):])
		}
	}
	left := len(head) + len(tail)
	if !english {
		left = utf8.RuneCountInString(head) + utf8.RuneCountInString(tail)
	}
	if roll < omissionBound && left > 1 {
		return d.Join(head, tail)
	}
	return d.Join(head, letter, letter, tail)
}
