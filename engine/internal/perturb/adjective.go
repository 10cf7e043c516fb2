package perturb

import (
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
)

// maxDegreeWords bounds the look back over words such as "really very".
const maxDegreeWords = 3

// isFreeAdjective reports whether a match is an adjective that another can stand in for: one that
// comes before its noun, or is said of a subject and governs nothing.
func isFreeAdjective(d *prose.Draft, m lexicon.Match) bool {
	first, before := gradedFrom(d, m.First)
	next := classAfter(d, m)
	switch {
	case isLoose(m) && d.Is(m.First-1, "as", "how", "too", "no"):
		return false
	case m.Phrase == "whole" && !before.Has(lexicon.Determiner),
		m.Phrase == "first" && !d.Is(first-1, "the", "my", "his", "her", "our", "their", "its"):
		return false
	case next == lexicon.Open && d.Is(m.Last+1, "looking", "sounding", "upon", "across", "toward", "towards", "throughout", "despite"):
		return false
	case needsPlural(m) && !precedesPlural(d, m), m.Phrase == "only" && !d.Is(m.First-1, "the", "my", "his", "our", "their", "its"):
		return false
	case next == lexicon.Open || next == lexicon.Number && d.Is(m.Last+1, "one"):
		mayBeVerb := before.Has(lexicon.Pronoun|lexicon.Auxiliary) && !before.Has(lexicon.Determiner) || d.Is(first-1, "to")
		return !mayBeVerb || !isAlsoVerb(m) || isTaggedAdjective(d, m)
	case before.Has(lexicon.Manner), needsNoun(m):
		return false
	case next.Has(lexicon.Preposition):
		return before.Has(lexicon.Copula) && d.Is(m.Last+1, "in", "on", "as") && !isLoose(m)
	case next.Has(lexicon.Determiner | lexicon.Pronoun | lexicon.Number | lexicon.Auxiliary | lexicon.Copula):
		return m.Phrase == "glad"
	case before.Has(lexicon.Determiner):
		// Without a noun to come it is a noun itself: "in the wrong".
		return d.After(m.End) == ',' || next.Has(lexicon.Conjunction) && d.Is(first-1, "a", "an")
	case before == lexicon.Open:
		isAdverb := first == m.First && isLoose(m) && !hasEnding(d, first-1, "ly") && !d.Is(first-1, "look", "looks", "looked", "sounds", "tastes", "tasted")
		return !isAdverb && (!isAlsoVerb(m) || isTaggedAdjective(d, m))
	}
	return before.Has(lexicon.Copula|lexicon.Edge|lexicon.Conjunction) || d.Is(first-1, "not")
}

// gradedFrom returns the first of the degree words before word i, or i, and the classes of the word before that.
func gradedFrom(d *prose.Draft, i int) (first int, before lexicon.Class) {
	first, before = i, classBefore(d, i)
	for before.Has(lexicon.Degree) && i-first < maxDegreeWords {
		first--
		before = classBefore(d, first)
	}
	return first, before
}

func followsCopula(d *prose.Draft, i int) bool {
	first, before := gradedFrom(d, i)
	if d.Is(first-1, "not") {
		before = classBefore(d, first-1)
	}
	return before.Has(lexicon.Copula)
}

func isTaggedAdjective(d *prose.Draft, m lexicon.Match) bool {
	return strings.HasPrefix(d.Tag(m.Last), "JJ")
}

// isLoose knows the commonest adjectives, which have many idioms and no exact synonym.
func isLoose(m lexicon.Match) bool {
	switch m.Phrase {
	case "good", "bad", "great", "nice", "best", "worst", "better", "big", "small", "new", "young", "poor", "perfect", "happy", "many":
		return true
	}
	return false
}

// needsNoun knows the adjectives whose replacements fit only before a noun: "the whole film", "something is wrong".
func needsNoun(m lexicon.Match) bool {
	switch m.Phrase {
	case "first", "main", "usual", "whole", "actual", "specific", "current", "extra", "various", "wrong", "serious", "early", "major", "entire", "previous", "new", "best", "worst", "many",
		"several", "certain", "only", "key", "potential", "particular", "existing", "former", "latest", "initial", "final", "senior",
		"foreign", "domestic", "international", "private", "global", "subsequent", "slight", "fundamental", "higher", "wide", "broad",
		"western", "eastern":
		return true
	}
	return false
}

// isNoVerdict tells by the subject that "poor" is of money, or "great" of size: "the need is great".
func isNoVerdict(d *prose.Draft, m lexicon.Match, subject int) bool {
	switch m.Phrase {
	case "poor":
		return d.Is(subject, "i", "he", "she", "we", "they", "who", "people", "family", "families", "country")
	case "great":
		return d.Is(subject, "challenge", "challenges", "cost", "danger", "demand", "difference", "need", "needs", "pressure", "risk", "risks", "task")
	}
	return false
}

// needsPlural knows the adjectives that have another sense before one thing: "a certain charm".
func needsPlural(m lexicon.Match) bool { return m.Phrase == "several" || m.Phrase == "certain" }

func isAlsoVerb(m lexicon.Match) bool {
	switch m.Phrase {
	case "slow", "clean", "dry", "warm", "empty", "fake", "narrow", "thin":
		return true
	}
	return strings.HasSuffix(m.Phrase, "ing") || strings.HasSuffix(m.Phrase, "ed")
}
