package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jostle/jostle/sdk"
)

// ReplaceAfterArticle is Replace, with an "a" or "an" before the span mended in the same site to
// suit the sound of the new text. An article that an earlier site covers is left alone.
func (d *Draft) ReplaceAfterArticle(start, end int, text string) {
	article := d.articleBefore(start)
	if article.Text == "" || text == "" || d.Text[start:end] == text {
		d.Replace(start, end, text)
		return
	}
	switch vowel := d.startsWithVowel(text); {
	case vowel == (len(article.Text) == 2):
		d.Replace(start, end, text)
		return
	case !vowel:
		article.Text = article.Text[:1]
	case article.Text == "a":
		article.Text = "an"
	case d.Shouted():
		article.Text = "AN"
	default:
		article.Text = "An"
	}
	d.Site(article, sdk.Edit{Start: start, End: end, Text: text})
}

// articleBefore finds the indefinite article that comes before an offset, spaces and quotes aside.
func (d *Draft) articleBefore(at int) sdk.Edit {
	if endsInOtherWord(d.Text[:at]) {
		return sdk.Edit{}
	}
	words, i := d.Words(), d.WordFrom(at)
	if i == 0 || words[i-1].End >= at {
		return sdk.Edit{}
	}
	w := words[i-1]
	text := d.Of(w)
	switch {
	case !strings.EqualFold(text, "a") && !strings.EqualFold(text, "an"),
		strings.Trim(d.Text[w.End:at], " \t\r\n\"'“‘") != "",
		text == "A" && !d.startsSentence(i-1) && !d.style().titled,
		d.InCode(w.Start, w.End) || d.Hyphenated(w.Start, w.End),
		len(d.out.Edits) > 0 && d.out.Edits[len(d.out.Edits)-1].End > w.Start:
		return sdk.Edit{}
	}
	return sdk.Edit{Start: w.Start, End: w.End, Text: text}
}

// endsInOtherWord rules most articles out by the one letter before a space, with no need for the words.
func endsInOtherWord(before string) bool {
	if len(before) < 2 || before[len(before)-1] != ' ' {
		return before == ""
	}
	last := before[len(before)-2] | ('a' - 'A')
	return last > 'a' && last <= 'z' && last != 'n'
}

// startsWithVowel judges by sound: "an hour", "a useful", "an 18", "an FBI".
func (d *Draft) startsWithVowel(text string) bool {
	if digits := len(text) - len(strings.TrimLeft(text, "0123456789")); digits > 0 {
		return text[0] == '8' || digits%3 == 2 && hasAnyPrefix(text, "11", "18")
	}
	if d.isInitialism(text) {
		return strings.ContainsRune("AEFHILMNORSX", rune(text[0]))
	}
	text = strings.ToLower(text)
	switch {
	case hasAnyPrefix(text, "hour", "honest", "honor", "honour", "heir", "unim", "unin", "unide", "unill", "unir", "oner"):
		return true
	case hasAnyPrefix(text, "uni", "unanim", "use", "usa", "usu", "uti", "uto", "ubi", "ura", "uri", "uro", "uk", "eu", "ewe", "one", "once"):
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("aeiouàáâäåèéêíîóôöú", first)
}

// isInitialism reports whether text starts with two or three capitals that are said one by one.
func (d *Draft) isInitialism(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	capitals := 0
	for _, r := range first {
		if r >= 'A' && r <= 'Z' {
			capitals++
		} else if r != '.' {
			return false
		}
	}
	return capitals > 1 && capitals <= 3 && !d.Shouted() && !strings.ContainsAny(first[1:len(first)-1], "AEIOU")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
