package lexicon

import (
	"strings"
	"sync"
)

// Class is a set of the parts that a function word of English can play. A word's neighbours mostly
// tell its own part of speech this way, for far less than the tagger's cost.
type Class uint16

// Open is the class of every word that is not listed: most nouns, verbs and adjectives.
const Open Class = 0

// The classes.
const (
	// Edge stands for no word: the end of the text, or punctuation.
	Edge Class = 1 << iota
	Determiner
	Pronoun
	Preposition
	Conjunction
	Copula
	Auxiliary
	// Degree words grade an adjective.
	Degree
	// Manner verbs take an adjective as an adverb, or in another sense: "works great", "feel bad".
	Manner
	Number
	// Other words are no nouns, and tell nothing more.
	Other
)

// Has reports whether the word is in any of the classes.
func (c Class) Has(classes Class) bool { return c&classes != 0 }

// classIndex is a hash table of packed words. It is mostly empty, so a look-up seldom takes a second step.
type classIndex [1 << 11]classSlot

type classSlot struct {
	key   uint64
	class Class
}

// slot returns the one that has a key, or else the empty one where it would go.
func (x *classIndex) slot(key uint64) *classSlot {
	for at := key * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		if s := &x[at%uint64(len(x))]; s.key == key || s.key == 0 {
			return s
		}
	}
}

var classes = sync.OnceValue(func() *classIndex {
	index := new(classIndex)
	for class, words := range map[Class]string{
		Determiner: "a an the this that these those my our your his her its their some any every each another no such",
		Pronoun:    "i you he she it we they me him her us them who what i've i'd i'll you'll you've we've myself yourself himself herself itself anyone everyone someone",
		Preposition: "of to for with without at in into on about by from as than like over under after before through during " +
			"between among against around near behind within up down out off away enough",
		Conjunction: "and or but nor yet",
		Copula:      "is are am was were be been being isn't aren't wasn't weren't it's that's he's she's i'm you're we're they're seem seems seemed became become",
		Auxiliary:   "will would can could may might must should shall don't doesn't didn't won't can't couldn't wouldn't",
		Degree:      "very really so too pretty quite just rather fairly extremely truly totally simply more most less also still always",
		Manner: "work works worked working fit fits perform performs do does did doing done run runs ran running play plays played " +
			"hold holds held go goes going went gone feel feels felt feeling",
		Number: "one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred thousand million",
		Other:  "not never because if when while though although where which why how here there now then today again ever overall anyway either has have had",
	} {
		for word := range strings.FieldsSeq(words) {
			s := index.slot(pack(word))
			s.key, s.class = pack(word), s.class|class
		}
	}
	return index
})

// ClassOf returns the classes of a word, whatever its case.
func ClassOf(word string) Class {
	const longest = len("extremely")
	if len(word) > longest+len("’") {
		return Open
	}
	key := pack(word)
	if key == 0 {
		word = strings.ReplaceAll(word, "’", "'")
		key = pack(word)
	}
	if len(word) > longest {
		return Open
	}
	return classes().slot(key).class
}

// pack makes a key of up to nine ASCII characters, in small letters. It gives 0 for other text.
func pack(word string) (key uint64) {
	for i := range len(word) {
		if word[i] >= 0x80 {
			return 0
		}
		key = key<<7 | uint64(word[i]|0x20)
	}
	return key
}
