package perturb

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/numberwords"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

// maxUngroupedDigits is the longest number without commas that is a quantity and not an identifier.
const maxUngroupedDigits = 9

func numberToWord() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "number_to_word",
		Doc:     "Spells out numbers, ranks, days, years, prices and percentages, but not versions, times, dates in figures or codes.",
		Example: "In 1984 we sold 1,200 seats at $5.",
		New: fixed(func(d *prose.Draft) {
			for at := 0; at < len(d.Text); at++ {
				if isDigit(d.Text[at]) {
					end := figuresEnd(d.Text, at)
					spellNumber(d, at, end)
					at = end
				}
			}
		}),
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

func hasDigit(text string) bool {
	for i := range len(text) {
		if isDigit(text[i]) {
			return true
		}
	}
	return false
}

// figuresEnd returns the end of a run of digits with single marks between them, such as 1,200 or 10:30.
func figuresEnd(text string, at int) int {
	for at < len(text) && (isDigit(text[at]) || at+1 < len(text) && isDigit(text[at+1]) && strings.IndexByte(".,:/-", text[at]) >= 0) {
		at++
	}
	return at
}

// number is a figure as it is written.
type number struct {
	value           uint64
	whole, fraction string
}

func parseNumber(figures string) (n number, ok bool) {
	n.whole, n.fraction, _ = strings.Cut(figures, ".")
	if strings.ContainsAny(n.whole, ":/-") || strings.ContainsAny(n.fraction, ".,:/-") {
		return n, false
	}
	grouped, digits := strings.Contains(n.whole, ","), 0
	for i, c := range []byte(n.whole) {
		if grouped && (c == ',') != ((len(n.whole)-i)%4 == 0) {
			return n, false
		}
		if c != ',' {
			n.value, digits = n.value*10+uint64(c-'0'), digits+1
		}
	}
	return n, digits <= maxUngroupedDigits && !grouped || grouped && digits <= numberwords.MaxDigits && n.whole[0] != '0'
}

func (n number) spell(to []byte) []byte {
	if len(n.whole) > 1 && n.whole[0] == '0' {
		to = numberwords.Digits(to, n.whole)
	} else {
		to = numberwords.Cardinal(to, n.value)
	}
	if n.fraction != "" {
		to = numberwords.Digits(append(to, " point "...), n.fraction)
	}
	return to
}

func spellNumber(d *prose.Draft, start, end int) {
	n, ok := parseNumber(d.Text[start:end])
	if !ok || adjoinsFigures(d, start, end) {
		return
	}
	rest, words := d.Text[end:], d.Buffer()
	money, isPrice := currencyOf(d.Before(start))
	if isPrice {
		start -= utf8.RuneLen(d.Before(start))
	}
	if d.Before(start) == '-' && strings.ContainsRune(" (", d.Before(start-1)) {
		start, words = start-1, append(words, "minus "...)
	}
	switch {
	case isPrice:
		scale := scaleWord(rest)
		end += len(scale)
		switch use := useOfPrice(d, start, end); {
		case use == asAmount:
			words = money.spell(words, n, scale)
		case use == asModifier && (n.fraction == "" || scale != ""):
			words = money.spellModifier(words, n, scale)
		default:
			return
		}
	case strings.HasPrefix(rest, "%"):
		words, end = append(n.spell(words), " percent"...), end+1
	case n.fraction == "" && hasOrdinalEnding(rest):
		words, end = numberwords.Ordinal(words, n.value), end+2
	case isDayOfMonth(d, n, start):
		words = numberwords.Ordinal(words, n.value)
	case len(words) == 0 && isYear(n, rest):
		words = numberwords.Year(words, n.value)
	case isLabel(d, n, start, end):
		return
	default:
		words = n.spell(words)
	}
	if standsApart(d, start, end) {
		d.ReplaceAfterArticle(start, end, inCaseOfText(d, start, d.Keep(words)))
	}
}

// adjoinsFigures reports whether a number is one part of something longer, such as 555 1234, 3 1/2
// or a tokeniser's 10 : 30.
func adjoinsFigures(d *prose.Draft, start, end int) bool {
	for _, gap := range [...]string{" ", "\u00a0", "\u202f", ") ", " - ", " : ", " . ", " / "} {
		if strings.HasSuffix(d.Text[:start], gap) && unicode.IsNumber(d.Before(start-len(gap))) ||
			strings.HasPrefix(d.Text[end:], gap) && unicode.IsNumber(d.After(end+len(gap))) {
			return true
		}
	}
	return false
}

// standsApart reports whether a number is a word of its own, unlike those of v2, 5km, .5 and COVID-19.
func standsApart(d *prose.Draft, start, end int) bool {
	before, after := d.Before(start), d.After(end)
	opens := unicode.IsSpace(before) || strings.ContainsRune(`([{"“‘>—*`, before) ||
		strings.ContainsRune(",;:", before) && unicode.IsLetter(d.Before(start-1))
	closes := unicode.IsSpace(after) || strings.ContainsRune(`.,;:!?)]}"”<—…*`, after) ||
		after == '-' && !unicode.IsDigit(d.After(end+1))
	return opens && closes && !d.InCode(start, end)
}

func hasOrdinalEnding(rest string) bool {
	switch rest[:min(len(rest), 2)] {
	case "st", "nd", "rd", "th", "ST", "ND", "RD", "TH":
		return true
	}
	return false
}

// isYear takes four digits in the range of recent years for one, unless a plural follows, as in "1999 seats".
func isYear(n number, rest string) bool {
	if len(n.whole) != 4 || n.fraction != "" || n.value < 1100 || n.value > 2099 {
		return false
	}
	next := leadingWord(rest)
	switch next {
	case " sales", " revenues", " earnings", " profits", " results", " levels", " figures", " imports", " exports":
		return true // These are a year's, and seldom counted.
	}
	plural := !strings.HasSuffix(next, "ss") && len(next) > len(" was") && strings.HasSuffix(next, "s") && next != " this" || next == " people" || next == " men"
	return !plural
}

// leadingWord returns the space that starts rest together with the small letters after it.
func leadingWord(rest string) string {
	if !strings.HasPrefix(rest, " ") {
		return ""
	}
	end := 1
	for end < len(rest) && rest[end]-'a' < 26 {
		end++
	}
	return rest[:end]
}
