package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
)

// sources holds what the Debian packages say about words.
type sources struct {
	// The levels are SCOWL's: 10 for the commonest words, up to 70 for rare ones.
	level, americanLevel, britishLevel map[string]int
	// zipf is the base 10 logarithm of a word's uses in a billion words.
	zipf map[string]float64
	// sounds lists each word's pronunciations, the usual one first.
	sounds   map[string][]string
	acronyms string
	wordNet
	// unusable holds the words that are never taken for adjectives.
	unusable map[string]bool
}

func readSources(share string) (*sources, error) {
	var failure error
	read := func(path string) string {
		text, err := os.ReadFile(filepath.Join(share, filepath.FromSlash(path)))
		failure = cmp.Or(failure, err)
		return string(text)
	}
	s := &sources{
		level:         readLevels(read, "english-words", "english-contractions"),
		americanLevel: readLevels(read, "american-words"),
		britishLevel:  readLevels(read, "british-words"),
		sounds:        readSounds(read("pocketsphinx/model/en-us/cmudict-en-us.dict")),
		acronyms:      read("games/bsdgames/acronyms"),
		wordNet:       readWordNet(read),
		unusable:      wordList("not_adjectives.txt"),
	}
	model := read("pocketsphinx/model/en-us/en-us.lm.bin")
	if failure != nil {
		return nil, failure
	}
	maps.Copy(s.level, s.americanLevel)
	var err error
	s.zipf, err = readFrequencies([]byte(model))
	return s, err
}

func (s *sources) isOffensive(phrase string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(phrase), func(r rune) bool { return r == ' ' || r == '-' }) {
		for _, ending := range []string{"", "s", "es", "ed", "ing"} {
			if stem, ok := strings.CutSuffix(word, ending); ok && (s.marked[stem] || lexicon.Offensive().Has(stem)) {
				return true
			}
		}
	}
	return false
}

// isWord reports whether SCOWL has a word at a level or a commoner one.
func (s *sources) isWord(word string, level int) bool {
	return s.level[word] != 0 && s.level[word] <= level
}

func isPlain(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz'") == ""
}

func readLevels(read func(string) string, names ...string) map[string]int {
	levels := map[string]int{}
	for _, name := range names {
		sizes := []int{70, 60, 55, 50, 40, 35, 20, 10}
		if strings.HasSuffix(name, "contractions") {
			sizes = []int{35, 10}
		}
		for _, size := range sizes {
			for word := range strings.FieldsSeq(read(fmt.Sprintf("dict/scowl/%s.%d", name, size))) {
				if isPlain(word) && (!strings.HasSuffix(word, "'s") || len(sizes) == 2) {
					levels[word] = size
				}
			}
		}
	}
	return levels
}

func readSounds(text string) map[string][]string {
	sounds := map[string][]string{}
	for line := range strings.Lines(text) {
		word, sound, _ := strings.Cut(strings.TrimSpace(line), " ")
		word, _, _ = strings.Cut(word, "(")
		sounds[word] = append(sounds[word], sound)
	}
	return sounds
}

// readFrequencies reads the unigrams of a trigram model in Sphinx's trie format: a header, tables
// for quantising, a record for each word, the longer n-grams, and last the words, each ended by a zero.
func readFrequencies(model []byte) (map[string]float64, error) {
	const (
		header     = "Trie Language Model\x03"
		records    = len(header) + 4*4 + 3*4<<16
		recordSize = 12
		logBase    = 1.0001
	)
	if len(model) < records || string(model[:len(header)]) != header {
		return nil, errors.New("en-us.lm.bin is not a trigram model in trie format")
	}
	zipf := map[string]float64{}
	end := len(model) - 1
	for i := int(binary.LittleEndian.Uint32(model[len(header):])) - 1; i > 0; i-- {
		start := bytes.LastIndexByte(model[:end], 0) + 1
		logarithm := math.Float32frombits(binary.LittleEndian.Uint32(model[records+i*recordSize:]))
		// Rounding keeps the result the same on every processor.
		zipf[string(model[start:end])] = math.Round(100*(9+float64(logarithm)*math.Log10(logBase))) / 100
		end = start - 1
	}
	return zipf, nil
}
