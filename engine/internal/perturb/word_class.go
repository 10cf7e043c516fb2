package perturb

import (
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
)

// classOf returns the classes of word i, or Edge if there is none.
func classOf(d *prose.Draft, i int) lexicon.Class {
	words := d.Words()
	switch {
	case i < 0 || i >= len(words):
		return lexicon.Edge
	case isDigit(d.Text[words[i].Start]):
		return lexicon.Number
	}
	return lexicon.ClassOf(d.Of(words[i]))
}

// classBefore returns the classes of the word before word i, or Edge if more than spaces part them.
func classBefore(d *prose.Draft, i int) lexicon.Class {
	if !d.Spaced(i - 1) {
		return lexicon.Edge
	}
	return classOf(d, i-1)
}

// classAfter returns the classes of the word after a match, or Edge if more than spaces part them.
func classAfter(d *prose.Draft, m lexicon.Match) lexicon.Class {
	if !d.Spaced(m.Last) {
		return lexicon.Edge
	}
	return classOf(d, m.Last+1)
}
