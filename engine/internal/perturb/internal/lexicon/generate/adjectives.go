package main

import (
	"slices"
	"strings"
)

const (
	rarestAdjective = 70
	// An opposite is used at least this often.
	rarestOpposite = 2.5
)

// antonyms takes from WordNet only the pairs that a prefix makes, as in "reversible" and "irreversible",
// and by their first senses. Its other pairs hold in too few of a word's uses.
func (s *sources) antonyms() dictionary {
	d := dictionary{}
	for word, senses := range s.senses {
		if !s.isPlainAdjective(word) || !s.isMostlyAdjective(word) || !s.hasMainSense(word) {
			continue
		}
		sense := s.synsets[senses[0]]
		for _, p := range sense.pointers {
			if p.symbol != "!" || sense.words[p.from-1] != word {
				continue
			}
			opposite := s.synsets[p.target].words[p.to-1]
			isUsable := s.isPlainAdjective(opposite) && s.zipf[opposite] >= rarestOpposite
			if isUsable && (denies(word, opposite) || denies(opposite, word)) {
				d.add(word, opposite)
			}
		}
	}
	d.override(list("antonyms.txt"))
	return d
}

func (s *sources) isPlainAdjective(word string) bool {
	return !s.unusable[word] && s.isWord(word, rarestAdjective)
}

func denies(word, stem string) bool {
	prefix, ok := strings.CutSuffix(word, stem)
	return ok && slices.Contains([]string{"un", "in", "im", "ir", "il", "dis"}, prefix)
}

// otherUses counts a word's uses and senses as anything but an adjective, those of a verb that it may be a form of included.
func (s *sources) otherUses(word string) (uses, senses int) {
	for _, part := range []string{"noun", "verb", "adv"} {
		uses, senses = uses+s.uses[part][word], senses+s.senseCounts[part][word]
	}
	for _, ending := range []string{"ed", "ing", "en", "n"} {
		stem, ok := strings.CutSuffix(word, ending)
		if !ok || len(stem) < 2 {
			continue
		}
		for _, verb := range []string{stem, stem + "e", stem[:len(stem)-1], stem[:len(stem)-1] + "y"} {
			uses, senses = uses+s.uses["verb"][verb], senses+s.senseCounts["verb"][verb]
		}
	}
	return uses, senses
}

func (s *sources) isMostlyAdjective(word string) bool {
	uses, senses := s.otherUses(word)
	own := s.uses["adj"][word]
	return !s.irregular[word] && (senses == 0 || own >= 2 && own >= 4*uses)
}

// hasMainSense reports whether most uses of an adjective are of its first sense.
func (s *sources) hasMainSense(word string) bool {
	if uses := s.uses["adj"][word]; uses > 0 {
		return 10*s.firstUses[word] >= 6*uses
	}
	return len(s.senses[word]) <= 2
}
