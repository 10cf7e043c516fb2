// Package lexicon holds the dictionaries, and finds their phrases in a text.
//
// The files in lists are edited directly. Those in generated come from the program in generate.
package lexicon

import (
	"embed"
	"sync"

	"github.com/jostle/jostle/engine/internal/packed"
)

//go:generate go run ./generate

//go:embed lists generated
var files embed.FS

// Dictionary is a list that is read when it is first used.
type Dictionary struct {
	paths       []string
	possessives bool
	once        sync.Once
	table       *Table
}

func from(paths ...string) *Dictionary { return &Dictionary{paths: paths} }

func spellings(path string) *Dictionary { return &Dictionary{paths: []string{path}, possessives: true} }

// The dictionaries.
var (
	Abbreviations = from("generated/abbreviations.txt")
	American      = spellings("generated/american.txt.gz")
	Antonyms      = from("generated/antonyms.txt", "generated/set_phrases.txt")
	British       = spellings("generated/british.txt.gz")
	Contractions  = from("lists/contractions.txt")
	Dyslexia      = from("lists/dyslexia.txt")
	Homophones    = from("generated/homophones.txt.gz")
	Negations     = from("lists/negations.txt", "generated/set_phrases.txt")
	Slang         = from("lists/slang.txt", "generated/set_phrases.txt")
	Synonyms      = from("lists/synonyms.txt", "generated/set_phrases.txt")
)

// Entries reads the dictionary afresh.
func (d *Dictionary) Entries() []Entry {
	var entries []Entry
	for _, path := range d.paths {
		entries = append(entries, Parse(read(path))...)
	}
	return entries
}

func read(path string) string { return packed.MustRead(files, path) }

// Table returns the dictionary's index, which all callers share.
func (d *Dictionary) Table() *Table {
	d.once.Do(func() { d.table = d.With(nil) })
	return d.table
}

// With returns a new index in which further entries win over the dictionary's.
func (d *Dictionary) With(entries []Entry) *Table {
	table := newTable(append(entries, d.Entries()...))
	table.possessives = d.possessives
	return table
}
