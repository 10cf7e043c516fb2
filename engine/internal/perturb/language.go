package perturb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/sdk"
)

// languageKey is where New finds a language other than English. No perturbation declares it, so a
// suite cannot give it, and it is no part of a seed.
const languageKey = "suite language"

type inLanguage = func(tag string, params sdk.Params) (sdk.Params, error)

func languageOf(params sdk.Params) locale.Tag { return locale.Tag(params.String(languageKey)) }

// withLanguages says which languages each perturbation serves, where it does not say so itself. One that
// is not listed is English, so that a new one writes no English into other text.
func withLanguages(all []sdk.Perturbation) []sdk.Perturbation {
	for i := range all {
		switch p := &all[i]; p.Name {
		case "add_invisible_characters", "add_new_lines", "add_spaces", "add_tabs", "strip_all_punctuation":
		case "add_context":
			p.InLanguage = englishUnlessGiven("starting_context", "ending_context")
		case "add_irrelevant_sentence":
			p.InLanguage = englishUnlessGiven("sentences")
		case "add_homoglyphs", "add_ocr_typo":
			p.InLanguage = inScripts("letter shapes", "Latn")
		case "repeat_words":
			p.InLanguage = inSpacedLanguages
		case "replace", "swap_entities":
			p.InLanguage = withoutArticles
		default:
			if p.InLanguage == nil {
				p.InLanguage = locale.EnglishOnly
			}
		}
	}
	return all
}

// inAnyLanguage hands the language on to New.
func inAnyLanguage(tag string, params sdk.Params) (sdk.Params, error) {
	if locale.Tag(tag).IsEnglish() {
		return params, nil
	}
	return locale.With(params, languageKey, tag), nil
}

// inLanguagesWith serves English, and the languages that have some data.
func inLanguagesWith(data string, has func(locale.Tag, sdk.Params) bool) inLanguage {
	return func(tag string, params sdk.Params) (sdk.Params, error) {
		if language := locale.Tag(tag); !language.IsEnglish() && !has(language, params) {
			return nil, language.Lacks(data)
		}
		return inAnyLanguage(tag, params)
	}
}

var inSpacedLanguages = inLanguagesWith("word boundaries", func(tag locale.Tag, _ sdk.Params) bool { return !tag.IsUnspaced() })

func inScripts(data string, scripts ...string) inLanguage {
	return inLanguagesWith(data, func(tag locale.Tag, _ sdk.Params) bool { return slices.Contains(scripts, tag.Script()) })
}

// englishUnlessGiven is for a perturbation whose own phrases give way to those of any of the parameters.
func englishUnlessGiven(names ...string) inLanguage {
	return func(tag string, params sdk.Params) (sdk.Params, error) {
		isGiven := func(name string) bool { return len(params.Strings(name)) > 0 }
		if language := locale.Tag(tag); !language.IsEnglish() && !slices.ContainsFunc(names, isGiven) {
			return nil, fmt.Errorf("%w; give your own in %s", language.Lacks("phrases"), strings.Join(names, " or "))
		}
		return params, nil
	}
}

// withoutArticles keeps the Spanish or Portuguese "a" from becoming "an".
func withoutArticles(tag string, params sdk.Params) (sdk.Params, error) {
	if locale.Tag(tag).IsEnglish() {
		return params, nil
	}
	return locale.With(params, mendArticlesParam().Name, false), nil
}
