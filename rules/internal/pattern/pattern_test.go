package pattern

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules/internal/value"
)

func TestDialectIsTheSameOnBothMatchers(t *testing.T) {
	for _, c := range []struct{ source, text, want string }{
		{`\bcaf\b`, "café", ""},
		{`\bcafé\b`, "un café noir", "café"},
		{`@\w+`, "hi @José!", "@José"},
		{`\d\s\w+`, "12\u202fkg", "2\u202fkg"},
		{`[^\W\d_]+`, "_1été", "été"},
		{`^\d+$`, "12\n", ""},
		{`^\d+\Z`, "12\n", ""},
		{`(?m)^\d+$`, "a\n12\nb", "12"},
		{`[$]\d\$`, "$1$", "$1$"},
		{`[]$]+`, "a]$", "]$"},
		{`\Q$1\E`, "a$1", "$1"},
		{`(?P<n>a)\_\<b`, "a_<b", "a_<b"},
		{`[[:upper:][:digit:]]+`, "abC4d", "C4"},
		{`[[:punct:]]+`, "a`[]!b", "`[]!"},
		{`[[a]+`, "b[a", "[a"},
		{`(?i)ÉTÉ`, "un été", "été"},
		{`\p{Greek}+`, "a αβ", "αβ"},
		{`a.+?c`, "abcbc", "abc"},
		{`a{2,}`, "a aaa", "aaa"},
		{`a\x{fffd}`, "a\xff", "a\xff"},
	} {
		for _, linearTime := range []bool{false, true} {
			p, err := compile(c.source, linearTime)
			if err != nil {
				t.Errorf("%s: %v", c.source, err)
				continue
			}
			got := ""
			if spans, _ := p.Find(c.text, 1); len(spans) > 0 {
				got = c.text[spans[0][0]:spans[0][1]]
			}
			if found, _ := p.Match(c.text); got != c.want || found != (c.want != "") {
				t.Errorf("%s in %q (linear %v): got %q, want %q", c.source, c.text, linearTime, got, c.want)
			}
		}
	}
}

func TestPOSIXClassesAreThoseOfGo(t *testing.T) {
	for name := range strings.FieldsSeq("alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit") {
		source := "[é[:" + name + ":]ü]"
		p, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile(source)
		for r := range rune(0x180) {
			if found, _ := p.Match(string(r)); found != want.MatchString(string(r)) {
				t.Errorf("%s in %q: %v", source, r, found)
			}
		}
	}
}

func TestLinearRefusesBacktracking(t *testing.T) {
	for _, source := range []string{`a(?=b)`, `(?<!a)b`, `(a)\1`, `(?P<n>a)(?P=n)`, `(?>a|ab)c`, `a++a`, `a{1,2}+a`, `(a)?(?(1)b|c)`, `\X`, `(a{999}){999}`} {
		if _, err := compile(source, false); err != nil {
			t.Errorf("%s: %v", source, err)
		}
		if _, err := compile(source, true); err == nil || !strings.Contains(err.Error(), "linear") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestInvalidPatterns(t *testing.T) {
	for _, source := range []string{`(`, `a\`, `[[:nope:]]`, `[[:^alpha:]]`, "\bword\b", strings.Repeat("a", MaxBytes+1)} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%.20q is accepted", source)
		}
	}
}

func TestNestedRepeatsNeverHang(t *testing.T) {
	text := strings.Repeat("a", 40) + "!"
	for _, source := range []string{`^(a+)+$`, `^(a|aa|a?a)+$`} {
		native, _ := compile(source, false)
		found, err := native.Match(text)
		if _, broken := errors.AsType[*value.Broken](err); found || err != nil && !broken {
			t.Errorf("%s: %v, %v", source, found, err)
		}
		linear, _ := compile(source, true)
		if found, err := linear.Match(text); found || err != nil {
			t.Errorf("%s in linear time: %v, %v", source, found, err)
		}
	}
}

// regexes repeats only parts that cannot be empty, on which all regex engines agree.
func regexes(depth int) *rapid.Generator[string] {
	atoms := rapid.SampledFrom([]string{"a", "b", "ab", "é", " ", ".", `\w`, `\W`, `\s`, `\d`, "[ab]", "[^a]", "(?i:A)", `\n`})
	return rapid.Custom(func(t *rapid.T) string {
		var out strings.Builder
		for range rapid.IntRange(0, 2).Draw(t, "parts") {
			part := atoms.Draw(t, "atom")
			if depth > 0 && rapid.Bool().Draw(t, "group") {
				part = "(" + regexes(depth-1).Draw(t, "left") + "|" + regexes(depth-1).Draw(t, "right") + ")"
			}
			out.WriteString(part + rapid.SampledFrom([]string{"", "", "*", "+", "?", "*?", "+?", "{1,2}", "{2}"}).Draw(t, "repeat"))
		}
		anchor := rapid.SampledFrom([]string{"", "", "", `\b`, `\B`, "^", "$"})
		return anchor.Draw(t, "start") + out.String() + atoms.Draw(t, "last") + anchor.Draw(t, "end")
	})
}

func TestMatchersAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom([]string{"", "(?m)", "(?s)"}).Draw(t, "flags") + regexes(2).Draw(t, "regex")
		native, err := compile(source, false)
		if err != nil {
			t.Fatal(err)
		}
		linear, err := compile(source, true)
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			text := rapid.StringOfN(rapid.RuneFrom([]rune("aabAé 1\n")), 0, 10, -1).Draw(t, "text")
			want, _ := native.matcher.find(text, -1)
			if got, _ := linear.Find(text, -1); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: linear %v, backtracking %v", source, text, got, want)
			}
		}
	})
}

func FuzzCompile(f *testing.F) {
	f.Add(`(?P<n>[[:alpha:]\]]+)\Q$\E|\b\p{L}{2}$`, "é a$")
	f.Fuzz(func(t *testing.T, source, text string) {
		p, err := compile(source, true)
		if err != nil {
			return
		}
		spans, _ := p.Find(text, 3)
		for _, span := range spans {
			if span[0] > span[1] || span[1] > len(text) {
				t.Fatalf("span %v of %q", span, text)
			}
		}
	})
}
