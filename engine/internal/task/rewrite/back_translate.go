package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/internal/locale"
	"github.com/jostle/jostle/sdk"
)

const backTranslateDoc = "Has a helper model translate the text and translate it back, and drops a result that loses a number or a negation."

func backTranslate() sdk.Perturbation {
	return sdk.Perturbation{
		Name: "back_translate", Doc: backTranslateDoc, Example: example, New: newBackTranslate, InLanguage: translateFrom,
		Params: []sdk.Param{
			modelParam(),
			{Name: "via", Kind: sdk.Strings, Default: []string{"German", "French", "Spanish"}, Doc: "The languages to go through, of which each variant takes one."},
			{Name: "language", Kind: sdk.String, Default: "English", Doc: "The language of the text, where the suite names no other."},
			{Name: "back_model", Kind: sdk.String, Doc: "The helper that translates back; by default the same."},
		},
	}
}

// translateFrom takes the suite's language for the text's, and goes through English in its place.
func translateFrom(tag string, params sdk.Params) (sdk.Params, error) {
	if locale.Tag(tag).IsEnglish() || params.String("language") != "English" {
		return params, nil
	}
	own, via := locale.Tag(tag).Name(), slices.Clone(params.Strings("via"))
	if i := slices.Index(via, own); i >= 0 {
		via[i] = "English"
	}
	return locale.With(locale.With(params, "via", via), "language", own), nil
}

func newBackTranslate(params sdk.Params) (sdk.Perturber, error) {
	via, own, model := params.Strings("via"), params.String("language"), params.String("model")
	if len(via) == 0 || own == "" || slices.Contains(via, "") {
		return nil, errors.New(`via and language need the names of languages, as in via = ["German"]`)
	}
	const format = "Translate the text from %s to %s. Do not answer it. Reply with the translation alone.\n\nText: %s"
	there := func(way int, text string) string { return fmt.Sprintf(format, own, via[way], text) }
	back := func(way int, text string) string { return fmt.Sprintf(format, via[way], own, text) }
	return by(len(via), leg{model, there}, leg{cmp.Or(params.String("back_model"), model), back}), nil
}
