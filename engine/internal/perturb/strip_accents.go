package perturb

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
	"golang.org/x/text/unicode/norm"
)

func stripAccents() sdk.Perturbation {
	return sdk.Perturbation{
		Name:       "strip_accents",
		Doc:        "Takes the accents off Latin and Greek letters, as on a keyboard that lacks them.",
		Example:    "A naïve café in Łódź.",
		InLanguage: inScripts("accents", "Latn", "Grek"),
		New: func(params sdk.Params) (sdk.Perturber, error) {
			bare := withoutAccents
			if languageOf(params).Base() == "tr" {
				bare = func(word string) string { return strings.ReplaceAll(withoutAccents(word), "ı", "i") }
			}
			return prose.Each(func(d *prose.Draft) {
				for _, w := range d.Words() {
					if w.Has(prose.NonASCII) {
						d.Replace(w.Start, w.End, bare(d.Of(w)))
					}
				}
			}), nil
		},
	}
}

// withoutAccents leaves other scripts alone, since their marks are vowels or make other letters.
func withoutAccents(word string) string {
	// These letters have a stroke that Unicode does not count as a mark.
	const stroked, plain = "øØłŁđĐħĦ", "oOlLdDhH"
	bare := make([]byte, 0, len(word))
	accentable := false
	for _, r := range word {
		if accentable && unicode.Is(unicode.Mn, r) {
			continue
		}
		if accentable = unicode.In(r, unicode.Latin, unicode.Greek); accentable {
			if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); len(parts) > 0 {
				r, _ = utf8.DecodeRune(parts)
			}
			if at := strings.IndexRune(stroked, r); at >= 0 {
				r = rune(plain[at/len("ø")])
			}
		}
		bare = utf8.AppendRune(bare, r)
	}
	return string(bare)
}
