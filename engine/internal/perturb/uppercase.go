package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func uppercase() sdk.Perturbation {
	return sdk.Perturbation{
		Name:       "uppercase",
		Doc:        "Writes words in capitals.",
		Example:    "The food was great.",
		InLanguage: inAnyLanguage,
		New: recasing(
			func(d *prose.Draft) { d.RecaseWords(prose.Lower) },
			func(d *prose.Draft, c *casers) { recaseWords(d, prose.Lower, c.upper) },
		),
	}
}
