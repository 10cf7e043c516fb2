package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func adjectiveSynonymSwap() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "adjective_synonym_swap",
		Doc:     "Replaces adjectives by others with the same meaning, and mends a or an.",
		Example: "She has a huge dog and a tiny house.",
		New:     fromDictionary(lexicon.Synonyms, swapSynonym),
	}
}

func adjectiveAntonymSwap() sdk.Perturbation {
	return sdk.Perturbation{
		Name:           "adjective_antonym_swap",
		Doc:            "Replaces adjectives by their opposites, and mends a or an.",
		Example:        "It was a cheap room with friendly staff.",
		ChangesMeaning: true,
		New:            fromDictionary(lexicon.Antonyms, swapAntonym),
	}
}

func swapSynonym(d *prose.Draft, m lexicon.Match) {
	if m.Phrase == "past" {
		if namesPeriod(d, m) {
			swapSense(d, m)
		}
		return
	}
	takesStress := m.Phrase == "bad" || m.Phrase == "nice" || m.Phrase == "great"
	if isSwappable(d, m) && (keepsDegree(d, m) || takesStress && !isNegated(d, m.First)) && synonymFits(d, m) {
		swapSense(d, m)
	}
}

// synonymFits knows the words whose synonym has only some of their uses.
func synonymFits(d *prose.Draft, m lexicon.Match) bool {
	switch m.Phrase {
	case "many":
		return precedesPlural(d, m)
	case "several":
		return !d.Is(m.First-1, "the", "past", "last", "next", "first")
	case "different":
		return classBefore(d, m.First).Has(lexicon.Number) || d.Is(m.Last+1, "types", "kinds", "ways", "groups", "forms")
	case "initial":
		return classBefore(d, m.First).Has(lexicon.Determiner)
	case "best":
		return judgesWork(d, m) && !d.Is(m.First-1, "a", "for")
	case "large", "big", "small":
		return !isPaired(d, m)
	case "essential":
		return d.Is(m.First-1, "an") || followsCopula(d, m.First)
	case "global", "rapid":
		return !classBefore(d, m.First).Has(lexicon.Degree)
	case "in recent":
		return d.Is(m.Last+1, "days", "weeks", "months", "years", "decades")
	}
	return true
}

// swapAntonym leaves adjectives in pairs, since one may have no opposite: "sweet and bad".
func swapAntonym(d *prose.Draft, m lexicon.Match) {
	if (isSwappable(d, m) || isCompared(d, m)) && !isPaired(d, m) && !namesFan(d, m) && antonymFits(d, m) {
		swapSense(d, m)
	}
}

func isSwappable(d *prose.Draft, m lexicon.Match) bool {
	switch {
	case m.First < m.Last:
		// The list gives the adjective with the word that settles its sense, as in "easy to".
		return !classBefore(d, m.First).Has(lexicon.Manner)
	case d.Is(m.First-1, m.Phrase), d.Is(m.First+1, m.Phrase):
		return false // Said twice for stress: "a long, long time".
	case isNoVerdict(d, m, m.First-2):
		return false
	case needsSubject(m):
		return followsCopula(d, m.First) && classAfter(d, m).Has(lexicon.Edge|lexicon.Conjunction)
	case isVerdict(m) && d.Is(m.Last+1, "in", "as", "for", "with", "at", "on", "to") && followsCopula(d, m.First):
		return true
	}
	return isFreeAdjective(d, m)
}

// needsSubject knows the adjectives that often make an idiom with a noun ("cheap trick", "thin line",
// "slow burn"), and so are swapped only as in "it was cheap".
func needsSubject(m lexicon.Match) bool {
	switch m.Phrase {
	case "accurate", "angry", "basic", "cheap", "clean", "cold", "convenient", "cool", "dirty", "dry", "empty", "false", "fast", "fine",
		"fresh", "fun", "heavy", "hot", "impossible", "lame", "long", "loud", "obvious", "outstanding", "simple", "easy", "creative",
		"original", "popular", "possible", "powerful", "quick", "shallow", "short", "slow", "sturdy", "comfortable", "complex",
		"smart", "violent", "appropriate",
		"thick", "thin", "tired", "true", "warm", "poor":
		return true
	}
	return false
}

// isVerdict knows the words of praise and blame, which all take the same prepositions: "great as Hamlet".
func isVerdict(m lexicon.Match) bool {
	switch m.Phrase {
	case "great", "excellent", "wonderful", "fantastic", "terrific", "superb", "awesome", "amazing", "terrible", "awful", "horrible":
		return true
	}
	return false
}

