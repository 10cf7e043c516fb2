package main

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// wordNet is the part of WordNet that the dictionaries need.
type wordNet struct {
	// synsets holds the adjective synsets by offset, and senses a word's offsets, the commonest first.
	synsets map[string]*synset
	senses  map[string][]string
	// senseCounts and uses give, by part of speech, a word's senses and its uses in a tagged corpus.
	senseCounts, uses map[string]map[string]int
	// firstUses counts the uses of an adjective's first sense.
	firstUses map[string]int
	// irregular holds the irregular forms of verbs.
	irregular map[string]bool
	// marked holds the words whose only sense is obscene, disparaging or a slur.
	marked map[string]bool
}

type synset struct {
	words    []string
	pointers []pointer
}

// pointer leads to another synset. from and to number a word in each from 1, or are 0 for all.
type pointer struct {
	symbol, target string
	from, to       int
}

var offensiveDomains = []string{"disparagement", "ethnic_slur", "obscenity"}

func readWordNet(read func(string) string) wordNet {
	w := wordNet{
		senseCounts: map[string]map[string]int{}, uses: map[string]map[string]int{},
		firstUses: map[string]int{}, marked: map[string]bool{}, irregular: map[string]bool{},
	}
	for fields := range records(read("wordnet/verb.exc")) {
		w.irregular[fields[0]] = true
	}
	var domains []string
	for _, part := range []string{"noun", "verb", "adv", "adj"} {
		senses, synsets := readIndex(read("wordnet/index."+part)), readSynsets(read("wordnet/data."+part))
		if part == "noun" {
			for _, name := range offensiveDomains {
				domains = append(domains, senses[name]...)
			}
		}
		w.senseCounts[part], w.uses[part] = map[string]int{}, map[string]int{}
		for word, offsets := range senses {
			w.senseCounts[part][word] = len(offsets)
			if len(offsets) == 1 && slices.ContainsFunc(synsets[offsets[0]].pointers, func(p pointer) bool {
				return p.symbol == ";u" && slices.Contains(domains, p.target)
			}) {
				w.marked[word] = true
			}
		}
		w.senses, w.synsets = senses, synsets
	}
	w.readUses(read("wordnet/cntlist.rev"))
	maps.DeleteFunc(w.marked, func(word string, _ bool) bool { return w.allSenses(word) > 1 })
	return w
}

func (w *wordNet) allSenses(word string) (n int) {
	for _, counts := range w.senseCounts {
		n += counts[word]
	}
	return n
}

func (w *wordNet) readUses(text string) {
	parts := map[byte]string{'1': "noun", '2': "verb", '3': "adj", '4': "adv", '5': "adj"}
	for fields := range records(text) {
		word, key, _ := strings.Cut(fields[0], "%")
		part, uses := parts[key[0]], number(fields[2], 10)
		w.uses[part][word] += uses
		if part == "adj" && fields[1] == "1" {
			w.firstUses[word] += uses
		}
	}
}

// records yields the fields, without the gloss, of each line but those of the licence, which are indented.
func records(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(text) {
			line, _, _ := strings.Cut(line, "|")
			if line[0] != ' ' && !yield(strings.Fields(line)) {
				return
			}
		}
	}
}

func number(digits string, base int) int {
	n, _ := strconv.ParseInt(digits, base, 0)
	return int(n)
}

func readIndex(text string) map[string][]string {
	senses := map[string][]string{}
	for fields := range records(text) {
		senses[fields[0]] = fields[len(fields)-number(fields[2], 10):]
	}
	return senses
}

func readSynsets(text string) map[string]*synset {
	synsets := map[string]*synset{}
	for fields := range records(text) {
		s := &synset{}
		synsets[fields[0]] = s
		rest := fields[4:]
		for range number(fields[3], 16) {
			word, _, _ := strings.Cut(rest[0], "(")
			s.words, rest = append(s.words, word), rest[2:]
		}
		for i := range number(rest[0], 10) {
			p := rest[1+4*i:]
			s.pointers = append(s.pointers, pointer{p[0], p[1], number(p[3][:2], 16), number(p[3][2:], 16)})
		}
	}
	return synsets
}
