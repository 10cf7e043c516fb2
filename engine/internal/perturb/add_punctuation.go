package perturb

import (
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func addPunctuation() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "add_punctuation",
		Doc:     "Ends the text with a punctuation mark, unless it has one there.",
		Example: "See you at noon",
		Params: []sdk.Param{
			{Name: "whitelist", Kind: sdk.Strings, Doc: `The marks to choose from. By default, the language's, which for English are the seven in "!?,.-:;".`},
		},
		InLanguage: withPunctuation,
		New: func(params sdk.Params) (sdk.Perturber, error) {
			own, err := marksOf(params, "")
			if err != nil {
				return nil, err
			}
			usual := punctuationOf(params)
			choices, closing := params.Strings("whitelist"), newMarkSet(closingMarks+usual.typedStops+own)
			if len(choices) == 0 {
				choices = usual.endings
			}
			return prose.Each(func(d *prose.Draft) {
				switch end := sentenceEnd(d); {
				case end == 0 || closing.has(d.Before(end)):
				case usual.inverts:
					addInPairs(d, end, d.Pick(choices))
				default:
					d.Insert(end, d.Pick(choices))
				}
			}), nil
		},
	}
}

// addInPairs also opens the sentence with the inverted mark, unless it has one.
func addInPairs(d *prose.Draft, end int, mark string) {
	start := sentenceStart(d, end)
	sentence, opening := d.Text[start:end], invertedMarks[rune(mark[0])]
	if opening == "" || sentence == "" || strings.ContainsAny(sentence, "¿¡") {
		d.Insert(end, mark)
		return
	}
	d.Site(sdk.Edit{Start: start, End: start, Text: opening}, sdk.Edit{Start: end, End: end, Text: mark})
}
