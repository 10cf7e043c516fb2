package perturb

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/internal/locale"
	"golang.org/x/text/unicode/norm"
)

// negation says which words of a language negate. It errs towards yes, which only spares a word.
type negation struct {
	// words are whole, and pattern finds a negation that is part of a word. Both see folded text.
	words, pattern string
}

var negations = map[string]negation{
	"de": {
		words:   "nicht nichts nix nie niemals nimmer nirgends nirgendwo nirgendwohin nein weder noch ohne kaum",
		pattern: `^(kein|niemand)`,
	},
	"fr": {
		words:   "ne n pas non ni jamais rien personne aucun aucune aucuns aucunes aucunement nul nulle nullement sans guère plus point",
		pattern: `^n'|'(aucun|aucune)$`,
	},
	"es": {words: "no ni nunca jamás nada nadie ningún ninguno ninguna ningunos ningunas tampoco sin apenas siquiera"},
	"pt": {words: "não nem nunca jamais nada ninguém nenhum nenhuma nenhuns nenhumas tampouco sem sequer mal"},
	"ru": {
		words:   "не ни нет нету нельзя без безо едва вряд невозможно некогда негде некуда некого некому нечего нечем незачем",
		pattern: `^ни(как|когда|где|куда|откуда|кто|кого|кому|кем|что|чего|чему|чем|чей|чь|чуть|сколько)`,
	},
	// A Turkish verb holds its negation, as in gelmedi, and -siz means without.
	"tr": {
		words:   "hayır asla ne",
		pattern: `^(degil|yok|hic|kimse)|..(m[iu]yor|s[iu]z|m[ae]($|m$|m[ae]|z|d[iae]|mis|y[aei]|s[iae]))`,
	},
	"hi": {words: "नहीं नही नहिं न ना मत बिना बगैर गैर nahi nahin"},
	// In Arabic, "and" and "so" are joined to the next word.
	"ar": {pattern: `^[وف]?(ل?[اأ]لا|لا|لم|لن|ما|ليس.*|لست.*|لسنا|[بل]?غير|ب?دون|بلا|[بل]?عدم|ابدا|قط|كلا|مش|مو|مافي|مفيش)$`},
	"zh": {pattern: `[不没沒无無非未别別勿莫否甭毋]`},
	"ja": {pattern: `な[いくかけしさ]|ませ|^[なんずぬ]$|ず[にと]?$|ぬ$|まい|いいえ|いや|決して|[不無非未否]`},
}

// folded drops case and marks, since people leave accents out as they type: "nao" for "não".
func folded(word string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r == 'ı':
			return 'i'
		case r == '\u3099' || r == '\u309a':
			return r // the voicing of a kana makes another letter
		case unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word)))
}

// negationsOf returns the test for a word of a language that negations lists.
func negationsOf(tag locale.Tag) func(word string) bool {
	own, words := negations[tag.Key()], map[string]bool{}
	for word := range strings.FieldsSeq(folded(own.words)) {
		words[word] = true
	}
	pattern := regexp.MustCompile(folded(own.pattern))
	return func(word string) bool {
		word = folded(word)
		return words[word] || own.pattern != "" && pattern.MatchString(word)
	}
}
