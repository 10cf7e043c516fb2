package adjudicate

import (
	"strings"
	"unicode"
)

// Unspaced reports whether a letter is of a script that puts no spaces between words.
func Unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}

// Words returns two texts as their words are to be counted. In a script without spaces each character is
// a word, unless both texts were cut into words already.
func Words(expected, actual Text) (_, _ Text) {
	if !expected.unspaced && !actual.unspaced {
		return expected, actual
	}
	if runs, short := segments(expected.Key); runs > 1 && short {
		if _, short := segments(actual.Key); short {
			return expected, actual
		}
	}
	cut := func(t Text) Text { return Text{Shown: byCharacter(t.Shown), Key: byCharacter(t.Key)} }
	return cut(expected), cut(actual)
}

// segments counts the words that have unspaced letters. short says that they are words, and not phrases.
func segments(text string) (runs int, short bool) {
	const longestMeanWord = 4
	letters := 0
	for word := range strings.FieldsSeq(text) {
		before := letters
		for _, r := range word {
			if Unspaced(r) && !unicode.IsMark(r) {
				letters++
			}
		}
		if letters > before {
			runs++
		}
	}
	return runs, letters <= longestMeanWord*runs
}

// byCharacter keeps a mark with its letter, and a run of other letters or digits together.
func byCharacter(text string) string {
	var out strings.Builder
	previous, wasAlone := ' ', false
	for _, r := range text {
		if !unicode.IsMark(r) {
			alone := Unspaced(r)
			if (alone || wasAlone) && r != ' ' && previous != ' ' {
				out.WriteByte(' ')
			}
			wasAlone = alone
		}
		previous = r
		out.WriteRune(r)
	}
	return out.String()
}
