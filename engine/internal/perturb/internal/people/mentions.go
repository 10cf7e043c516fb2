package people

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
)

// maxNameWords is the most words that one person's name is taken to have.
const maxNameWords = 4

// mention is a run of capitalised words, from first to last, without the titles before them.
type mention struct {
	first, last int
	titled      bool
	// person says that the words are surely a name, and given that the first is a given name.
	person, given bool
	// sex is femaleName, maleName, or zero if it is not known.
	sex class
}

func (t *text) capitalized(i int) bool {
	first := t.Text[t.words[i].Start]
	return t.words[i].Has(prose.Upper) && (first < 'a' || first > 'z') && t.words[i].small != "i"
}

func (t *text) isInitial(i int) bool { return len(t.words[i].small) == 1 && t.capitalized(i) }

// joined reports whether word i+1 may go on with a name that has word i.
func (t *text) joined(i int) bool {
	if i+1 >= len(t.words) || t.words[i].clitic {
		return false
	}
	goesOn := t.capitalized(i+1) || t.words[i+1].is(particle) && t.Spaced(i+1) && t.capitalized(i+2)
	switch w := t.words[i]; t.between(i) {
	case " ", "-":
		return goesOn
	case ". ", ".":
		abbreviated := w.is(title|notPerson) && len(w.small) <= 4 && !w.is(commonWord) && !w.is(maleWord|femaleWord)
		return goesOn && (t.isInitial(i) || abbreviated || t.Is(i, "mr", "mrs", "ms"))
	}
	return false
}

func (t *text) mentions() (found []mention) {
	for i := 0; i < len(t.words); i++ {
		if !t.capitalized(i) {
			continue
		}
		w := t.words[i]
		if t.opensSentence(i) && w.is(commonWord|noNoun) && !w.is(givenName|title|lastName|notPerson) {
			continue
		}
		m := mention{first: i}
		for t.joined(i) {
			i++
		}
		for m.last = i; m.first < m.last && t.words[m.first].is(title); m.first++ {
			m.titled = true
			if t.words[m.first].is(femaleTitle) {
				m.sex = femaleName
			} else if t.words[m.first].is(maleTitle) {
				m.sex = maleName
			}
		}
		t.classify(&m)
		found = append(found, m)
	}
	return found
}

func (t *text) classify(m *mention) {
	head, several := t.words[m.first], m.last > m.first
	if !t.mayBePerson(m) {
		return
	}
	if m.titled && !several && !t.Is(m.first-1, "sir", "king", "queen", "prince", "princess", "uncle", "aunt") {
		mayBeGiven := head.is(givenName) && !t.Is(m.first-1, "mr", "mrs", "ms")
		if !mayBeGiven || head.is(lastName) && !strings.HasPrefix(t.Text[head.End:], ` "`) {
			m.person = !head.is(commonWord) || head.is(lastName)
			return
		}
	}
	if !head.is(givenName) || several && t.between(m.first) == "-" {
		return
	}
	if m.sex == 0 {
		m.sex = head.class & (femaleName | maleName)
	}
	switch {
	case m.titled:
		m.given = true
	case several:
		m.given = !head.is(commonWord) || t.words[m.last].is(lastName) || !t.opensSentence(m.first)
	default:
		// Alone, a name such as Lewis is as often a last name.
		m.given = !head.is(doubtfulName|lastName) || t.Is(m.first, "james", "john", "david", "paul", "george", "peter", "maria", "mike", "bob")
	}
	m.person = m.given
}

