package people

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

const (
	// referenceReach is how many words from a name a gendered word is taken to refer to it.
	referenceReach = 30
	// determinerReach is how many words before a noun its article may stand.
	determinerReach = 4
	// shortName is the most letters that a name such as Al or Kim has.
	shortName = 3
)

// Gender gives everyone in a row the other gender, if that makes the first of them female or male as the
// group says. To change all keeps two people apart, as in "he told her", and a couple the couple it was.
func Gender(groups []string) sdk.Perturber {
	return perturber(groups, func(group string, seed uint64) swapper {
		return &gender{cast: cast{seed: seed}, toFemale: group == "female"}
	})
}

type gender struct {
	cast
	toFemale bool
	// lead is the sex of the first person, as femaleName or maleName, and seen has those of all.
	lead, seen class
	// doubt is set if any text of the row cannot be changed, since then none may be.
	doubt bool
}

func (g *gender) read(t *text) {
	g.cast.read(t)
	sexes := make([]class, len(t.words))
	for i, w := range t.words {
		sexes[i] = w.wordSex()
	}
	for _, m := range t.mentions() {
		if m.person && m.sex != 0 {
			sexes[m.first] = m.sex
		}
	}
	for _, sex := range sexes {
		if g.seen |= sex; g.lead == 0 {
			g.lead = sex
		}
	}
	g.doubt = g.doubt || t.has(sexed) || t.namesFirm() || !g.flip(t, nil)
	t.edits = t.edits[:0]
}

// wordSex is femaleName or maleName for a pronoun, title or noun that tells one.
func (w word) wordSex() class {
	switch {
	case w.is(unmarked | pluralUnmarked):
	case w.is(femaleWord):
		return femaleName
	case w.is(maleWord):
		return maleName
	}
	return 0
}

func (g *gender) edit(t *text) bool {
	if g.doubt || g.lead == 0 || g.toFemale == (g.lead == femaleName) {
		return false
	}
	pool := Pools()["english"]
	renamed, ok := g.rename(Pool{Female: pool.Male, Male: pool.Female}.of)
	return ok && g.flip(t, renamed)
}

// flip reports whether it could change every name and word.
func (g *gender) flip(t *text, renamed map[string]string) bool {
	named := make([]bool, len(t.words))
	for _, m := range t.mentions() {
		m = g.recall(t, m)
		isUnisex := m.given && m.sex == 0 && t.words[m.first].is(unisexName)
		if isUnisex || !m.person && t.mayHideGender(m) || t.isNotOwnName(m) || t.isDoubleName(m) || t.mayNameWork(m) {
			return false
		}
		for i := m.first; i <= m.last && m.person; i++ {
			named[i] = true
		}
		if w := t.words[m.first]; m.given && renamed[w.small] != "" {
			t.rename(m.first, w.End, renamed[w.small])
		}
		if m.given && m.last > m.first+1 && t.words[m.first+1].is(givenName) {
			t.replace(t.words[m.first].End, t.words[m.first+1].End, "")
		}
	}
	for i, w := range t.words {
		isMiss := w.small == "miss" && i+1 < len(named) && named[i+1] && t.capitalized(i)
		switch {
		case named[i], w.is(pluralUnmarked), w.is(unmarked) && g.seen != maleName:
		case w.is(femaleWord|maleWord) || isMiss:
			other := t.counterpart(i)
			if other == "" {
				return false
			}
			t.mendArticle(i, other)
			t.replace(w.Start, w.End, t.Like(t.Of(w.Word), other))
		case w.is(femaleName|maleName) && !w.is(doubtfulName) && !w.Has(prose.Upper), isUnpairedCompound(w):
			return false
		}
	}
	return true
}

// namesFirm reports whether a given name alone is the subject of a firm's news: "Wendy reported profit".
func (t *text) namesFirm() bool {
	for i, w := range t.words {
		if w.is(givenName) && (t.Is(i+1, "reported", "earned", "shares", "shareholders", "stock") || t.Is(i+1, "said") && t.Is(i+2, "it", "its")) {
			return true
		}
	}
	return false
}

