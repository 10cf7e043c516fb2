// Command generate derives the opposites from Debian's wordnet-base. Run it through go generate.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/internal/packed"
)

const (
	installed = "/usr/share/wordnet"
	header    = "# Made by the program in ../generate; do not edit. NOTICE credits the source.\n"
)

func main() {
	text, err := opposites(installed)
	if err != nil {
		log.Fatalf("%v\ninstall wordnet-base", err)
	}
	if err := packed.Write(filepath.Join("generated", "opposites.txt.gz"), []byte(text)); err != nil {
		log.Fatal(err)
	}
}

func opposites(dir string) (string, error) {
	var lines []string
	for _, name := range []string{"noun", "verb", "adj", "adv"} {
		p, err := readPart(dir, name)
		if err != nil {
			return "", err
		}
		for offset, s := range p.synsets {
			for _, a := range s.antonyms {
				if line := line(p.end(offset, s.words[a.from]), p.end(a.target, p.synsets[a.target].words[a.to])); line != "" {
					lines = append(lines, line)
				}
			}
		}
	}
	slices.Sort(lines)
	return header + strings.Join(slices.Compact(lines), ""), nil
}

// line writes two ends, without the words that both have.
func line(a, b []string) string {
	only := func(words, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) }), " ")
	}
	left, right := only(a, b), only(b, a)
	if left == "" || right == "" {
		return ""
	}
	return min(left, right) + " | " + max(left, right) + "\n"
}

// part is WordNet's record of one part of speech.
type part struct {
	synsets map[string]*synset
	// usualSense has the offset of the commonest sense of each word that a tagged corpus has.
	usualSense map[string]string
	irregular  map[string][]string
}

type synset struct {
	words    []string
	antonyms []antonym
	// shades are the offsets of the adjectives that are similar to these.
	shades []string
}

// antonym leads from a word of a synset to one of the target, both by their indexes.
type antonym struct {
	target   string
	from, to int
}

// end lists a word that has an antonym, the words that usually mean the same or a shade of it, and
// their irregular forms.
func (p *part) end(offset, word string) []string {
	words := []string{word}
	for _, sense := range append([]string{offset}, p.synsets[offset].shades...) {
		for _, other := range p.synsets[sense].words {
			if p.usualSense[other] == sense {
				words = append(words, other)
			}
		}
	}
	for _, base := range words {
		words = append(words, p.irregular[base]...)
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || strings.ContainsAny(word, "_-.'")
	})
}

func readPart(dir, name string) (*part, error) {
	p := &part{synsets: map[string]*synset{}, usualSense: map[string]string{}, irregular: map[string][]string{}}
	for file, read := range map[string]func([]string){"data." + name: p.addSynset, "index." + name: p.addSenses, name + ".exc": p.addIrregular} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return nil, fmt.Errorf("reading WordNet: %w", err)
		}
		for line := range strings.Lines(string(text)) {
			// The lines of the licence are indented.
			if line[0] != ' ' {
				read(strings.Fields(line))
			}
		}
	}
	return p, nil
}

func (p *part) addIrregular(fields []string) {
	for _, base := range fields[1:] {
		p.irregular[base] = append(p.irregular[base], fields[0])
	}
}

func (p *part) addSenses(fields []string) {
	first := len(fields) - integer(fields[2], 10)
	if tagged := fields[first-1]; tagged != "0" {
		p.usualSense[fields[0]] = fields[first]
	}
}

func (p *part) addSynset(fields []string) {
	s, words := &synset{}, integer(fields[3], 16)
	for i := range words {
		word, _, _ := strings.Cut(fields[4+2*i], "(")
		s.words = append(s.words, word)
	}
	pointers := fields[4+2*words:]
	for pointer := range slices.Chunk(pointers[1:1+4*integer(pointers[0], 10)], 4) {
		switch symbol, target, ends := pointer[0], pointer[1], pointer[3]; symbol {
		case "!":
			s.antonyms = append(s.antonyms, antonym{target, integer(ends[:2], 16) - 1, integer(ends[2:], 16) - 1})
		case "&":
			s.shades = append(s.shades, target)
		}
	}
	p.synsets[fields[0]] = s
}

func integer(digits string, base int) int {
	n, _ := strconv.ParseInt(digits, base, 0)
	return int(n)
}
