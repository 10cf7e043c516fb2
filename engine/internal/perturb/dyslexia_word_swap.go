package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/sdk"
)

func dyslexiaWordSwap() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "dyslexia_word_swap",
		Doc:     "Replaces words by others that are easily confused with them, or by common misspellings.",
		Example: "Your parcel was quite far from here.",
		New:     fromDictionary(lexicon.Dyslexia, swapSlip),
	}
}