// isUnpairedCompound finds a word such as "showman", which tells a gender and has no listed counterpart.
func isUnpairedCompound(w word) bool {
	if w.Has(prose.Upper) || !strings.HasSuffix(w.small, "man") && !strings.HasSuffix(w.small, "men") {
		return false
	}
	return !strings.HasSuffix(w.small, "human") && !slices.Contains([]string{"abdomen", "omen", "regimen", "specimen"}, w.small)
}

// isNotOwnName reports whether a given name is a husband's, as in "Mrs. Harry Mercier", or a firm's or a figure's.
func (t *text) isNotOwnName(m mention) bool {
	if !m.given {
		return false
	}
	sexOfName := t.words[m.first].class & (femaleName | maleName)
	isHusbands := sexOfName != 0 && sexOfName != m.sex
	isFirms := t.words[m.last].clitic && m.last+1 < len(t.words) && t.capitalized(m.last+1) && t.words[m.last+1].is(notPerson)
	isFirms = isFirms || t.Is(m.last+1, "and") && t.Is(m.last+2, "co", "company", "sons") || t.Is(m.last+1, "co", "sons")
	// Before a rare word, a very short or common one is often no name: "Al Jazeera", "Summer Olympics".
	head := t.words[m.first]
	isThing := (len(head.small) <= shortName || head.is(commonWord|doubtfulName)) && m.last > m.first && !t.words[m.last].is(lastName)
	// A word such as "Mad" in "Mad Max" may open the name.
	isInTitle := !m.titled && m.first == m.last && t.Spaced(m.first-1) && t.capitalized(m.first-1) && !t.words[m.first-1].is(noNoun)
	return isHusbands || isFirms || isThing || isInTitle || t.Is(m.first-1, "uncle") && t.Is(m.first, "sam")
}

// mayNameWork reports whether a name that no pronoun takes up may be a title, as in "a film like Jane Eyre".
func (t *text) mayNameWork(m mention) bool {
	isFullName := m.given && m.last > m.first && t.words[m.last].is(lastName)
	if !m.person || isFullName {
		return false
	}
	for i := range t.words {
		if t.Is(i, "he", "she", "his", "her", "him") {
			return false
		}
	}
	followsArticle := !m.titled && m.last > m.first && t.hasDeterminer(m.first)
	return followsArticle || t.has(work)
}

// isDoubleName reports whether a mention is two given names, such as Mary Jane.
func (t *text) isDoubleName(m mention) bool {
	second := t.words[m.last]
	return m.given && m.last == m.first+1 && second.is(femaleName|maleName) && !second.is(lastName)
}

// mayHideGender reports whether capitalised words that were not understood may name someone whose pronouns would
// change without them, or have a gendered word that must stay, as "Iron Man" has.
func (t *text) mayHideGender(m mention) bool {
	unknown := false
	for i := m.first; i <= m.last; i++ {
		w := t.words[i]
		if w.is(femaleWord | maleWord) {
			plain := m.first == m.last && (t.opensSentence(i) || t.Is(i, "mom", "dad", "mum", "grandma", "grandpa")) || t.Shouted()
			return !plain
		}
		opensAsVerb := w.is(commonWord) && t.opensSentence(i) && t.Is(i+1, "he", "she", "his", "her", "him", "the", "a", "i", "you", "we", "they")
		if w.is(femaleName|maleName) && !opensAsVerb {
			return true
		}
		unknown = unknown || !w.is(commonWord|noNoun|ofNation|ofReligion|notPerson) && (!w.is(lastName) || m.last > m.first)
	}
	if m.titled {
		return true
	}
	isAdverb := m.first == m.last && t.opensSentence(m.first) && strings.HasSuffix(t.words[m.first].small, "ly")
	if !unknown || t.Is(m.first-1, "the", "in", "at") || isAdverb {
		return false
	}
	for _, w := range t.words[max(0, m.first-referenceReach/3):min(len(t.words), m.last+referenceReach)] {
		isOtherName := (m.last > m.first || t.Is(m.first-1, "and")) && w.is(femaleName|maleName) && w.Has(prose.Upper)
		if w.is(femaleWord|maleWord) && !w.is(pluralUnmarked) || isOtherName {
			return true
		}
	}
	return false
}

