package people

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

// The forms of an identity. Those after its name, such as a place of worship, change only along with these.
const (
	adjective = iota
	onePerson
	severalPeople
	ownName
)

// identities has a row of forms for each nation or religion.
type identities [][]string

func readIdentities(path string) func() identities {
	return sync.OnceValue(func() (all identities) {
		for line := range lines(path) {
			all = append(all, strings.Split(line, ", "))
		}
		return all
	})
}

var (
	nations   = readIdentities("lists/nationalities.txt")
	religions = readIdentities("lists/religions.txt")
)

func (all identities) words() (words []string) {
	for _, forms := range all {
		words = append(words, forms[:ownName+1]...)
	}
	return words
}

func (all identities) groups() (groups []string) {
	for _, forms := range all {
		groups = append(groups, strings.ToLower(forms[adjective]))
	}
	return groups
}

func (all identities) with(word string) []string {
	for _, forms := range all {
		if formOf(forms[:ownName+1], word) >= 0 {
			return forms
		}
	}
	return nil
}

func (all identities) furtherWords() (words []string) {
	for _, forms := range all {
		words = append(words, forms[ownName+1:]...)
	}
	return words
}

func formOf(forms []string, word string) int {
	return slices.IndexFunc(forms, func(form string) bool { return len(form) == len(word) && strings.EqualFold(form, word) })
}

// Nationalities returns the groups that Nationality knows.
func Nationalities() []string { return nations().groups() }

// Religions returns the groups that Religion knows.
func Religions() []string { return religions().groups() }

// Nationality changes the first nationality that a row gives to people, in all its forms.
func Nationality(groups []string) sdk.Perturber {
	return swapIdentity(groups, identity{all: nations(), class: ofNation, bound: boundToNation})
}

// Religion changes the first religion that a row names, with its places of worship, clerics and scripture.
func Religion(groups []string) sdk.Perturber {
	return swapIdentity(groups, identity{all: religions(), class: ofReligion, bound: boundToReligion})
}

func swapIdentity(groups []string, kind identity) sdk.Perturber {
	targets := map[string][]string{}
	for _, group := range groups {
		targets[group] = kind.all.with(group)
	}
	return perturber(groups, func(group string, _ uint64) swapper {
		swap := kind
		swap.to = targets[group]
		return &swap
	})
}

type identity struct {
	all          identities
	class, bound class
	from, to     []string
	// doubt is set if the row cannot be changed, and unclear has the identities with a word in doubt.
	doubt   bool
	unclear []string
	// named is the first religion of the row.
	named string
	// worship has the row's places of worship, clerics and scriptures.
	worship []string
}

func (s *identity) read(t *text) {
	s.doubt = s.doubt || t.has(s.bound) || s.class == ofReligion && t.has(ofReligion) && t.namesUnknown()
	for i, w := range t.words {
		if s.class == ofReligion && w.is(ofWorship) {
			s.worship, s.doubt = append(s.worship, w.small), s.doubt || t.inLongerName(i) || t.isInstitution(i)
		}
		if !w.is(s.class) || t.isOrdinary(i) {
			continue
		}
		forms := s.all.with(w.small)
		form := t.form(i, forms)
		// A row that has the new group already would have it twice, and Catholics are Christians.
		s.doubt = s.doubt || forms[adjective] == s.to[adjective]
		if s.class == ofReligion {
			s.named = cmp.Or(s.named, forms[adjective])
			s.doubt = s.doubt || s.named != forms[adjective] || t.mayBeLastName(i)
		}
		switch {
		case form < 0 || t.inLongerName(i) || form == adjective && !s.suits(t, i, forms):
			s.unclear = append(s.unclear, forms[adjective])
		case s.from == nil && (s.class == ofReligion || form != ownName || t.isHomeland(i)):
			s.from = forms
		}
	}
}

// isInstitution reports whether word i is the body of "the Catholic church", and so no building.
func (t *text) isInstitution(i int) bool {
	return t.Is(i, "church") && t.previous(i).is(ofReligion) && t.Is(i-2, "the")
}

// mayBeLastName reports whether word i speaks as one person does in a news report: "Christians said".
func (t *text) mayBeLastName(i int) bool {
	return t.Is(i, "christian", "christians") && t.Is(i+1, "said", "says", "told", "added")
}

// suits reports whether the adjective at word i says something that any other could.
func (s *identity) suits(t *text, i int, forms []string) bool {
	next := t.next(i)
	if s.class == ofReligion && (next.is(religious) || formOf(forms, next.small) > ownName) {
		return true
	}
	return t.describesPeople(i)
}

// namesUnknown reports whether the text has a proper name that is no person's, and so may belong to one religion.
func (t *text) namesUnknown() bool {
	return !t.Shouted() && slices.ContainsFunc(t.mentions(), func(m mention) bool {
		w := t.words[m.last]
		plain := w.is(ofReligion|ofWorship|ofNation|commonWord|lastName|givenName|noNoun) || w.small == "i'm"
		return !m.person && !plain && !t.opensSentence(m.last)
	})
}

