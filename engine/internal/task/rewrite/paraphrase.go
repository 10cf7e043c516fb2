package rewrite

import (
	"fmt"

	"github.com/jostle/jostle/sdk"
)

const paraphraseDoc = "Has a helper model say the same in other words, and drops a rewrite that loses a number or a negation."

// manners make the variants of one text differ, also for a model that never samples.
var manners = [...]string{
	"in other words", "in plainer words", "more formally", "more casually",
	"with another sentence structure", "with synonyms", "more directly", "as another person would put it",
}

func paraphrase() sdk.Perturbation {
	return sdk.Perturbation{
		Name: "paraphrase", Doc: paraphraseDoc, Example: example, Params: []sdk.Param{modelParam()},
		New: func(params sdk.Params) (sdk.Perturber, error) {
			return by(len(manners), leg{params.String("model"), func(way int, text string) string {
				const format = "Paraphrase the text %s. Keep its meaning, language, names and numbers. Do not answer it. Reply with the new text alone.\n\nText: %s"
				return fmt.Sprintf(format, manners[way], text)
			}}), nil
		},
	}
}
