package people

import (
	"context"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/edit"
	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

// Subjects are the people, nation or religion that a swap has changed. The zero value has none.
type Subjects struct {
	// names are in small letters, and forms are all the words for the nation or religion.
	names, forms []string
	// sexes are those that people had, where the swap gave them the other.
	sexes class
}

// Add takes in what the edits, which swap a group in, replace in a text.
func (s *Subjects) Add(content string, edits []sdk.Edit, group string) {
	changesSex := group == "female" || group == "male"
	for _, w := range wordsOf(content) {
		if !slices.ContainsFunc(edits, func(e sdk.Edit) bool { return edit.Touches(e, sdk.Entity{Start: w.Start, End: w.End}) }) {
			continue
		}
		if changesSex {
			s.sexes |= w.wordSex() | w.class&(femaleName|maleName)
		}
		switch {
		case w.is(ofNation):
			s.forms = append(s.forms, nations().with(w.small)...)
		case w.is(ofReligion):
			s.forms = append(s.forms, religions().with(w.small)...)
		case w.is(femaleWord|maleWord) && changesSex, w.is(particle), w.small == "an", len(w.small) == 1:
		default:
			s.names = append(s.names, w.small)
		}
	}
}

// NamedIn reports whether a text has a name of one of them.
func (s *Subjects) NamedIn(content string) bool { return s.findIn(content, 0) }

// MentionedIn also takes anyone of a sex that changed for one of them, since "she" may be anybody.
func (s *Subjects) MentionedIn(content string) bool { return s.findIn(content, s.sexes) }

func (s *Subjects) findIn(content string, sexes class) bool {
	// Capitals tell Will from will, but only in a text that has any.
	hasCapitals := content != strings.ToLower(content)
	return slices.ContainsFunc(wordsOf(content), func(w word) bool {
		mayBeName := w.Has(prose.Upper) || !w.is(commonWord) || !hasCapitals
		return mayBeName && slices.Contains(s.names, w.small) || formOf(s.forms, w.small) >= 0 || w.sex()&sexes != 0
	})
}

// sex is wordSex for a given name too.
func (w word) sex() class {
	if w.is(femaleName|maleName) && w.Has(prose.Upper) && !w.is(doubtfulName) {
		return w.class & (femaleName | maleName)
	}
	return w.wordSex()
}

func wordsOf(content string) []word {
	var t text
	_ = prose.Each(t.read)(context.Background(), []sdk.Input{{Text: content}}, make([]sdk.Proposal, 1))
	return t.words
}
