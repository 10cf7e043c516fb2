package seek

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// TestMain seeds the property tests. -rapid.seed=0 on the command line tries new cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestEachByteAtEachPlace(t *testing.T) {
	for _, length := range []int{1, 7, 8, 9, 31, 32, 33, 64, 75} {
		plain := strings.Repeat("a", length)
		for at := range length {
			for c := range 256 {
				text, want := plain[:at]+string([]byte{byte(c)})+plain[at+1:], length
				if c < ' ' || c == '"' || c == '\\' {
					want = at
				}
				if got := skipAll(text); got != want || Plain(text) != want {
					t.Fatalf("%q: got %d and %d, want %d", text, got, Plain(text), want)
				}
				if Length(text+"é") != utf8.RuneCountInString(text+"é") || (ASCII(text) == at) != (c >= utf8.RuneSelf) {
					t.Fatalf("%q is counted wrongly", text)
				}
			}
		}
	}
}

// skipAll calls InString until it makes no more progress.
func skipAll(text string) (at int) {
	for step := InString(text); step > 0; step = InString(text[at:]) {
		at += step
	}
	return at
}

func TestInStringStopsBeforeAnyDoubtAndNeverInsideAnEscape(t *testing.T) {
	for _, piece := range []string{`\n"`, `\""`, `\n\n\"n`, `\\"`, `\\n`, `\n\\\"`, `\u0041`, `\x`, "\\\n", `\`, "\\n\t"} {
		for before := range 70 {
			for after := range 35 {
				text := strings.Repeat("n", before) + piece + strings.Repeat("a", after)
				stops := map[int]bool{0: true}
				for at := 0; at < len(text) && text[at] >= ' ' && text[at] != '"'; stops[at] = true {
					if strings.HasPrefix(text[at:], `\n`) || strings.HasPrefix(text[at:], `\"`) {
						at++
					} else if text[at] == '\\' {
						break
					}
					at++
				}
				if got := skipAll(text); !stops[got] || got < before {
					t.Fatalf("%q: got %d", text, got)
				}
			}
		}
	}
}

func TestNeedlesAgreeWithStringsContains(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aabbAB @`é"))
	rapid.Check(t, func(t *rapid.T) {
		sought := rapid.StringOfN(letters, 0, 5, -1).Draw(t, "needle")
		long := rapid.StringOfN(letters, 70, 70, -1).Draw(t, "text") + sought
		exact, lower := NewNeedle(sought), NewLowerNeedle(strings.ToLower(sought))
		for cut := range len(long) + 1 {
			for _, text := range []string{long[cut:], long[:cut]} {
				inAnyCase, sure := lower.InAnyCase(text)
				if exact.In(text) != strings.Contains(text, sought) || !sure || inAnyCase != strings.Contains(strings.ToLower(text), lower.Text) {
					t.Fatalf("%q in %q: got %v, and %v in any case", sought, text, exact.In(text), inAnyCase)
				}
				for _, n := range []*Needle{&exact, &lower} {
					if starts := len(text) - len(sought) + 1; sought != "" && pair(text, starts, &n.rarest, &n.next) != portablePair(text, starts, &n.rarest, &n.next) {
						t.Fatalf("%q in %q: the portable search differs", n.Text, text)
					}
				}
			}
		}
	})
}