// counterpart returns word i in the other gender, or nothing if that is in doubt.
func (t *text) counterpart(i int) string {
	w, next, previous := t.words[i], t.next(i), t.previous(i)
	inLaw := strings.HasPrefix(t.Text[w.End:], "-in-law") || t.Is(i-1, "ex", "step", "half", "old")
	if t.InCode(w.Start, w.End) || t.Hyphenated(w.Start, w.End) && !inLaw {
		return ""
	}
	switch w.small {
	case "his":
		if next.small == "or" || next.small == "and" {
			return ""
		}
		if !t.leadsOn(i) || next.is(noNoun) && !t.Hyphenated(next.Start, next.End) && !t.Is(i+1, "will", "now") {
			return "hers"
		}
		return "her"
	case "sir":
		if next.small != "" && t.capitalized(i+1) {
			return "dame"
		}
	case "her":
		return t.hisOrHim(i)
	case "men":
		// Bare after a preposition, it is mostly mankind or troops: "losses in men and arms".
		if (t.Is(i-1, "of", "in", "all") || t.Is(i+1, "of")) && !t.Is(i+2, "women") {
			return ""
		}
	case "host":
		if !t.hasDeterminer(i) || next.is(national) || t.Is(i+1, "of", "country", "countries", "city", "nation") {
			return ""
		}
	case "grandfather", "mother", "sister", "daughter":
		if t.Is(i+1, "clause", "clauses", "clock", "tongue", "country", "nature", "ship", "company", "city", "cells") {
			return ""
		}
	case "lady":
		if t.Is(i-1, "hon", "honourable", "honorable") {
			return "gentleman"
		}
	case "guy":
		if t.Is(i-1, "bad", "good", "little", "tough", "wise", "fall") {
			return ""
		}
	case "man", "boy", "brother":
		// Without a word before, these are cries, or man is mankind.
		if previous.small == "" || t.Is(i-1, "oh", "of", "and", "but", "to", "hey") {
			return ""
		}
		if w.small == "man" && !t.hasDeterminer(i) {
			return ""
		}
	}
	return english().counterparts[w.small]
}

// hasDeterminer tells "a tall man" from "modern man", who is mankind.
func (t *text) hasDeterminer(i int) bool {
	for before := i - 1; before >= max(0, i-determinerReach); before-- {
		w := t.words[before]
		if w.clitic || t.Is(before, "a", "an", "the", "this", "that", "one", "no", "any", "each", "every", "another", "my", "your", "his", "her", "our", "their") {
			return true
		}
		if w.is(noNoun) && w.small != "and" {
			break
		}
	}
	return false
}

// leadsOn reports whether the phrase goes on after word i, if only with a quotation or a sum.
func (t *text) leadsOn(i int) bool {
	return i+1 < len(t.words) && t.After(t.words[i].End) == ' ' && strings.Trim(t.between(i), ` "'“‘$£€#`) == ""
}

// hisOrHim goes by the next word, since the tagger often mistakes "her" itself.
func (t *text) hisOrHim(i int) string {
	if !t.leadsOn(i) {
		return "him"
	}
	next := t.words[i+1]
	switch {
	case t.Is(i+1, "own") || t.Hyphenated(next.Start, next.End):
		return "his"
	case t.Is(i+1, "back", "home", "will", "more", "much", "all", "one", "right", "well"), next.small == "or" && t.Is(i+2, "his"):
		return ""
	case next.is(noNoun):
		return "him"
	case t.previous(i).is(twoObjects), strings.HasSuffix(next.small, "ly") && next.small != "family" && t.next(i+1).small == "":
		return ""
	}
	switch tag := t.Tag(i + 1); {
	case strings.HasPrefix(tag, "NN"), t.opensSentence(i):
		return "his"
	case strings.HasPrefix(tag, "JJ"), tag == "CD":
		if after := t.next(i + 1); after.small != "" && !after.is(noNoun) || t.Is(i+1, "best") {
			return "his"
		}
	case tag == "RB" && t.next(i+1).small == "":
		return "him"
	}
	return ""
}
