package adjudicate

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	// An amount's groups are the space before it with any minus, the currency, whole part, fraction and scale.
	amount = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)((?:^|[\s"“(])-?)([$€£])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(\s+(?:hundred|thousand|million|billion|trillion)|k|m|bn?)?\b`)
	})
	andCents = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(dollars?|euros?|pounds?) and (\w+(?: \w+)? (?:cents?|penny|pence))\b`)
	})
	scales = map[string]string{"k": " thousand", "m": " million", "b": " billion", "bn": " billion"}
)

// currency has the singular and the plural of a unit, and of its hundredth.
type currency struct{ unit, units, cent, cents string }

var currencies = map[string]currency{
	"$": {"dollar", "dollars", "cent", "cents"}, "€": {"euro", "euros", "cent", "cents"}, "£": {"pound", "pounds", "penny", "pence"},
}

// nameCurrencies puts each currency's name where it is said, and leaves the digits: $4.5m is 4.5 million dollars.
func nameCurrencies(text string) string {
	if !strings.ContainsAny(text, "$€£") {
		return text
	}
	return amount().ReplaceAllStringFunc(text, func(match string) string {
		parts := amount().FindStringSubmatch(match)
		before, names, whole, fraction, scale := parts[1], currencies[parts[2]], parts[3], parts[4], parts[5]
		if word, isShort := scales[strings.ToLower(scale)]; isShort {
			scale = word
		}
		if inCents := len(fraction) == len(".50"); scale != "" || fraction != "" && !inCents {
			return before + whole + fraction + scale + " " + names.units
		}
		cents, _ := strconv.Atoi(strings.TrimPrefix(fraction, "."))
		units, rest := counted(whole, names.unit, names.units), counted(strconv.Itoa(cents), names.cent, names.cents)
		switch {
		case cents == 0:
			return before + units
		case whole == "0":
			return before + rest
		}
		return before + units + " " + rest
	})
}

func counted(digits, one, several string) string {
	if digits == "1" {
		return "1 " + one
	}
	return digits + " " + several
}
