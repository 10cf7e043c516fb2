package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func lowercase() sdk.Perturbation {
	return sdk.Perturbation{
		Name:       "lowercase",
		Doc:        "Writes words in small letters.",
		Example:    "Ann flew to New York.",
		InLanguage: inAnyLanguage,
		New: recasing(
			func(d *prose.Draft) { d.RecaseWords(prose.Upper) },
			func(d *prose.Draft, c *casers) { recaseWords(d, prose.Upper, c.lower) },
		),
	}
}
