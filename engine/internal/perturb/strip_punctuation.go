package perturb

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func stripPunctuation() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "strip_punctuation",
		Doc:     "Removes the punctuation at the end of the text.",
		Example: "Did it really work?!",
		Params: []sdk.Param{
			{Name: "whitelist", Kind: sdk.Strings, Doc: `The marks to remove. By default, those in "` + closingMarks + `".`},
		},
		InLanguage: inAnyLanguage,
		New: func(params sdk.Params) (sdk.Perturber, error) {
			usual := punctuationOf(params)
			marks, err := marksOf(params, closingMarks+usual.typedStops)
			if err != nil {
				return nil, err
			}
			if marks += " "; !languageOf(params).IsEnglish() {
				// French sets a no-break space before ? and !.
				marks += "\u00a0\u202f"
			}
			stripped := newMarkSet(marks)
			return prose.Each(func(d *prose.Draft) {
				end := sentenceEnd(d)
				switch start := stripped.runStart(d.Text[:end]); {
				case start == 0 || start == end:
				case usual.inverts:
					stripInPairs(d, start, end)
				default:
					d.Replace(start, end, "")
				}
			}), nil
		},
	}
}

// stripInPairs also removes the inverted marks that the closing ones answer.
func stripInPairs(d *prose.Draft, start, end int) {
	edits := []sdk.Edit{{Start: start, End: end}}
	for closing, opening := range invertedMarks {
		at := strings.LastIndex(d.Text[:start], opening)
		if at >= 0 && strings.ContainsRune(d.Text[start:end], closing) && !strings.ContainsRune(d.Text[at:start], closing) {
			edits = append(edits, sdk.Edit{Start: len(strings.TrimRight(d.Text[:at], opening)), End: at + len(opening)})
		}
	}
	slices.SortStableFunc(edits, func(a, b sdk.Edit) int { return a.Start - b.Start })
	d.Site(edits...)
}
