package function

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhereAddressesEnd(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.com/x,https://b.org":              "[https://a.com/x https://b.org]",
		"https://a.com/;HTTP://b.org|ftp://c.net":    "[https://a.com/ HTTP://b.org ftp://c.net]",
		"['https://a.com/x','https://b.org']":        "[https://a.com/x https://b.org]",
		"https://a.com/x(https://b.org)":             "[https://a.com/x https://b.org]",
		`["https://a.com\nHi", "\"http://b.org\""]`:  "[https://a.com http://b.org]",
		`https://a.com\n@b.org https://a.com\.b.org`: `[https://a.com\n@b.org https://a.com\.b.org]`,
		"https://a.com/@1,2?next=https://b.org/":     "[https://a.com/@1,2?next=https://b.org/]",
		"https://a.com/web/2020/https://b.org":       "[https://a.com/web/2020/https://b.org]",
		"访问 https://a.com！我们 https://b.org？对":        "[https://a.com https://b.org]",
		"「https://a.com/東京・大阪」と https://b.org（公式）":   "[https://a.com/東京・大阪 https://b.org]",
		"https://a.com！x@b.org https://a.com．b.org":  "[https://a.com！x@b.org https://a.com．b.org]",
	} {
		if spans, _ := scanURLs(text, 0, true); fmt.Sprint(textsAt(text, spans)) != want {
			t.Errorf("%s: got %s", text, textsAt(text, spans))
		}
	}
}

func TestCutsChangeNoAddress(t *testing.T) {
	pieces := strings.Split("https://|HTTP://|ftp://|htt|p|s|://|a.com|/|,|.|=|(|)|@|！|。|我| ", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 60).Draw(t, "pieces"), "")
		var cut, found [][2]int
		open := 0
		for end := range text {
			found, open = scanURLs(text[:end], open, false)
			cut = append(cut, found...)
		}
		found, _ = scanURLs(text, open, true)
		if whole, _ := scanURLs(text, 0, true); !slices.Equal(append(cut, found...), whole) {
			t.Fatalf("%q: got %v and %v, and %v from the whole", text, cut, found, whole)
		}
	})
}
