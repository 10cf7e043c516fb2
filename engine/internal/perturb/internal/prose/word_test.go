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
		d := Draft{Text: rapid.StringMatching("([a-z]{0,10}[ ]?[ Z7'.`{]?){0,8}").Draw(t, "text")}
		var got []string
		for _, w := range d.Words() {
			got = append(got, d.Of(w))
		}
		if want := word.FindAllString(d.Text, -1); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
