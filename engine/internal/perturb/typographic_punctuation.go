package perturb

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func typographicPunctuation() sdk.Perturbation {
	return sdk.Perturbation{
		Name:       "typographic_punctuation",
		Doc:        "Curls quotes and apostrophes, and sets dashes and ellipses, as phones and word processors do.",
		Example:    `"Don't wait" -- she said...`,
		InLanguage: withPunctuation,
		New: func(params sdk.Params) (sdk.Perturber, error) {
			english, usual := languageOf(params).IsEnglish(), punctuationOf(params)
			return prose.Each(func(d *prose.Draft) {
				setter := typesetter{punctuation: &usual}
				for start := 0; start < len(d.Text); start++ {
					c := d.Text[start]
					if c != '"' && c != '\'' && c != '-' && c != '.' {
						continue
					}
					end := start + 1
					for (c == '-' || c == '.') && end < len(d.Text) && d.Text[end] == c {
						end++
					}
					if english {
						d.Replace(start, end, typeset(d, start, end))
					} else {
						d.Replace(start, end, setter.set(d, start, end))
					}
					start = end - 1
				}
			}), nil
		},
	}
}

// typesetter sets the marks of one text in a language other than English. It tracks which quotes are
// open, since spaces do not tell in Chinese, nor an apostrophe from a closing quote in German.
type typesetter struct {
	*punctuation
	inQuotes, inInnerQuotes bool
}

func (t *typesetter) set(d *prose.Draft, start, end int) string {
	before, after := d.Before(start), d.After(end)
	switch english := typeset(d, start, end); english {
	case "“", "”":
		if !t.inQuotes && unicode.IsDigit(before) {
			return `"` // inches or seconds
		}
		if t.inQuotes = !t.inQuotes; t.inQuotes {
			return unspacedAt(t.quotes[0], after)
		}
		return unspacedAt(t.quotes[1], before)
	case "‘", "’":
		inWord := isSpacedLetter(before) && isSpacedLetter(after)
		opens := english == "‘" || prose.IsUnspaced(after)
		switch {
		case !inWord && t.inInnerQuotes:
			t.inInnerQuotes = false
			return t.innerQuotes[1]
		case opens && strings.Contains(d.Text[end:], "'"):
			t.inInnerQuotes = true
			return t.innerQuotes[0]
		}
		return "’"
	case "–":
		return cmp.Or(t.dash, english)
	case "…":
		return cmp.Or(t.ellipsis, english)
	default:
		return english
	}
}

func isSpacedLetter(r rune) bool { return prose.IsAlphanumeric(r) && !prose.IsUnspaced(r) }

// unspacedAt takes the space off a French quote where the text has one beside it.
func unspacedAt(quote string, inside rune) string {
	if unicode.IsSpace(inside) {
		return strings.TrimSpace(quote)
	}
	return quote
}

func typeset(d *prose.Draft, start, end int) string {
	mark, before, after := d.Text[start:end], d.Before(start), d.After(end)
	opens := unicode.IsSpace(before) || strings.ContainsRune("([{“‘", before) ||
		strings.ContainsRune(`"'-—`, before) && prose.IsAlphanumeric(after)
	switch {
	case mark == `"` && opens:
		return "“"
	case mark == `"`:
		return "”"
	case mark == "'" && opens && !unicode.IsDigit(after):
		return "‘"
	case mark == "'":
		return "’"
	case mark == "...":
		return "…"
	case mark == "--" && unicode.IsSpace(before) == unicode.IsSpace(after):
		return "—"
	case mark == "-" && start > 0 && before == ' ' && after == ' ':
		return "–"
	}
	return mark
}
