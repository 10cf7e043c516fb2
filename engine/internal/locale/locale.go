// Package locale reads language tags, and tells which script a language and a sample of text are in.
package locale

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"golang.org/x/text/language"

	"github.com/jostle/jostle/sdk"
)

// English is the language of a suite that names none.
const English Tag = "en"

// Tag is what Canonical returns. The empty one is English.
type Tag string

// Canonical returns the usual spelling of a BCP 47 tag: pt-BR for pt_br, and de for deu.
func Canonical(given string) (string, error) {
	tag, err := language.Parse(given)
	if base, _, _ := tag.Raw(); err == nil && base.String() != "und" {
		return tag.String(), nil
	}
	for base, name := range names {
		if strings.EqualFold(given, name) {
			return "", fmt.Errorf("language is %q; write its tag, %q", given, base)
		}
	}
	return "", fmt.Errorf("language is %q, which is not the tag of a language; write one such as en, de, ja or pt-BR", given)
}

var names = map[string]string{
	"ar": "Arabic", "de": "German", "en": "English", "es": "Spanish", "fr": "French", "hi": "Hindi",
	"ja": "Japanese", "pt": "Portuguese", "ru": "Russian", "tr": "Turkish", "zh": "Chinese",
}

// Base returns the language without its script or region.
func (t Tag) Base() string {
	base, _, _ := strings.Cut(string(cmp.Or(t, English)), "-")
	return base
}

// IsEnglish reports whether the language is English, of any region.
func (t Tag) IsEnglish() bool { return t.Base() == string(English) }

// Script returns the ISO 15924 code of the script that the tag names or implies, such as Latn.
func (t Tag) Script() string {
	script, _ := language.Make(string(cmp.Or(t, English))).Script()
	return script.String()
}

// Key finds the language in a table. Hindi in Latin letters, hi-Latn, has a key that is not Hindi's.
func (t Tag) Key() string {
	base := t.Base()
	if base != "zh" && t.Script() != Tag(base).Script() || base == "zh" && !t.IsUnspaced() {
		return string(t)
	}
	return base
}

// IsUnspaced reports whether the language is written without spaces between its words.
func (t Tag) IsUnspaced() bool {
	switch t.Script() {
	case "Hans", "Hant", "Hani", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt":
		return true
	}
	return false
}

// Name returns the language's name in English, or else a phrase with its tag.
func (t Tag) Name() string { return cmp.Or(names[t.Key()], "the language "+string(t)) }

// Lacks is the error of a perturbation that has no data of some kind for the language.
func (t Tag) Lacks(data string) error { return fmt.Errorf("has no %s for %s", data, t.Name()) }

// EnglishOnly is the InLanguage of a perturbation whose words are English.
func EnglishOnly(tag string, params sdk.Params) (sdk.Params, error) {
	if !Tag(tag).IsEnglish() {
		return nil, fmt.Errorf("%w, only for English", Tag(tag).Lacks("words"))
	}
	return params, nil
}

// With returns a copy of the parameters with one set.
func With(params sdk.Params, name string, value any) sdk.Params {
	changed := sdk.Params{}
	maps.Copy(changed, params)
	changed[name] = value
	return changed
}
