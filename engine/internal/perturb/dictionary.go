package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

// swapper proposes a site, or none, for a phrase that a dictionary has found.
type swapper func(*prose.Draft, lexicon.Match)

// fromDictionary is the New of a perturbation that swaps the phrases of a dictionary.
func fromDictionary(dictionary *lexicon.Dictionary, swap swapper) func(sdk.Params) (sdk.Perturber, error) {
	return func(sdk.Params) (sdk.Perturber, error) { return eachMatch(dictionary.Table(), swap), nil }
}

func eachMatch(table *lexicon.Table, swap swapper) sdk.Perturber {
	return prose.Each(func(d *prose.Draft) {
		for m, ok := table.Next(d, 0); ok; m, ok = table.Next(d, m.Last+1) {
			swap(d, m)
		}
	})
}

// choice picks a replacement, in the case of what it replaces.
func choice(d *prose.Draft, m lexicon.Match) string {
	return d.Like(d.Text[m.Start:m.End], d.Pick(m.Choices))
}

// swapSpelling is for another way to write the same sound, which suits the same article.
func swapSpelling(d *prose.Draft, m lexicon.Match) { d.Replace(m.Start, m.End, choice(d, m)) }

// swapSlip is for a word written by mistake. It spares names, and a slip that would read as a count.
func swapSlip(d *prose.Draft, m lexicon.Match) {
	if d.InName(m.First) || d.Hyphenated(m.Start, m.End) {
		return
	}
	if m.Phrase == "for" && m.Choices[0] == "four" && !classAfter(d, m).Has(lexicon.Determiner|lexicon.Pronoun) {
		return
	}
	swapSpelling(d, m)
}

// swapSense is for another word, which makes no sense inside a name or a compound.
func swapSense(d *prose.Draft, m lexicon.Match) {
	if !d.InName(m.First) && !d.Hyphenated(m.Start, m.End) {
		d.ReplaceAfterArticle(m.Start, m.End, choice(d, m))
	}
}
