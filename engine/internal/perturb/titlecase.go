package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func titlecase() sdk.Perturbation {
	return sdk.Perturbation{
		Name:       "titlecase",
		Doc:        "Starts words with a capital, and keeps those that have one, such as NASA and iPhone, unless the whole text is in capitals.",
		Example:    "don't use the 3rd door",
		InLanguage: inAnyLanguage,
		New: recasing(func(d *prose.Draft) {
			words := d.WordsOutsideAddresses()
			if !d.Shouted() {
				d.CapitalizeWords(words)
				return
			}
			for _, w := range words {
				d.Replace(w.Start, w.End, d.Capitalize(d.ToLower(d.Of(w))))
			}
		}, titleWords),
	}
}