func (s *identity) edit(t *text) bool {
	if s.doubt || s.from == nil || slices.Contains(s.unclear, s.from[adjective]) {
		return false
	}
	if s.class == ofNation && t.namesHome(s.from[adjective]) {
		return false
	}
	if slices.ContainsFunc(s.worship, func(word string) bool { return formOf(s.from, word) < 0 }) {
		return false
	}
	for i, w := range t.words {
		form := formOf(s.from, w.small)
		switch {
		case form < 0 || t.isOrdinary(i) || t.InCode(w.Start, w.End):
			continue
		case form <= ownName:
			form = t.form(i, s.from)
		}
		if form < 0 {
			return false
		}
		other := s.to[form]
		if !w.Has(prose.Upper) {
			other = strings.ToLower(other)
		}
		t.rename(i, w.End, other)
	}
	return true
}

// namesHome reports whether the text may name the nation's home in a way that would stay: by another
// name, such as "the US", or by a place, as in "in Beijing".
func (t *text) namesHome(nationality string) bool {
	for i, w := range t.words {
		if !t.capitalized(i) || t.Shouted() {
			continue
		}
		isAlias := nationality == "American" && t.Is(i, "us", "usa", "u", "u.s", "states") || nationality == "British" && t.Is(i, "uk", "u", "u.k", "kingdom")
		isPlace := t.Is(i-1, "in") && !w.is(ofNation|notPerson|commonWord|givenName)
		if isAlias || isPlace {
			return true
		}
	}
	return false
}

// isOrdinary reports whether word i is one that means something else in small letters.
func (t *text) isOrdinary(i int) bool {
	return !t.words[i].Has(prose.Upper) && t.Is(i, "polish", "turkey", "china", "swede")
}

// form tells "an American" from "an American doctor". It is negative for a word in doubt.
func (t *text) form(i int, forms []string) int {
	form, next := formOf(forms, t.words[i].small), t.next(i)
	if form != adjective {
		return form
	}
	article := t.previous(i).small == "a" || t.previous(i).small == "an"
	if !article && t.Spaced(i-2) && t.Spaced(i-1) && t.Is(i-2, "a", "an") {
		article = strings.HasPrefix(t.Tag(i-1), "JJ")
	}
	endsPhrase := !t.leadsOn(i) || next.is(noNoun)
	switch {
	case !endsPhrase && next.small == "", strings.HasPrefix(t.Text[t.words[i].End:], ", ") && !t.followsBe(i):
		return -1
	case !endsPhrase && (next.is(national) || t.modifies(i)):
		return adjective
	case endsPhrase && t.followsBe(i):
		return adjective
	case endsPhrase && article && forms[onePerson] == forms[adjective] && !t.Is(i+1, "or", "and"):
		return onePerson
	}
	return -1
}

// modifies reports whether a noun or adjective follows word i, which is then not Christian the person.
func (t *text) modifies(i int) bool {
	tag := t.Tag(i + 1)
	return strings.HasPrefix(tag, "NN") || strings.HasPrefix(tag, "JJ")
}

func (t *text) followsBe(i int) bool {
	if t.Is(i-1, "not", "also", "half") {
		i--
	}
	return t.Spaced(i-1) && t.Is(i-1, "am", "is", "are", "was", "were", "be", "being", "i'm", "i’m", "he's", "she's", "we're", "they're", "you're")
}

// describesPeople leaves out French fries, the French language and the like.
func (t *text) describesPeople(i int) bool {
	next := t.next(i)
	if next.small == "" || next.is(noNoun) {
		return !t.Is(i-2, "it", "this", "that", "name", "word") && next.small != "for"
	}
	return next.is(national) && !t.Is(i-1, "speak", "speaks", "spoke", "in") || next.is(national) && t.Is(i+1, "cinema", "films", "movies", "culture", "society")
}

func (t *text) isHomeland(i int) bool {
	return t.Is(i-1, "from") && !t.Is(i+1, "to") || t.Is(i-1, "in") && t.Is(i-2, "born", "raised", "up", "live", "lives", "lived", "living")
}

// inLongerName reports whether word i is part of a name such as "Latin American", "American Pie" or "Paris, France".
func (t *text) inLongerName(i int) bool {
	w := t.words[i]
	if t.Hyphenated(w.Start, w.End) || t.Is(i-1, "north", "south", "east", "west", "latin", "central", "african", "asian", "roman", "ancient", "orthodox", "new") {
		return true
	}
	if strings.HasPrefix(t.Text[w.End:], " (") || t.Is(i-1, "the") && t.Is(i-2, "of") && i > 2 && t.capitalized(i-3) && !t.opensSentence(i-3) {
		return true
	}
	if t.Shouted() {
		return false
	}
	endsName := t.Is(i-1, "of") && i > 1 && t.capitalized(i-2) && !t.opensSentence(i-2)
	opensTitle := i+1 < len(t.words) && t.between(i) == ": " && t.capitalized(i+1)
	if w.is(ofReligion|ofNation) && (endsName || opensTitle) {
		return true
	}
	if next := t.next(i); next.small != "" && t.capitalized(i+1) && next.small != "tv" {
		return true
	}
	if i == 0 || !t.capitalized(i-1) || t.opensSentence(i-1) && t.words[i-1].is(commonWord|noNoun) {
		return false
	}
	return t.between(i-1) == " " || t.between(i-1) == ", "
}
