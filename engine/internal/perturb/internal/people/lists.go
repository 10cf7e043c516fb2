// Package people finds the people of an English text, and changes their names, gender, nationality or
// religion. A text is one site, so that a person changes everywhere or nowhere. Where a swap cannot tell
// what a word is, it proposes nothing.
package people

import (
	"embed"
	"iter"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine/internal/packed"
)

//go:embed lists generated
var files embed.FS

func lines(path string) iter.Seq[string] {
	text := packed.MustRead(files, path)
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if line[0] != '#' && !yield(strings.TrimSpace(line)) {
				return
			}
		}
	}
}

// sections reads lines of the form "key: word word".
func sections(path string) map[string][]string {
	all := map[string][]string{}
	for line := range lines(path) {
		key, words, _ := strings.Cut(line, ":")
		all[key] = append(all[key], strings.Fields(words)...)
	}
	return all
}

// class has a bit for each list that a word is in.
type class uint32

const (
	femaleName class = 1 << iota
	maleName
	unisexName
	lastName
	doubtfulName
	commonWord
	femaleWord
	maleWord
	unmarked
	pluralUnmarked
	sexed
	femaleTitle
	maleTitle
	otherTitle
	particle
	notPerson
	noNoun
	twoObjects
	national
	religious
	boundToNation
	boundToReligion
	ofNation
	ofReligion
	ofWorship
	work

	givenName = femaleName | maleName | unisexName
	title     = femaleTitle | maleTitle | otherTitle
)

type dictionary struct {
	// classes and counterparts are by a word's small letters.
	classes      map[string]class
	counterparts map[string]string
}

var english = sync.OnceValue(func() *dictionary {
	d := &dictionary{classes: map[string]class{"him": maleWord, "his": maleWord, "her": femaleWord, "hers": femaleWord}}
	known, words := sections("generated/known.txt.gz"), sections("lists/words.txt")
	for c, list := range map[class][]string{
		femaleName: append(known["female"], words["female name"]...), maleName: append(known["male"], words["male name"]...),
		unisexName: known["unisex"], lastName: known["last"],
		doubtfulName: known["doubtful"], commonWord: known["common"],
		unmarked: words["unmarked"], pluralUnmarked: words["plural unmarked"], sexed: words["sexed"], work: words["work"],
		femaleTitle: words["female title"], maleTitle: words["male title"], otherTitle: words["title"],
		particle: words["particle"], notPerson: words["not a person"], noNoun: words["no noun"], twoObjects: words["two objects"],
		national: words["national"], boundToNation: words["bound to a nation"], boundToReligion: words["bound to a religion"],
		religious: words["religious"], ofNation: nations().words(), ofReligion: religions().words(), ofWorship: religions().furtherWords(),
	} {
		for _, word := range list {
			d.classes[strings.ToLower(word)] |= c
		}
	}
	d.counterparts = map[string]string{"him": "her", "hers": "his", "miss": "mr"}
	for _, pair := range words["pairs"] {
		male, female, _ := strings.Cut(pair, "/")
		d.classes[male] |= maleWord
		d.classes[female] |= femaleWord
		for from, to := range map[string]string{male: female, female: male} {
			if d.counterparts[from] == "" {
				d.counterparts[from] = to
			}
		}
	}
	return d
})
