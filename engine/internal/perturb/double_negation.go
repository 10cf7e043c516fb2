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
	if !isPredicate(d, first) || !endsPredicate(d, m) || isNegated(d, first) {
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

// isPredicate reports whether word i is a whole sentence, or follows a finite "be" or "but". After
// other words "not" seldom fits: "so good", "would be nice", "user friendly".
func isPredicate(d *prose.Draft, i int) bool {
	if i == 0 {
		return !d.Spaced(0) || d.Is(0, "very", "really")
	}
	if d.Spaced(i-1) && d.Is(i-1, "also", "still") {
		i--
	}
	isFinite := classBefore(d, i).Has(lexicon.Copula) && !d.Is(i-1, "be", "been", "being")
	return isFinite || d.Spaced(i-1) && d.Is(i-1, "but")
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
	case d.Is(next, "to"):
		return d.Is(m.First, "easy", "difficult", "impossible", "important", "unable", "unlikely", "unwilling", "comfortable")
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