// keepsDegree reports whether a word that is a little stronger or weaker would say the same here. "Not
// bad" is not "not awful", and "so good" is not "so decent".
func keepsDegree(d *prose.Draft, m lexicon.Match) bool {
	isGraded := classBefore(d, m.First).Has(lexicon.Degree)
	switch {
	case d.Is(m.First, "very"):
		return !isGraded && !isNegated(d, m.First)
	case !isLoose(m):
		return true
	}
	isStressed := isGraded && !d.Is(m.First-1, "really", "pretty", "quite", "also", "still", "always", "just")
	return !isStressed && !isNegated(d, m.First)
}

// isCompared finds "the best I know", "better than" and "not as good", where an opposite fits though a synonym may not.
func isCompared(d *prose.Draft, m lexicon.Match) bool {
	switch m.Phrase {
	case "best", "worst":
		return d.Is(m.First-1, "the") && !classBefore(d, m.First-1).Has(lexicon.Manner)
	case "better", "worse":
		return d.Is(m.Last+1, "than") || d.Is(m.First-1, "much", "even", "far", "any", "get", "gets", "got")
	case "good", "bad":
		return d.Is(m.First-1, "as", "how", "that") && classAfter(d, m) != lexicon.Open
	}
	return false
}

// namesFan finds "a big fan" and "a huge movie fan", of whom there is no small kind.
func namesFan(d *prose.Draft, m lexicon.Match) bool {
	isSize := m.Phrase == "big" || m.Phrase == "huge"
	return isSize && (d.Is(m.Last+1, "fan", "fans") || d.Is(m.Last+2, "fan", "fans") || d.Is(m.Last+3, "fan", "fans"))
}

// antonymFits leaves "great pressure" and "a terrible shame", where an opposite reverses nothing, and
// "woefully bad", where the adverb has taken a side.
func antonymFits(d *prose.Draft, m lexicon.Match) bool {
	switch m.Phrase {
	case "great", "terrific", "incredible", "terrible", "horrible", "decent", "perfect":
		return classAfter(d, m) != lexicon.Open || judgesWork(d, m)
	case "worst":
		return !d.Is(m.Last+1, "attack", "attacks", "crisis", "disaster", "drought", "enemy", "mistake", "nightmare", "recession", "violence")
	}
	return !d.Is(m.First-1, "acutely", "bitterly", "dangerously", "desperately", "hopelessly", "painfully", "prohibitively", "woefully")
}

// judgesWork reports whether an adjective comes before something that people review.
func judgesWork(d *prose.Draft, m lexicon.Match) bool {
	return d.Is(m.Last+1, "acting", "actor", "actors", "actress", "album", "book", "cast", "character", "characters", "comedy", "director",
		"episode", "example", "film", "films", "food", "game", "hotel", "meal", "movie", "movies", "music", "performance", "performances",
		"phone", "place", "product", "quality", "restaurant", "scene", "scenes", "script", "service", "show", "song", "songs", "sound", "story", "work")
}

// namesPeriod tells "the past two years" from "in the past" and "past the door".
func namesPeriod(d *prose.Draft, m lexicon.Match) bool {
	isCounted := classAfter(d, m).Has(lexicon.Number)
	return d.Is(m.First-1, "the") && d.Spaced(m.Last) && (isCounted || d.Is(m.Last+1, "few", "several", "week", "month", "year", "decade"))
}

// precedesPlural tells "many old films" from "many disagree".
func precedesPlural(d *prose.Draft, m lexicon.Match) bool {
	for i := m.Last; i <= m.Last+1 && d.Spaced(i); i++ {
		if hasEnding(d, i+1, "s") || d.Is(i+1, "people") {
			return true
		}
	}
	return false
}

func isPaired(d *prose.Draft, m lexicon.Match) bool {
	if m.First < m.Last {
		return false
	}
	if classBefore(d, m.First).Has(lexicon.Conjunction) && classBefore(d, m.First-1) == lexicon.Open {
		return true
	}
	opensClause := classOf(d, m.Last+2).Has(lexicon.Determiner|lexicon.Pronoun|lexicon.Copula) || classOf(d, m.Last+3).Has(lexicon.Copula)
	return classAfter(d, m).Has(lexicon.Conjunction) && !opensClause
}
