package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/sdk"
)

func addSpeechToTextTypo() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "add_speech_to_text_typo",
		Doc:     "Replaces words by common words that sound the same, as a speech recogniser might.",
		Example: "Their flight leaves in one hour.",
		New:     fromDictionary(lexicon.Homophones, swapSlip),
	}
}
