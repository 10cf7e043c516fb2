package perturb

import (
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func addSlangs() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "add_slangs",
		Doc:     "Replaces nouns, adjectives and adverbs by slang, none of it obscene.",
		Example: "My friend was tired after the movie.",
		New:     fromDictionary(lexicon.Slang, swapSlang),
	}
}

func swapSlang(d *prose.Draft, m lexicon.Match) {
	switch {
	case !suitsSlang(d, m):
	case m.Phrase == "tv" && !d.Shouted():
		// Its capitals are not stress, so the slang does not take them.
		if !d.Hyphenated(m.Start, m.End) {
			d.Replace(m.Start, m.End, d.Pick(m.Choices))
		}
	default:
		swapSense(d, m)
	}
}

func suitsSlang(d *prose.Draft, m lexicon.Match) bool {
	switch {
	case m.Phrase == "very" || m.Phrase == "really":
		return classAfter(d, m) == lexicon.Open && !isNegated(d, m.First) && !classBefore(d, m.First).Has(lexicon.Degree)
	case strings.HasSuffix(m.Phrase, " of"):
		return !classBefore(d, m.First).Has(lexicon.Degree)
	case strings.HasSuffix(m.Phrase, "ly") && m.Phrase != "costly" && m.Phrase != "family":
		return !isNegated(d, m.First)
	case isLoose(m) || isTaggedAdjective(d, m):
		return isFreeAdjective(d, m) && keepsDegree(d, m)
	}
	return isHeadNoun(d, m)
}

// isHeadNoun tells "a long film" from "to film it", "film industry" and "horror film", where a noun is
// part of a term.
func isHeadNoun(d *prose.Draft, m lexicon.Match) bool {
	before, isPlural := classBefore(d, m.First), strings.HasSuffix(m.Phrase, "s") || d.Is(m.Last, "people", "men", "women", "children")
	switch {
	case classAfter(d, m) == lexicon.Open && strings.HasPrefix(d.Tag(m.Last+1), "NN") && !d.IsClitic(d.Words()[m.Last+1]):
		return false
	case before.Has(lexicon.Determiner | lexicon.Number):
		return true
	case before == lexicon.Open:
		return strings.HasPrefix(d.Tag(m.First-1), "JJ") || isPlural && strings.HasPrefix(d.Tag(m.First-1), "VB")
	}
	isMass := d.Is(m.Last, "money", "food", "information", "tv", "television")
	return isMass || isPlural && !before.Has(lexicon.Pronoun)
}
