package pattern

import (
	"strings"
	"testing"
)

// Each match is the one that Python's re.search finds.
func TestPythonsMeaning(t *testing.T) {
	for _, c := range []struct{ source, text, want string }{
		{`^\d{,3}$`, "12", "12"},
		{`^\d{,3}$`, "1{,3}", ""},
		{`x(ab){,2}`, "xababab", "xabab"},
		{`ba{,}`, "baaa", "baaa"},
		{`ba{,2}?`, "baaa", "b"},
		{`a\{,2}`, "a{,2}", "a{,2}"},
		{`[{,2}]+`, "0{,2}", "{,2}"},
		{`a{,x}`, "a{,x}", "a{,x}"},
		{`(?P<a>x)(y)\2`, "xyx xyy", "xyy"},
		{`(?P<q>['"])(\w+)\1`, `'a" "b"`, `"b"`},
		{`(a)(?P<b>b)(c)\3(?P=b)\2`, "abccbb", "abccbb"},
		{`(?P<open>\()?(a)(?(1)\))`, "(a)", "(a)"},
		{`[\U0001F600-\U0001F64F]`, "U1 😀", "😀"},
		{`\U000000e9+`, "caféé", "éé"},
		{`\\U0001F600`, `\U0001F600`, `\U0001F600`},
		{`/usr/bin/`, "in /usr/bin/", "/usr/bin/"},
		{`/api/v1/i`, "/api/v1/items", "/api/v1/i"},
		{`/static/img`, "/static/img", "/static/img"},
		{`[/]bad/i`, "/bad/i", "/bad/i"},
	} {
		p, err := Compile(c.source)
		if err != nil {
			t.Errorf("%s: %v", c.source, err)
			continue
		}
		got := ""
		if spans, _ := p.Find(c.text, 1); len(spans) > 0 {
			got = c.text[spans[0][0]:spans[0][1]]
		}
		if got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.source, c.text, got, c.want)
		}
	}
}

func TestAnotherDialectGetsItsSpelling(t *testing.T) {
	for source, spelling := range map[string]string{
		`/bad/i`:           `write (?i)bad, or [/]bad/i`,
		`/^https?:\/\//gm`: `write (?m)^https?:\/\/,`,
		`/\d+/g`:           `write \d+,`,
		`\N{EM DASH}`:      `\x{2014}`,
		`\u{1F600}`:        `\x{2014}`,
		`(?a)\w+`:          `[A-Za-z0-9_]`,
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), spelling) {
			t.Errorf("%s: got %v, want %s", source, err, spelling)
		}
	}
}
