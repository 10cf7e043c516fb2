package show

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	blackFlag      = '\U0001F3F4'
)

var (
	// joinedScripts are spelt with joiners and non-joiners, and unspacedScripts part words with a zero-width space.
	joinedScripts = []*unicode.RangeTable{
		unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati,
		unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala, unicode.Khmer, unicode.Myanmar,
	}
	unspacedScripts = []*unicode.RangeTable{unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}
)

// Visible writes out controls, invalid bytes, and the invisible characters that are no part of ordinary spelling.
func Visible(text string) string { return visibleAfter("", text, false) }

// visibleAfter is Visible for a text that follows another. With breaks, it keeps line breaks and tabs.
func visibleAfter(before, text string, breaks bool) string {
	var b strings.Builder
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isMark))
	if before == "" {
		last = 0
	}
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			fmt.Fprintf(&b, `\x%02x`, text[i])
			r = 0
		case breaks && strings.HasPrefix(text[i:], "\r\n"):
		case !hidden(r), breaks && (r == '\n' || r == '\t'), ordinary(last, r, text[i+utf8.RuneLen(r):]):
			b.WriteRune(r)
		default:
			b.WriteString(escape(r))
			r = 0
		}
		if !isMark(r) {
			last = r
		}
	}
	return b.String()
}

// ordinary reports whether an invisible character belongs to the spelling of its neighbours.
func ordinary(last, r rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch r {
	case '\u00a0', '\u202f', '\u3000':
		return true
	case nonJoiner:
		return unicode.In(last, joinedScripts...)
	case joiner:
		return unicode.In(last, joinedScripts...) || isPictograph(last)
	case zeroWidthSpace:
		return unicode.In(last, unspacedScripts...)
	case '\u200e', '\u200f', '\u061c':
		return rightToLeft(last) || rightToLeft(next)
	}
	// The flag of a region is a black flag with a few tags. A longer run of them can hide a message.
	const mostTags = 6
	if last == blackFlag && isTag(r) {
		tags := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isTag))]
		return length(tags) <= mostTags
	}
	return isTag(last) && isTag(r)
}

func rightToLeft(r rune) bool {
	return r >= '\u0590' && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

func isMark(r rune) bool { return r >= '\u0300' && unicode.Is(unicode.M, r) }
func isTag(r rune) bool  { return r >= '\U000E0020' && r <= '\U000E007F' }

func isPictograph(r rune) bool {
	return r >= '\u2190' && r != utf8.RuneError && unicode.In(r, unicode.So, unicode.Sk)
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Z,
		unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point)
}

func escape(r rune) string {
	quoted := strconv.QuoteRuneToASCII(r)
	return quoted[1 : len(quoted)-1]
}

// speltOut escapes a text that has nothing to see, wherever it stands. It leaves any other as it is.
func speltOut(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == ' ':
			b.WriteRune(r)
		case hidden(r), unicode.Is(unicode.Variation_Selector, r):
			b.WriteString(escape(r))
		default:
			return text
		}
	}
	return b.String()
}

// splitsLetter reports whether a cut between two characters would part a letter from its mark, or an emoji from its rest.
func splitsLetter(before, after rune) bool {
	isSkinTone := after >= '\U0001F3FB' && after <= '\U0001F3FF'
	return before == joiner || after == joiner || isMark(after) || isTag(after) || isSkinTone
}
