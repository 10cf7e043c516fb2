package perturb

import (
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
)

func isMonth(d *prose.Draft, i int) bool {
	return d.Is(i, "january", "february", "april", "june", "july", "august", "september", "october", "november", "december",
		"jan", "feb", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec") ||
		d.Is(i, "march", "mar", "may") && (d.Words()[i].Has(prose.Upper) || d.Is(i-1, "on", "for", "of", "by", "until"))
}

func mayBeDay(n number) bool { return n.fraction == "" && n.value >= 1 && n.value <= 31 }

// isDayOfMonth finds the 1 of "October 1" and "Oct. 1", which is said as a rank.
func isDayOfMonth(d *prose.Draft, n number, start int) bool {
	month := d.WordFrom(start) - 1
	if !mayBeDay(n) {
		return false
	}
	if !isMonth(d, month) {
		// The second of "June 3 and 4" ends its phrase, unlike the count in "June 3 and 4 days later".
		next := month + 2
		endsPhrase := !d.Spaced(next-1) || classOf(d, next) != lexicon.Open && !classOf(d, next).Has(lexicon.Number) && !d.Is(next, "of")
		return endsPhrase && d.Is(month, "and", "to", "or", "through") && isMonth(d, month-2) && len(d.Of(d.Words()[month-1])) <= len("31")
	}
	name := d.Words()[month]
	gap := d.Text[name.End:start]
	return gap == " " || gap == ". " && name.End-name.Start <= len("sept")
}

// isLabel reports whether a number names something and counts nothing, so that it is not said as a
// quantity: a list's "3)", "1 October", "zip 90210", "a Nokia 3310".
func isLabel(d *prose.Draft, n number, start, end int) bool {
	const shortestCode, shortestSerial = 3, 5
	i := d.WordFrom(start)
	switch {
	case d.After(end) == ')' && len(n.whole) == 1 && d.Before(start) != '(', start == 0 && strings.HasPrefix(d.Text[end:], ". "):
		return true
	case mayBeDay(n) && d.After(end) == '.' && strings.HasSuffix(d.Text[:start], ". "):
		return true
	case d.Is(i-1, "no") && d.Words()[i-1].Has(prose.Upper) && (i > 1 || !d.Spaced(i-1)):
		return true
	case mayBeDay(n) && d.Spaced(i) && isMonth(d, i+1):
		return true
	case len(n.whole) < shortestCode || n.fraction != "" || strings.Contains(n.whole, ","):
		return false
	case len(n.whole) >= shortestSerial && !strings.HasSuffix(n.whole, "00"):
		return true
	}
	isBesideName := d.Spaced(i-1) && d.MayBeName(i-1) || d.Spaced(i) && d.MayBeName(i+1) && classBefore(d, i).Has(lexicon.Determiner)
	return isBesideName || d.Is(i-1, "zip", "code", "pin", "room", "flight", "number", "no", "model", "route", "highway", "ext",
		"extension", "order", "ticket", "id", "error", "suite", "apartment", "box", "call", "dial", "version")
}

// inCaseOfText gives a number's words the capitals that a word would have in their place.
func inCaseOfText(d *prose.Draft, start int, words string) string {
	switch {
	case d.Shouted() && len(d.Words()) > 2:
		return d.ToUpper(words)
	case start == 0 && strings.ContainsFunc(d.Text, unicode.IsUpper):
		return d.Capitalize(words)
	}
	return words
}
