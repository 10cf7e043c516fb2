// Package overlap measures how many words two texts share: ROUGE, and SQuAD's exact match and F1.
package overlap

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tokens are the words of a text, each as a 64-bit hash, so that cutting a text copies none of it.
type Tokens []uint64

// Style is a way to cut a text into words.
type Style int

const (
	// Universal reads any script. It keeps symbols, and a number's sign and decimal point, and takes
	// each character of a script without spaces for a word.
	Universal Style = iota
	// Published cuts as rouge-score and SQuAD's script do, so that figures compare with those in
	// papers. It cannot read other scripts: rouge-score drops every letter outside ASCII.
	Published
)

const (
	// maxForeignShare is the share of letters from other scripts up to which texts count as Latin.
	maxForeignShare = 0.1
	// lastLatin ends the Latin alphabets of Europe and the phonetic one.
	lastLatin = 0x02ff
)

// StyleFor returns Published for two texts in Latin script, else Universal.
func StyleFor(a, b string) Style {
	if isASCII(a) && isASCII(b) {
		return Published
	}
	var latin, foreign int
	for _, text := range [...]string{a, b} {
		for _, r := range text {
			switch {
			case r <= lastLatin && isWordRune(r):
				latin++
			case unicode.IsLetter(r):
				foreign++
			}
		}
	}
	if float64(foreign) > maxForeignShare*float64(latin+foreign) {
		return Universal
	}
	return Published
}

func isASCII(text string) bool {
	var seen byte
	for i := range len(text) {
		seen |= text[i]
	}
	return seen < utf8.RuneSelf
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || isDigit(r)
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// StandsAlone reports whether a character is a word by itself: a symbol, or of a script without spaces.
func StandsAlone(r rune) bool {
	const firstUnspaced = 0x0e00 // Thai
	return r >= firstUnspaced && !unicode.IsMark(r) && unicode.In(r, unicode.So, unicode.Han, unicode.Hiragana,
		unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// shapesNumber reports whether the byte at i is the sign or the decimal point of a number.
func shapesNumber(text string, i int, inWord bool) bool {
	if i+1 >= len(text) || !isDigit(rune(text[i+1])) {
		return false
	}
	return text[i] == '-' && !inWord || text[i] == '.' && i > 0 && isDigit(rune(text[i-1]))
}

// cutter builds tokens with FNV-1a, a character at a time.
type cutter struct {
	tokens Tokens
	hash   uint64
	inWord bool
}

const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211

func (c *cutter) add(r rune) {
	if !c.inWord {
		c.hash, c.inWord = fnvOffset, true
	}
	c.hash = (c.hash ^ uint64(r)) * fnvPrime
}

func (c *cutter) cut() {
	if c.inWord {
		c.tokens, c.inWord = append(c.tokens, c.hash), false
	}
}

// universal cuts at spaces and, if punctuationCuts, at punctuation, which is otherwise dropped.
func (c *cutter) universal(text string, punctuationCuts bool) {
	if !isASCII(text) {
		text = norm.NFKC.String(text)
	}
	alone := false
	for i, r := range text {
		switch {
		case StandsAlone(r):
			c.cut()
			c.add(r)
			alone = true
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		case isWordRune(r) || shapesNumber(text, i, c.inWord):
			if alone && !unicode.IsMark(r) {
				c.cut()
				alone = false
			}
			c.add(unicode.ToLower(unicode.ToUpper(r)))
		case punctuationCuts || unicode.IsSpace(r):
			c.cut()
		}
	}
	c.cut()
}

// Words appends to buffer[:0] the tokens that ROUGE counts.
func Words(buffer Tokens, text string, style Style) Tokens {
	c := cutter{tokens: buffer[:0]}
	if style == Universal {
		c.universal(text, true)
		return c.tokens
	}
	for i := range len(text) {
		switch r := rune(text[i]); {
		case 'a' <= r|0x20 && r|0x20 <= 'z':
			c.add(r | 0x20)
		case isDigit(r):
			c.add(r)
		default:
			c.cut()
		}
	}
	c.cut()
	return c.tokens
}

// The hashes of the English articles.
const (
	hashA   = (fnvOffset ^ 'a') * fnvPrime % (1 << 64)
	hashAn  = (hashA ^ 'n') * fnvPrime % (1 << 64)
	hashThe = (((fnvOffset^'t')*fnvPrime%(1<<64)^'h')*fnvPrime%(1<<64) ^ 'e') * fnvPrime % (1 << 64)
)

// Answer appends to buffer[:0] the tokens of a normalised answer: without case, punctuation or
// articles. An answer that has nothing else keeps them, so that option "A" is not an empty answer.
func Answer(buffer Tokens, text string, style Style) Tokens {
	c := cutter{tokens: buffer[:0]}
	if style == Universal {
		c.universal(text, false)
	} else {
		for _, r := range text {
			switch {
			case 'a' <= r|0x20 && r|0x20 <= 'z':
				c.add(r | 0x20)
			case unicode.IsSpace(r):
				c.cut()
			case r >= utf8.RuneSelf || isDigit(r):
				c.add(unicode.ToLower(r))
			}
		}
		c.cut()
	}
	if len(c.tokens) == 0 {
		for _, r := range strings.TrimSpace(text) {
			c.add(r)
		}
		c.cut()
	}
	kept := c.tokens[:0]
	for _, token := range c.tokens {
		if token != hashA && token != hashAn && token != hashThe {
			kept = append(kept, token)
		}
	}
	if len(kept) == 0 {
		return c.tokens
	}
	return kept
}