func (t *text) mayBePerson(m *mention) bool {
	start, end := t.words[m.first].Start, t.Words()[m.last].End
	quoted := strings.ContainsRune(`"“'‘*`, t.Before(start)) && strings.ContainsAny(t.Text[end:min(end+4, len(t.Text))], `"”'’*`)
	afterArticle := !m.titled && t.Spaced(m.first-1) && (t.Is(m.first-1, "the") || t.words[m.first-1].is(particle))
	if quoted || afterArticle || m.last-m.first >= maxNameWords || t.InCode(start, end) || t.Hyphenated(start, end) || t.inHeading(m) {
		return false
	}
	for i := m.first; i <= m.last; i++ {
		w := t.words[i]
		switch {
		case t.isInitial(i) && i < m.last, w.is(particle) && i < m.last:
		case !w.Has(prose.Lower), w.Has(prose.Digit), w.is(notPerson | noNoun | ofNation):
			return false
		case i > m.first+1 && !w.is(lastName) && t.words[i-1].is(lastName) && !t.words[i-1].is(givenName):
			return false // The name has ended, as in "a Raquel Welch Classic".
		case i > m.first && w.is(commonWord|maleWord|femaleWord) && !w.is(lastName|givenName):
			return false
		}
	}
	return true
}

// inHeading reports whether small words tie a mention to a title, as in "The Diary of Anne Frank".
func (t *text) inHeading(m *mention) bool {
	before, after := m.first-2, m.last+1
	if m.titled {
		before--
	}
	if t.Spaced(before) && t.Spaced(before+1) && t.Is(before+1, "of") && t.capitalized(before) && !t.opensSentence(before) {
		return true
	}
	tied := t.Spaced(m.last) && t.Is(after, "of", "in", "and") && t.Spaced(after) && t.Is(after+1, "the") && t.Spaced(after+1)
	return tied && t.capitalized(after+2) || t.Spaced(m.last) && t.Is(after, "the") && t.Spaced(after) && t.capitalized(after+1)
}

// cast gives each name of a row one new name, which no other has.
type cast struct {
	seed uint64
	// roles has each name of a person, in small letters: femaleName, maleName, unisexName or lastName.
	roles map[string]class
	order []string
	// unread has the words of longer names that were not understood.
	unread []string
}

func (c *cast) read(t *text) {
	for _, m := range t.mentions() {
		for i := m.first; i <= m.last && m.last > m.first && !m.person; i++ {
			c.unread = append(c.unread, t.words[i].small)
		}
		if m.given {
			c.add(t.words[m.first].small, m.sex, unisexName)
		}
		if m.person && (!m.given || m.last > m.first) {
			c.add(t.words[m.last].small, lastName, lastName)
		}
	}
}

func (c *cast) add(name string, role, otherwise class) {
	if role == 0 {
		role = otherwise
	}
	if c.roles == nil {
		c.roles = map[string]class{}
	}
	if c.roles[name] == 0 {
		c.order = append(c.order, name)
	}
	if c.roles[name] == 0 || role == lastName {
		c.roles[name] = role
	}
}

// rename draws the new names from the pool of each role. It fails if a pool has too few, or if a name
// would stay somewhere.
func (c *cast) rename(pool func(role class) []string) (map[string]string, bool) {
	renamed := map[string]string{}
	var taken []string
	for n, name := range c.order {
		names := pool(c.roles[name])
		if names == nil {
			continue
		}
		if slices.Contains(c.unread, name) {
			return nil, false
		}
		first := int((c.seed>>8 + uint64(n)*7) % uint64(len(names)))
		for step := 0; renamed[name] == ""; step++ {
			if step == len(names) {
				return nil, false
			}
			if drawn := names[(first+step)%len(names)]; !slices.Contains(taken, drawn) && c.roles[strings.ToLower(drawn)] == 0 {
				renamed[name], taken = drawn, append(taken, drawn)
			}
		}
	}
	return renamed, true
}

// recall completes a mention of one word from what the row says elsewhere.
func (c *cast) recall(t *text, m mention) mention {
	role := c.roles[t.words[m.first].small]
	asks := t.opensSentence(m.first) && t.words[m.first].is(commonWord) && t.Is(m.first+1, "i", "you", "he", "she", "it", "we", "they", "the")
	if m.first == m.last && role != 0 && !asks && !t.InCode(t.words[m.first].Start, t.words[m.first].End) {
		m.person, m.given = true, role != lastName
	}
	return m
}
