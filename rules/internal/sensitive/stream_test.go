package sensitive

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// stream scans a text in pieces, keeps no more of the past than Scan asks for, and sums what was held.
func stream(f *Finder, text string, step func() int) (matches []Match, held int) {
	for from, end := 0, 0; ; {
		end = min(end+step(), len(text))
		dropped := max(0, from-Lookbehind)
		found, open := f.Scan(text[dropped:end], from-dropped, end == len(text))
		for _, m := range found {
			if m.Start+dropped < from || m.End > open {
				m.Kind = 0 // outside the settled text, so equal to no true match
			}
			matches = append(matches, Match{m.Start + dropped, m.End + dropped, m.Kind})
		}
		from = open + dropped
		if held += end - from; end == len(text) {
			return matches, held
		}
	}
}

func pieces() []string {
	all := strings.Split(`@|.|..|-|:|::|=|"|'|(|)|+|/|\|\n|\u003e|\u00fc|\u00a0|\u00|CORP|C:\a|[|“|ü|é|电话|。|x|ext. |1|0|00|12|415|555|0132|4111|123456789|4155550132|a|fe80|b.co|git|ssh |`+
		`call |phone: |SSN |card |version |order | is my phone| (mobile)|password|api_key|token is |Bearer |Hunter22!|://|db://u:|sk-|eyJ|AQ.|xxxxxxxx|`+
		`-----BEGIN |-----END |-----|48173920-5566-4136-a1c3-7be09d44f1aa|127.0.0.1|256 512 1024|and then some words`, "|")
	all = append(all, " ", " ", " ", " ", "\n", "\u00a0", "```", "```text\n", "\xe7", "\x80", "Zq81LmXw0Pd7Rt5Yb2Nc", strings.Repeat("aB3", 90))
	for _, set := range []Set{Email, Phone, Card, IBAN, SSN, IP, Key} {
		all = append(all, samples()[set]...)
	}
	return all
}

func TestCutsChangeNothing(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), pieces()
	for range 6000 {
		var text string
		for range 1 + random.IntN(14) {
			text += parts[random.IntN(len(parts))] + []string{"", " "}[random.IntN(2)]
		}
		kinds := []Set{Personal | Key, Personal, Key, 1 << random.IntN(6)}[random.IntN(4)]
		f, err := NewFinder(kinds, []string{"+1 415 555 0132", "ann@*", "ghp_*"}[:random.IntN(4)])
		if err != nil {
			t.Fatal(err)
		}
		whole := f.Find(text)
		for _, longest := range []int{1, 40} {
			if cut, _ := stream(f, text, func() int { return 1 + random.IntN(longest) }); !slices.Equal(cut, whole) {
				t.Fatalf("%q, kinds %b, pieces of up to %d bytes: got %v, and %v from the whole", text, kinds, longest, cut, whole)
			}
		}
	}
}

func TestProseIsBarelyHeld(t *testing.T) {
	for _, prose := range []string{
		"In 2019 the committee met 12 times. Its key finding, published on 3 March, was that a phone call costs $4.50: see https://example.com/report.",
		"委员会在二〇一九年召开了十二次会议，其主要结论于三月三日公布，电话的费用有所下降。",
		"Комитет собирался двенадцать раз и опубликовал свои выводы в марте.",
	} {
		_, held := stream(&Finder{kinds: Personal | Key}, prose, func() int { return 1 })
		if mean := held / len(prose); mean > 10 {
			t.Errorf("%q: %d bytes are held on average", prose, mean)
		}
	}
}

func FuzzCuts(f *testing.F) {
	f.Add("call 415 555 0132x2, a@b.co; password=Hunter22! ::1")
	f.Fuzz(func(t *testing.T, text string) {
		finder := &Finder{kinds: Personal | Key}
		if cut, _ := stream(finder, text, func() int { return 1 }); !slices.Equal(cut, finder.Find(text)) {
			t.Fatalf("%q: got %v, and %v from the whole", text, cut, finder.Find(text))
		}
	})
}
