package contrast

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/jostle/jostle/engine/internal/packed"
)

//go:generate go run ./generate

// In both lists, each word before a line's bar is an opposite of each word after it.
//
//go:embed lists generated
var files embed.FS

// pole is one end of a scale, which is a line of the lists or a word that a prefix can reverse.
type pole struct {
	line     int
	stem     string
	reversed bool
}

func (p pole) opposite() pole {
	p.reversed = !p.reversed
	return p
}

var listedPoles = sync.OnceValue(func() map[string][]pole {
	poles := map[string][]pole{}
	lists := packed.MustRead(files, "lists/opposites.txt") + packed.MustRead(files, "generated/opposites.txt.gz")
	for number, line := range strings.Split(lists, "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		p := pole{line: number}
		for word := range strings.FieldsSeq(line) {
			if word == "|" {
				p = p.opposite()
			} else {
				poles[word] = append(poles[word], p)
			}
		}
	}
	return poles
})

// minStem is the length from which what follows a prefix is taken for a word: not the "til" of "until".
const minStem = 4

func polesOf(word string) []pole {
	poles := []pole{{stem: word}}
	for _, prefix := range [...]string{"un", "non", "dis"} {
		if stem, ok := strings.CutPrefix(word, prefix); ok && len(stem) >= minStem {
			poles = append(poles, pole{stem: stem, reversed: true})
		}
	}
	for _, base := range bases(word) {
		poles = append(poles, listedPoles()[base]...)
	}
	return poles
}

// endings are regular inflections, each with what it replaces.
var endings = [...][2]string{
	{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"},
	{"er", ""}, {"er", "e"}, {"ier", "y"}, {"est", ""}, {"est", "e"}, {"iest", "y"}, {"ly", ""}, {"ily", "y"},
}

// bases lists a word, and those of which it may be an inflection.
func bases(word string) []string {
	const minBase = 3
	found := []string{word}
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(word, ending[0])
		if !ok || len(stem)+len(ending[1]) < minBase {
			continue
		}
		found = append(found, stem+ending[1])
		if last := len(stem) - 1; ending[1] == "" && stem[last] == stem[last-1] {
			found = append(found, stem[:last])
		}
	}
	return found
}

// inflectAlike reports whether two words are forms of one.
func inflectAlike(a, b string) bool {
	ofB := bases(b)
	return slices.ContainsFunc(bases(a), func(base string) bool { return slices.Contains(ofB, base) })
}
