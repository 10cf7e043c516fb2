package lexicon

import (
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/perturb/internal/prose"
	"github.com/jostle/jostle/sdk"
)

var all = map[string]struct {
	dictionary *Dictionary
	atLeast    int
}{
	"abbreviations": {Abbreviations, 300},
	"american":      {American, 1700},
	"antonyms":      {Antonyms, 700},
	"british":       {British, 1700},
	"contractions":  {Contractions, 80},
	"dyslexia":      {Dyslexia, 100},
	"homophones":    {Homophones, 1200},
	"negations":     {Negations, 150},
	"slang":         {Slang, 250},
	"synonyms":      {Synonyms, 300},
}

func TestSizes(t *testing.T) {
	for name, test := range all {
		phrases := map[string]bool{}
		for _, entry := range test.dictionary.Entries() {
			if len(entry.Choices) > 0 {
				phrases[entry.Phrase] = true
			}
		}
		if len(phrases) < test.atLeast {
			t.Errorf("%s has %d phrases, want at least %d", name, len(phrases), test.atLeast)
		}
	}
}

func TestHomophoneGroups(t *testing.T) {
	linked := map[string]string{}
	root := func(word string) string {
		for linked[word] != "" {
			word = linked[word]
		}
		return word
	}
	words := map[string]bool{}
	for _, entry := range Homophones.Entries() {
		for _, choice := range entry.Choices {
			a, b := root(entry.Phrase), root(strings.ToLower(choice))
			if words[a], words[b] = true, true; a != b {
				linked[a] = b
			}
		}
	}
	if groups := len(words) - len(linked); groups < 650 {
		t.Errorf("%d groups, want at least 650", groups)
	}
}

func TestEveryPhraseIsFound(t *testing.T) {
	for name, test := range all {
		for _, entry := range test.dictionary.Entries() {
			if slices.Contains(entry.Choices, entry.Phrase) {
				t.Errorf("%s: %q replaces itself", name, entry.Phrase)
			}
			find := prose.Each(func(d *prose.Draft) {
				m, ok := test.dictionary.Table().Next(d, 0)
				if len(entry.Choices) > 0 && (!ok || m.End-m.Start != len(entry.Phrase)) {
					t.Errorf("%s: %q is not found", name, d.Text)
				}
			})
			in := []sdk.Input{{Text: entry.Phrase}, {Text: strings.ToUpper(entry.Phrase)}}
			if err := find(t.Context(), in, make([]sdk.Proposal, len(in))); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNothingOffensive(t *testing.T) {
	if !Offensive().Has("Bastards") {
		t.Fatal("the screen lets a listed word through")
	}
	for name, test := range all {
		for _, entry := range test.dictionary.Entries() {
			for word := range strings.FieldsSeq(entry.Phrase + " " + strings.Join(entry.Choices, " ")) {
				if Offensive().Has(word) {
					t.Errorf("%s has %q", name, word)
				}
			}
		}
	}
}
