package prose

import (
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWordsOfASCIIMatchTheirDefinition(t *testing.T) {
	word := regexp.MustCompile(`[a-zA-Z0-9]+(?:'[a-zA-Z][a-zA-Z0-9]*)*`)
	rapid.Check(t, func(t *rapid.T) {
		d := Draft{Text: rapid.StringMatching("([a-z]{0,10}[ ]?[ Z7'.`{]?){0,24}").Draw(t, "text")}
		var got []string
		for _, w := range d.Words() {
			got = append(got, d.Of(w))
		}
		if want := word.FindAllString(d.Text, -1); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestStretchesGiveTheWordsThatAreFoundLetterByLetter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("([a-z]{0,9}[ ']?[ A9'.]?(|||||[é’\u0301中—]|x{60})){0,16}").Draw(t, "text")
		quick, slow := Draft{Text: text}, Draft{Text: text, ascii: true}
		var want []Word
		for at := 0; at < len(text); {
			want, at = slow.appendAnyWords(want, at)
		}
		if got := quick.Words(); !slices.Equal(got, want) || quick.ascii != slow.ascii {
			t.Fatalf("got %v and ASCII %t, want %v and %t", got, quick.ascii, want, slow.ascii)
		}
	})
}
