package transforms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/sdk"
)

// restyle writes an amount of money with its currency code, or its symbol last.
func restyle(in *sdk.Input, out *sdk.Proposal) error {
	random := in.Rand()
	for start, symbol := range in.Text {
		code := currencyCode(symbol)
		if code == "" {
			continue
		}
		digits := start + utf8.RuneLen(symbol)
		before, _ := utf8.DecodeLastRuneInString(in.Text[:start])
		if number, ok := amount(in.Text[digits:]); ok && !unicode.IsLetter(before) {
			styles := []string{code + " " + number, number + " " + code, number + string(symbol)}
			out.Replace(start, digits+len(number), styles[random.IntN(len(styles))])
		}
	}
	return nil
}

func currencyCode(symbol rune) string {
	switch symbol {
	case '$':
		return "USD"
	case '€':
		return "EUR"
	case '£':
		return "GBP"
	case '₹':
		return "INR"
	}
	return ""
}

// amount returns the number that a text starts with, unless a scale follows, as in "5k" or "5 million".
func amount(text string) (number string, ok bool) {
	end := len(text) - len(strings.TrimLeft(text, "0123456789,."))
	number = strings.TrimRight(text[:end], ",.")
	rest := text[len(number):]
	next, _ := utf8.DecodeRuneInString(rest)
	follows := func(word string) bool { return strings.HasPrefix(rest, word) }
	scaled := unicode.IsLetter(next) || slices.ContainsFunc([]string{" thousand", " million", " billion"}, follows)
	return number, strings.IndexFunc(number, unicode.IsDigit) == 0 && !scaled
}
