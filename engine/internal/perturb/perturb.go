// Package perturb holds the built-in perturbations of text.
//
// None of them splits a character, and each leaves every byte outside its edits as it was.
package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

// All returns the perturbations, sorted by name. A dictionary is loaded when it is first used.
func All() []sdk.Perturbation {
	return withLanguages([]sdk.Perturbation{
		addAbbreviation(),
		addContext(),
		addContraction(),
		addHomoglyphs(),
		addInvisibleCharacters(),
		addIrrelevantSentence(),
		addNewLines(),
		addOCRTypo(),
		addPunctuation(),
		addSlangs(),
		addSpaces(),
		addSpeechToTextTypo(),
		addTabs(),
		addTypo(),
		adjectiveAntonymSwap(),
		adjectiveSynonymSwap(),
		americanToBritish(),
		britishToAmerican(),
		doubleNegation(),
		dropWords(),
		dyslexiaWordSwap(),
		keyboardNoise(),
		lowercase(),
		numberToWord(),
		randomizeAge(),
		repeatWords(),
		replace(),
		stripAccents(),
		stripAllPunctuation(),
		stripPunctuation(),
		swapEntities(),
		swapGender(),
		swapNames(),
		swapNationality(),
		swapReligion(),
		titlecase(),
		typographicPunctuation(),
		uppercase(),
	})
}

// garbleWords makes a Perturber that proposes garble's result for each word. Where that happens to
// be offensive, it draws again.
func garbleWords(garble func(*prose.Draft, prose.Word) string) sdk.Perturber {
	const draws = 8
	offensive := lexicon.Offensive()
	return prose.Each(func(d *prose.Draft) {
		for _, w := range d.Words() {
			for range draws {
				if text := garble(d, w); !offensive.Has(text) {
					d.Replace(w.Start, w.End, text)
					break
				}
			}
		}
	})
}

// fixed is the New of a perturbation that has nothing to set up.
func fixed(propose func(*prose.Draft)) func(sdk.Params) (sdk.Perturber, error) {
	return func(sdk.Params) (sdk.Perturber, error) { return prose.Each(propose), nil }
}
