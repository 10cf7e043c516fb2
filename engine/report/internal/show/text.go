// Package show decides what the views of a run say, so that all of them say the same. Every string
// that it returns is one line of visible characters, except at the width Whole; each view adds its own format's escaping.
package show

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/record"
)

// MaxName and MaxMessage are the characters shown of a name or label, and of a message.
const (
	MaxName    = 80
	MaxMessage = 600
)

// Whole, as a width, asks for texts with their line breaks, and with nothing left out short of maxWhole characters.
const (
	Whole    = -1
	maxWhole = 20_000
)

const ellipsis = "…"

// Clip makes text visible and cuts it to at most limit characters.
func Clip(text string, limit int) string {
	return head(Visible(head(text, limit+1)), limit)
}

// Paragraphs is Clip for a view that can show line breaks.
func Paragraphs(text string, limit int) string {
	return head(visibleAfter("", head(text, limit+1), true), limit)
}

// Name clips a name or a label.
func Name(text string) string { return Clip(text, MaxName) }

// Message clips a message.
func Message(text string) string { return Clip(text, MaxMessage) }

func length(text string) int { return utf8.RuneCountInString(text) }

// head keeps the start of text, in at most limit characters.
func head(text string, limit int) string {
	count, cut, last := 0, 0, rune(0)
	for i, r := range text {
		if count < limit && !splitsLetter(last, r) {
			cut = i
		}
		last = r
		if count >= limit {
			return text[:cut] + ellipsis
		}
		count++
	}
	return text
}

// Value writes an input or an output: text as it is, anything else as JSON.
func Value(value any) string {
	if value == nil {
		return "null"
	}
	return record.Written(value)
}

// Count writes a whole number with thousands separators.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count with a noun whose plural ends in s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Percent writes a rate to one decimal. Only all is 100%, and only none is 0%.
func Percent(rate float64) string {
	switch {
	case rate <= 0:
		return "0%"
	case rate >= 1:
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", min(max(100*rate, 0.1), 99.9))
}

// Number writes a metric: a count in full, anything else to three decimals.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e15 || size > 0 && size < 0.0005:
		return strconv.FormatFloat(x, 'g', 2, 64)
	case x == math.Trunc(x) || size >= 1000:
		return Count(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}

// Metric is Number, but gives a rate of exactly 0 or 1 the decimals of its neighbours.
func Metric(name string, x float64) string {
	counts := []string{"substitutions", "deletions", "insertions", "casing", "rows", "duplicate_rows", "null_rows"}
	if (x == 0 || x == 1) && !slices.Contains(counts, name) && !strings.HasPrefix(name, "sum(") {
		return strconv.FormatFloat(x, 'f', 3, 64)
	}
	return Number(x)
}

// Short writes a number with no needless digit.
func Short(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

// Join joins the parts that are not empty with a middle dot.
func Join(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}
