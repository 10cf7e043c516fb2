package adjudicate

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type normalizer struct {
	name  string
	apply func(string) string
}

// normalizers are in the order in which they run: each needs marks that a later one removes.
func normalizers() []normalizer {
	return []normalizer{
		{"unicode", norm.NFKC.String},
		{"brackets", func(text string) string { return bracketed().ReplaceAllString(text, " ") }},
		{"numbers", spellNumbers},
		{"punctuation", stripPunctuation},
		{"accents", stripAccents},
		{"lowercase", Fold},
		{"fillers", stripFillers},
	}
}

var bracketed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\[\]]*\]|<[^<>]*>|\([^()]*\)`) })

// stripPunctuation keeps the marks that change what was said, as in it's, 1.5, -5, 5% and R&B.
func stripPunctuation(text string) string {
	runes := []rune(" " + text + " ")
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		switch {
		case !unicode.IsPunct(r) || strings.ContainsRune("%&@#", r):
			out.WriteRune(r)
		case (r == '\'' || r == '’') && unicode.IsLetter(before) && unicode.IsLetter(after):
			out.WriteByte('\'')
		case unicode.IsDigit(after) && (unicode.IsDigit(before) && r != '-' || unicode.IsSpace(before) && (r == '-' || r == '.')):
			out.WriteRune(r)
		case !Unspaced(before) && !Unspaced(after):
			out.WriteByte(' ')
		}
	}
	return out.String()
}

// stripAccents leaves the marks of other scripts alone, where they are vowels.
func stripAccents(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}

func stripFillers(text string) string {
	var kept []string
	for word := range strings.FieldsSeq(text) {
		switch strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) {
		case "uh", "uhm", "um", "umm", "er", "erm", "hm", "hmm", "mmm":
		default:
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
