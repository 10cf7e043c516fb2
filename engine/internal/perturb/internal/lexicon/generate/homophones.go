package main

import (
	"maps"
	"slices"
)

const (
	rarestHomophone = 50
	// A recogniser does not write a word that is more than this many powers of ten rarer than the one said.
	homophoneGap = 1.5
)

// homophones groups words by their usual pronunciation.
func (s *sources) homophones() dictionary {
	groups, listed := map[string][]string{}, list("homophones.txt")
	for _, word := range slices.Sorted(maps.Keys(s.sounds)) {
		choices, ok := listed[word]
		if s.isWord(word, rarestHomophone) && len(word) > 1 && (!ok || len(choices) > 0) {
			groups[s.sounds[word][0]] = append(groups[s.sounds[word][0]], word)
		}
	}
	d := dictionary{}
	for _, group := range groups {
		for _, said := range group {
			for _, written := range group {
				if s.zipf[written] > 0 && s.zipf[written] >= s.zipf[said]-homophoneGap {
					d.add(said, written)
				}
			}
		}
	}
	d.override(listed)
	return d
}
