package main

import (
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
)

// setPhrases finds the compounds, such as "high school", in which a word that the dictionaries
// would replace has lost its own meaning.
func (s *sources) setPhrases() dictionary {
	const commonNoun = 4.2
	replaced := list("antonyms.txt")
	for _, entry := range lexicon.Synonyms.Entries() {
		replaced[entry.Phrase] = entry.Choices
	}
	d := dictionary{}
	for compound := range s.senseCounts["noun"] {
		first, second, ok := strings.Cut(compound, "_")
		_, listed := replaced[first]
		if ok && listed && isPlain(second) && s.zipf[second] >= commonNoun && s.uses["noun"][compound] > 0 {
			d[first+" "+second] = nil
		}
	}
	for phrase := range wordList("set_phrases.txt") {
		d[phrase] = nil
	}
	return d
}
