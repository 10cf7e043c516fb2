package lexicon

import (
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
)

// Table maps words and phrases to what may replace them. It ignores the case of ASCII letters,
// the number of spaces and the shape of apostrophes.
type Table struct {
	// possessives lets a word match before "'s" too.
	possessives bool
	// byFirstWord lists the longest phrase first.
	byFirstWord map[string][]Entry
	// alone holds the words that may match whatever follows, and paired the first two words of the other
	// phrases, so that a common first word such as "the" seldom costs a look in the map.
	alone, paired sieve
}

// Entry is a phrase in small letters and its replacements. One that has none is a set phrase, such
// as "high school", which keeps its words from being replaced one by one.
type Entry struct {
	Phrase  string
	Choices []string
}

// Parse reads lines of the form "phrase: choice, choice". Blank lines and those that start with # are skipped.
func Parse(list string) []Entry {
	entries := make([]Entry, 0, strings.Count(list, "\n"))
	choices := make([]string, 0, cap(entries)+strings.Count(list, ","))
	for line := range strings.Lines(list) {
		phrase, rest, ok := strings.Cut(line, ":")
		if !ok || line[0] == '#' {
			continue
		}
		first := len(choices)
		for choice := range strings.SplitSeq(rest, ",") {
			if choice = strings.TrimSpace(choice); choice != "" {
				choices = append(choices, choice)
			}
		}
		entries = append(entries, Entry{phrase, slices.Clip(choices[first:])})
	}
	return entries
}

// newTable indexes entries. Of two with the same phrase, the earlier one holds.
func newTable(entries []Entry) *Table {
	t := &Table{byFirstWord: make(map[string][]Entry, len(entries))}
	for i, entry := range entries {
		first := entry.Phrase
		if end := strings.IndexAny(first, " -"); end > 0 {
			first = first[:end]
		}
		if second := secondWord(entry.Phrase[len(first):]); second != "" {
			t.paired.set(pairOf(sketch(first), sketch(second)))
		} else if first != "" {
			t.alone.add(first)
		}
		if alike, ok := t.byFirstWord[first]; ok {
			at := 0
			for at < len(alike) && len(alike[at].Phrase) >= len(entry.Phrase) {
				at++
			}
			t.byFirstWord[first] = slices.Insert(alike, at, entry)
			continue
		}
		t.byFirstWord[first] = entries[i : i+1 : i+1]
	}
	return t
}

// secondWord returns the word that follows the space or hyphen at the start of rest, if it is plain letters.
func secondWord(rest string) string {
	if rest == "" {
		return ""
	}
	word, _, _ := strings.Cut(rest[1:], " ")
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return ""
	}
	return word
}

// candidate returns the first word from i on that the sieves let through, or the number of words.
func (t *Table) candidate(text string, words []prose.Word, i int) int {
	if i >= len(words) {
		return len(words)
	}
	unsieved := prose.NonASCII
	if t.possessives {
		unsieved |= prose.Apostrophe
	}
	own := sketch(text[words[i].Start:words[i].End])
	for ; i < len(words); i++ {
		var next uint16
		if i+1 < len(words) {
			next = sketch(text[words[i+1].Start:words[i+1].End])
		}
		if t.alone.isSet(own) || t.paired.isSet(pairOf(own, next)) || words[i].Has(unsieved) {
			break
		}
		own = next
	}
	return i
}

// Match is a phrase of a table in a text.
type Match struct {
	// First and Last are indexes into the text's words; Start and End are bytes.
	First, Last int
	Start, End  int
	*Entry
}

// Next finds the first match that starts at word i or later, the longest where several start
// together. It passes over set phrases, addresses and identifiers.
func (t *Table) Next(d *prose.Draft, i int) (Match, bool) {
	words := d.Words()
	for i = t.candidate(d.Text, words, i); i < len(words); i = t.candidate(d.Text, words, i+1) {
		w := words[i]
		entries := t.starting(d.Of(w), w.Traits)
		if entries == nil && t.possessives && w.Has(prose.Apostrophe) {
			if m, ok := t.possessive(d, i); ok {
				return m, true
			}
		}
		second, initial := w.End-w.Start+1, initialAfter(d.Text, w)
		for e := range entries {
			entry := &entries[e]
			if initial != 0 && second < len(entry.Phrase) && entry.Phrase[second] != initial {
				continue
			}
			last, ok := covers(d, words, i, entry.Phrase)
			if !ok {
				continue
			}
			if end := words[last].End; len(entry.Choices) > 0 && !d.InCode(w.Start, end) && !d.IsClitic(w) {
				return Match{i, last, w.Start, end, entry}, true
			}
			i = last
			break
		}
	}
	return Match{}, false
}

// initialAfter returns the small letter that follows an ASCII word and one more byte, or 0. It rules
// out most of the phrases that start with the word.
func initialAfter(text string, w prose.Word) byte {
	if w.Has(prose.NonASCII) || w.End+1 >= len(text) || lower(text[w.End+1])-'a' >= 26 {
		return 0
	}
	return lower(text[w.End+1])
}

func (t *Table) possessive(d *prose.Draft, i int) (Match, bool) {
	w := d.Words()[i]
	owner := d.Of(w)[:strings.IndexAny(d.Of(w), "'’")]
	entries := t.starting(owner, w.Traits)
	for e := range entries {
		if entry := &entries[e]; len(entry.Phrase) == len(owner) && len(entry.Choices) > 0 && !d.InCode(w.Start, w.End) {
			return Match{i, i, w.Start, w.Start + len(owner), entry}, true
		}
	}
	return Match{}, false
}

func (t *Table) starting(word string, traits prose.Traits) []Entry {
	if traits&prose.NonASCII != 0 {
		return t.byFirstWord[strings.ReplaceAll(strings.ToLower(word), "’", "'")]
	}
	if traits&prose.Upper == 0 {
		return t.byFirstWord[word]
	}
	small := append(make([]byte, 0, 32), word...)
	for i, c := range small {
		small[i] = lower(c)
	}
	return t.byFirstWord[string(small)]
}

// covers reports whether the text goes on from word first as the phrase goes on from its own first
// word, and at which word it ends.
func covers(d *prose.Draft, words []prose.Word, first int, phrase string) (last int, ok bool) {
	i := 0
	for i < len(phrase) && phrase[i] != ' ' && phrase[i] != '-' {
		i++
	}
	text, at := d.Text, words[first].End
	for ; i < len(phrase); i++ {
		switch {
		case at < len(text) && lower(text[at]) == phrase[i]:
			for at++; phrase[i] == ' ' && at < len(text) && text[at] == ' '; at++ {
			}
		case phrase[i] == '\'' && strings.HasPrefix(text[at:], "’"):
			at += len("’")
		default:
			return 0, false
		}
	}
	for last = first; last < len(words)-1 && words[last].End < at; last++ {
	}
	return last, words[last].End == at
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}
