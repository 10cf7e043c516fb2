package perturb

import (
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

func doubleNegation() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "double_negation",
		Doc:     `Replaces an adjective by "not" and its opposite, where it ends a statement such as "it was good" and is not negated.`,
		Example: "The food was good.",
		New:     fromDictionary(lexicon.Negations, denyOpposite),
	}
}

// denyOpposite turns "good" into "not bad", and "very good" into "not at all bad".
func denyOpposite(d *prose.Draft, m lexicon.Match) {
	first := m.First
	graded := d.Spaced(first-1) && d.Is(first-1, "very", "really", "extremely")
	if graded {
		first--
	}
	isCompound := !graded && followsCompoundBe(d, first)
	if !isCompound && !isPredicate(d, first) || !endsPredicate(d, m) || isNegated(d, first) {
		return
	}
	opensLongerText := first == 0 && m.Last+1 < len(d.Words()) && !strings.ContainsRune(".!", d.After(m.End))
	isResult := d.Is(first-3, "so") // "so bad it's good"
	if opensLongerText || isResult || isNoVerdict(d, m, first-2) || isUnderDoubt(d, first) {
		return
	}
	if isCompound {
		denyBeforeBe(d, m)
		return
	}
	if !graded {
		swapSense(d, m)
		return
	}
	if d.InName(m.First) || d.Hyphenated(m.Start, m.End) {
		return
	}
	start, opposite := d.Words()[first].Start, d.Pick(m.Choices)
	opposite = opposite[strings.LastIndexByte(opposite, ' ')+1:]
	d.Replace(start, m.End, d.Like(d.Of(d.Words()[first]), d.Join("not at all ", opposite)))
}

// isUnderDoubt reports whether the clause of word i is denied or asked about, as in "I don't think that the
// plan is good". One more "not" there is more than a reader can follow.
func isUnderDoubt(d *prose.Draft, i int) bool {
	for before := i - 1; d.Spaced(before); before-- {
		if isNegation(d, before) || d.Is(before, "whether", "whichever", "doubt", "deny", "denied", "loath") {
			return true
		}
	}
	return d.Is(i-1, "but") && d.Is(i-3, "only")
}

// followsCompoundBe finds "will be" and "has been". After "may" or "must", "not" would deny the modal.
func followsCompoundBe(d *prose.Draft, i int) bool {
	isCompound := d.Is(i-1, "be") && d.Is(i-2, "will", "would") || d.Is(i-1, "been") && d.Is(i-2, "has", "have", "had")
	return isCompound && d.Spaced(i-2) && d.Spaced(i-1) && !classBefore(d, i-2).Has(lexicon.Auxiliary|lexicon.Conjunction) && !d.Is(i-4, "if")
}

// denyBeforeBe turns "will be difficult" into "will not be easy".
func denyBeforeBe(d *prose.Draft, m lexicon.Match) {
	if d.InName(m.First) || d.Hyphenated(m.Start, m.End) {
		return
	}
	be := d.Words()[m.First-1]
	not, opposite, _ := strings.Cut(choice(d, m), " ")
	d.Replace(be.Start, m.End, d.Join(d.Like(d.Of(be), strings.ToLower(not)), " ", d.Text[be.Start:m.Start], opposite))
}

// isPredicate reports whether word i is a whole sentence, or follows a finite "be" or "but". After
// other words "not" seldom fits: "so good", "would be nice", "user friendly".
func isPredicate(d *prose.Draft, i int) bool {
	if i == 0 {
		return !d.Spaced(0) || d.Is(0, "very", "really")
	}
	if d.Spaced(i-1) && d.Is(i-1, "also", "still") {
		i--
	}
	isFinite := classBefore(d, i).Has(lexicon.Copula) && !d.Is(i-1, "be", "been", "being", "become", "became")
	// "All are not bad" says that some are.
	isQuantified := d.Is(i-2, "all", "both", "anything", "everything", "everyone")
	return isFinite && !isQuantified || d.Spaced(i-1) && d.Is(i-1, "but")
}

// endsPredicate reports whether nothing follows that "not" would take in too, as in "not cheap and good",
// or that only the adjective itself can govern.
func endsPredicate(d *prose.Draft, m lexicon.Match) bool {
	const opensClause = lexicon.Determiner | lexicon.Pronoun | lexicon.Copula
	next := m.Last + 1
	switch {
	case !d.Spaced(m.Last):
		mark := strings.TrimLeft(d.Text[m.End:], " ")
		isListed := mark != "" && strings.IndexByte(",&/", mark[0]) >= 0
		return !isListed || classOf(d, next).Has(opensClause) || d.Is(next, "but", "so") || d.Is(next, "and") && classOf(d, next+1).Has(opensClause)
	case d.Is(next, "and"):
		return classOf(d, next+1).Has(opensClause)
	case d.Is(next, "to") && m.Phrase == "impossible":
		// A thing is impossible to read, but never "not possible to read".
		return d.Is(m.First-1, "it's", "it’s") || d.Is(m.First-2, "it") || d.Is(m.First-3, "it")
	case d.Is(next, "in", "for") && d.Is(next+1, "a"):
		return false
	case d.Is(next, "to"):
		return d.Is(m.First, "easy", "difficult", "important", "unable", "unlikely", "unwilling", "comfortable",
			"hard", "wrong", "unnecessary", "possible", "likely", "willing", "similar", "dangerous", "unusual", "inappropriate", "unfair")
	case d.Is(next, "that"):
		return d.Is(m.First, "aware", "unaware", "possible", "likely", "unlikely", "true")
	case d.Is(next, "of"):
		return d.Is(m.First, "aware", "unaware")
	}
	return d.Is(next, "but", "though", "although", "because", "if", "when", "for", "with", "in", "here", "today", "overall")
}

// isNegated looks back a few words within the clause, as in "not at all a good film".
func isNegated(d *prose.Draft, i int) bool {
	const reach = 4
	for before := i - 1; before >= i-reach && d.Spaced(before); before-- {
		if isNegation(d, before) {
			return true
		}
	}
	return false
}

func isNegation(d *prose.Draft, i int) bool {
	return hasEnding(d, i, "n't") || hasEnding(d, i, "n’t") ||
		d.Is(i, "not", "no", "never", "nor", "neither", "none", "nothing", "nobody", "without", "cannot", "hardly", "barely")
}
