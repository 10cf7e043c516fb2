package operator

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"pgregory.net/rapid"
)

func TestEveryCharacterThatFoldsToASCIIIsKnown(t *testing.T) {
	folder := cases.Fold()
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		if !unicode.IsGraphic(r) {
			continue
		}
		want := strings.ContainsFunc(folder.String(string(r)), func(r rune) bool { return r < utf8.RuneSelf })
		if mayFoldToASCII(string(r)) != want {
			t.Errorf("%U: want %v", r, want)
		}
	}
}

func TestFoldedSearchEqualsFoldingTheText(t *testing.T) {
	letters, fold := rapid.RuneFrom([]rune("sSkKfiI{[ ßﬁ\u212aéÉ")), cases.Fold().String
	rapid.Check(t, func(t *rapid.T) {
		needle := newFoldedNeedle(strings.Repeat("-", rapid.SampledFrom([]int{0, 0, 33}).Draw(t, "length")) + rapid.StringOfN(letters, 1, 3, -1).Draw(t, "needle"))
		for range 20 {
			text := strings.Repeat("-", rapid.IntRange(0, 60).Draw(t, "padding")) + rapid.StringOfN(letters, 0, 12, -1).Draw(t, "text")
			want := strings.Contains(fold(text), needle.Text)
			span, found := needle.span(text)
			if needle.in(text) != want || found != want || found && !strings.Contains(fold(text[span[0]:span[1]]), needle.Text) {
				t.Fatalf("%q in %q: want %v, span %v", needle.Text, text, want, span)
			}
		}
	})
}
