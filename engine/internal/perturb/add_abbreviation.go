package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func addAbbreviation() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "add_abbreviation",
		Doc:     "Shortens words and phrases as people do in messages and notes.",
		Example: "By the way, please call me tomorrow.",
		New:     fromDictionary(lexicon.Abbreviations, abbreviate),
	}
}

func abbreviate(d *prose.Draft, m lexicon.Match) {
	inTitle := m.First == m.Last && d.InName(m.First) && !isMonth(d, m.First) && !hasEnding(d, m.First, "day")
	if !inTitle && !d.Hyphenated(m.Start, m.End) && !readsAsNumber(d, m) {
		swapSpelling(d, m)
	}
}

// readsAsNumber reports whether a digit in an abbreviation could be taken for a count, as in "4 years"
// and "4 4 ppl".
func readsAsNumber(d *prose.Draft, m lexicon.Match) bool {
	short := m.Choices[0]
	switch {
	case !hasDigit(short):
		return false
	case (classBefore(d, m.First) | classAfter(d, m)).Has(lexicon.Number):
		return true
	case len(short) > 1:
		return false
	}
	isBeforeVerb := m.Phrase == "to" && d.Spaced(m.Last) &&
		d.Is(m.Last+1, "be", "have", "do", "get", "go", "see", "make", "say", "know", "find", "hear", "eat", "give", "take", "keep", "come", "buy")
	return !isBeforeVerb && !classAfter(d, m).Has(lexicon.Determiner|lexicon.Pronoun)
}
