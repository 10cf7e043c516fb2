// Command generate derives the dictionaries from Debian's wordnet-base, scowl, pocketsphinx-en-us
// and bsdgames, and from the files in lists. Run it through go generate.
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/packed"
	"github.com/jostle/jostle/engine/internal/perturb/internal/lexicon"
)

//go:embed lists
var lists embed.FS

func main() {
	share := flag.String("share", "/usr/share", "the folder that the Debian packages are installed under")
	out := flag.String("out", "generated", "the folder to write to")
	flag.Parse()
	if err := write(*share, *out); err != nil {
		log.Fatal(err)
	}
}

func write(share, out string) error {
	s, err := readSources(share)
	if err != nil {
		return fmt.Errorf("%w\ninstall wordnet-base, scowl, pocketsphinx-en-us and bsdgames", err)
	}
	british, american := s.spellings()
	for name, d := range map[string]dictionary{
		"abbreviations.txt": s.abbreviations(),
		"american.txt.gz":   american,
		"antonyms.txt":      s.antonyms(),
		"british.txt.gz":    british,
		"homophones.txt.gz": s.homophones(),
		"set_phrases.txt":   s.setPhrases(),
	} {
		if err := packed.Write(filepath.Join(out, name), s.format(d)); err != nil {
			return err
		}
	}
	return nil
}

// dictionary maps a phrase to its replacements.
type dictionary map[string][]string

func (d dictionary) add(phrase, choice string) {
	if phrase != choice && !slices.Contains(d[phrase], choice) {
		d[phrase] = append(d[phrase], choice)
	}
}

// override lays a list over the dictionary. A phrase that has no choices there is removed.
func (d dictionary) override(with dictionary) {
	for phrase, choices := range with {
		if d[phrase] = choices; len(choices) == 0 {
			delete(d, phrase)
		}
	}
}

// format writes a dictionary out, without anything offensive.
func (s *sources) format(d dictionary) []byte {
	text := []byte("# Made by the program in ../generate; do not edit. NOTICE credits the sources.\n")
	for _, phrase := range slices.Sorted(maps.Keys(d)) {
		choices := slices.DeleteFunc(slices.Clone(d[phrase]), s.isOffensive)
		if !s.isOffensive(phrase) && (len(choices) > 0 || len(d[phrase]) == 0) {
			text = fmt.Appendln(text, strings.TrimSpace(phrase+": "+strings.Join(choices, ", ")))
		}
	}
	return text
}

func listText(name string) string {
	text, err := lists.ReadFile("lists/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func list(name string) dictionary {
	d := dictionary{}
	for _, entry := range lexicon.Parse(listText(name)) {
		d[entry.Phrase] = entry.Choices
	}
	return d
}

func wordList(name string) map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(listText(name)) {
		if line[0] != '#' {
			words[strings.TrimSpace(line)] = true
		}
	}
	return words
}
