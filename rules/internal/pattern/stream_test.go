package pattern

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func drawStreamedRegex(t *rapid.T, depth int) string {
	atoms := []string{"a", "b", "ab", "é", " ", ".", `\w`, `[^a]`, `\b`, `\B`, `\A`, `\z`, `(?m:^)`, `(?m:$)`, `(?i:É)`, `(?<=ab)`, `(?<!\ba)`}
	if depth == 0 {
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	forms := []string{"12", "12", "(?:1|2)", "(?:1)*2", "(?:1)+?2", "1(?:2)?", "(?:1){2,3}2", "1(?=2)", "(?!1)2", "(?>1)2", "(?:1)+2"}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	return strings.NewReplacer("{2,3}", "{2,3}", "1", drawStreamedRegex(t, depth-1), "2", drawStreamedRegex(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))).Replace(form)
}

func TestAScannerSettlesJustTheMatchesOfTheWholeText(t *testing.T) {
	isEmpty := func(span [2]int) bool { return span[0] == span[1] }
	settled := 0
	for depth := 1; depth <= 3; depth++ {
		rapid.Check(t, func(t *rapid.T) {
			source := drawStreamedRegex(t, depth)
			for _, linearTime := range []bool{false, true} {
				p, err := compile(source, linearTime)
				if err != nil && linearTime {
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				for range 5 {
					text := rapid.StringOfN(rapid.RuneFrom([]rune("aabb é\n")), 12, 12, -1).Draw(t, "text")
					want, _ := p.All(text)
					want = slices.DeleteFunc(want, isEmpty)
					var got [][2]int
					scan := p.NewScanner()
					for end := range text + " " {
						spans, open, err := scan(text[:end])
						got = slices.DeleteFunc(append(got, spans...), isEmpty)
						before := slices.DeleteFunc(slices.Clone(want), func(span [2]int) bool { return span[0] >= open })
						if err != nil || !slices.Equal(got, before) {
							t.Fatalf("/%s/ on %q, at %d: got %v before %d, want %v: %v", source, text, end, got, open, want, err)
						}
					}
					settled += len(got)
				}
			}
		})
	}
	if settled < 500 {
		t.Errorf("only %d matches were settled", settled)
	}
}
