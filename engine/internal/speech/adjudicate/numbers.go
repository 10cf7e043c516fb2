package adjudicate

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/engine/internal/numberwords"
)

var (
	// A numeral's groups are the space before it, minus, whole part, fraction and ending.
	// An ending such as :30 or /2 belongs to it, so that it is never half written out.
	numeral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[\s"“(])(-?)(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?(%|(?:st|nd|rd|th)\b|(?:[:/]\d+)+|\b)`)
	})
	gluedHalfOfDay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(\b\d\d?)([ap]\.?m\b)`) })
	// halfOfDay is the last word of a time, with any o'clock, and then am or pm with or without full stops.
	halfOfDay = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty)` +
			`(?: o['’]clock)? (?:([ap])\. ?(m)\b\.?|([ap]) ?(m)\b)`)
	})
	hyphenatedTens = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)-`)
	})
)

// spellNumbers writes digits as English words. The other direction would have to guess whether "oh"
// and "one" are numbers.
func spellNumbers(text string) string {
	text = nameCurrencies(gluedHalfOfDay().ReplaceAllString(text, "$1 $2"))
	text = numeral().ReplaceAllStringFunc(text, func(match string) string {
		parts := numeral().FindStringSubmatch(match)
		minus, digits, fraction, ending := parts[2], strings.ReplaceAll(parts[3], ",", ""), parts[4], parts[5]
		words := []byte(parts[1])
		if strings.ContainsAny(ending, ":/") {
			return parts[1] + spellTime(match[len(parts[1]):])
		}
		if minus != "" {
			words = append(words, "minus "...)
		}
		switch n, err := strconv.ParseUint(digits, 10, 40); {
		case err != nil || len(digits) > 1 && digits[0] == '0':
			words = numberwords.Digits(words, digits)
		case len(ending) == len("th"):
			words = numberwords.Ordinal(words, n)
		default:
			words = numberwords.Cardinal(words, n)
		}
		if fraction != "" {
			words = numberwords.Digits(append(words, " point "...), fraction)
		}
		if ending == "%" {
			words = append(words, " percent"...)
		}
		return string(words)
	})
	text = hyphenatedTens().ReplaceAllString(text, "$1 ")
	// These are said in two ways, of which one is kept.
	return andCents().ReplaceAllString(halfOfDay().ReplaceAllString(text, "$1 $2$3$4$5"), "$1 $2")
}

// spellTime leaves what is not a time of day as it is.
func spellTime(text string) string {
	clock, err := time.Parse("15:04", text)
	if err != nil {
		return text
	}
	words := numberwords.Cardinal(nil, uint64(clock.Hour()))
	switch {
	case clock.Minute() == 0:
		return string(words) + " o'clock"
	case clock.Minute() < 10:
		words = append(words, " oh"...)
	}
	return string(numberwords.Cardinal(append(words, ' '), uint64(clock.Minute())))
}
