package adjudicate

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMapActsAsPerlDoes(t *testing.T) {
	for _, c := range []struct{ rules, text, want string }{
		{`s/a/b/;`, "a a A", "b a A"},
		{`s/a/b/gi`, "a a A", "b b b"},
		{`s/ and / & /g;`, "a and and b", "a & and b"},
		{"s/^(.*)$/ $1 /;\n# padded\n\ns/ ok / okay /g; # whole words\ns/^ +| +$//g;", "ok then ok", "okay then okay"},
		{`s/\$(\d+)/$1 dollars/g; s/\-/ /g;`, "$5 top-up", "5 dollars top up"},
		{`s/(\d+) dollars/\$$1/;`, "5 dollars", "$5"},
		{`s/(\d)k/${1}000/;`, "5k", "5000"},
		{`s/(?<=[a-z])(?=[\u4e00-\u9fff])/ /g;`, "ok好的", "ok 好的"},
		{`s/(?<=[\x{4e00}-\x{9fff}])(?=[a-z])/ /g;`, "好的ok", "好的 ok"},
		{`s/and\/or/\x{26}\t\//;`, "and/or", "&\t/"},
		{`s|/| per |g;`, "km/h", "km per h"},
		{`s/[[:punct:]]//g;`, "it's $5, no?", "its 5 no"},
		{`s/NO\_MATCH/<$&>/;`, "NO_MATCH", "<NO_MATCH>"},
		{`s/\Qa.m.\E/am/g;`, "a.m. army", "am army"},
		{`s/(\w+) (\w+)/\U$1\E \u\L$2/;`, "élan VITAL", "ÉLAN Vital"},
		{`s/(?<a>x)(y)/$2\1$+{a}/;`, "xy", "yxx"},
		{`s/a$/b/; s/b\Z/c/;`, "a\n", "c\n"},
		{`s/^a . b$ # [note/c/msx;`, "x\na\nb\ny", "x\nc\ny"},
		{`s/\Qa.m.\E/am/i;`, "A.M.", "am"},
		{`s/[[:alpha:]]+/w/;`, "élan", "w"},
		{`s/(a)|b/[$1]/g;`, "ab", "[a][]"},
		{"\ufeffs/a/b/;\r\ns/b/c/;\rs/c/d/;", "a", "d"},
		{"s/caf\xe9/cafe/;", "café", "cafe"},
		{"\xff\xfes\x00/\x00\xe9\x00/\x00e\x00/\x00", "café", "cafe"},
	} {
		rules, err := ParseMap("m", []byte(c.rules))
		if err != nil {
			t.Errorf("%s: %v", c.rules, err)
		} else if got, err := rules.Apply(c.text); got != c.want || err != nil {
			t.Errorf("%s on %q: got %q, %v; want %q", c.rules, c.text, got, err, c.want)
		}
	}
}

func TestMapReportsEveryMistakeWithItsLine(t *testing.T) {
	_, err := ParseMap("m", []byte("ok => okay\ns/a/b\ns/a/b/e;\ns/(/b/;\ns/five/$5/;\ns/a/b/c/;"))
	for _, want := range []string{"m:1: this is not a rule", "m:2: the rule lacks a closing /", "m:3: 'e' is not a flag", "m:4: the pattern", "m:5: the replacement uses $5", "m:6:"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRunawayRulesAreStopped(t *testing.T) {
	for want, source := range map[string]string{"times as long": strings.Repeat("s/a/aaaa/g;\n", 40), "backtracks": `s/^(a|aa|\w)+\1c$//;`} {
		rules, err := ParseMap("m", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		rules[0].pattern.MatchTimeout = matchTimeout / 20
		if _, err := rules.Apply(strings.Repeat("a", 80) + "!c"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNormalizers(t *testing.T) {
	for _, c := range []struct{ names, text, want string }{
		{"", " Call\u00a0Home,\tplease ", "Call Home, please"},
		{"punctuation", `"Oh no," it’s -5, not 1.5% of R&B; top-up 1-2.`, "Oh no it's -5 not 1.5% of R&B top up 1 2"},
		{"punctuation", "你好，世界。", "你好世界"},
		{"punctuation brackets", "[noise] go <unk> (laughs) on.", "go on"},
		{"unicode", "cafe\u0301 ５", "café 5"},
		{"numbers", "7:30 9:05 10:00 1/2 3:1", "seven thirty nine oh five ten o'clock 1/2 3:1"},
		{"numbers", "5, -2.50 $1 $1,200 21st 7% 007 twenty-one mp3 5g", "five, minus two point five zero one dollar one thousand two hundred dollars twenty first seven percent zero zero seven twenty one mp3 5g"},
		{"numbers", "9:00 AM, 9:30p.m. 5pm nine o'clock a.m. I am", "nine AM, nine thirty pm five pm nine am I am"},
		{"numbers", "$4 million $1 Billion €2.5bn $3k £1 -$2", "four million dollars one Billion dollars two point five billion euros three thousand dollars one pound minus two dollars"},
		{"numbers", "$5.50 $1.01 $0.99 $29.00 £2.05 $1.5", "five dollars fifty cents one dollar one cent ninety nine cents twenty nine dollars two pounds five pence one point five dollars"},
		{"numbers", "five dollars and twenty-five cents, ten dollars and a hat", "five dollars twenty five cents, ten dollars and a hat"},
		{"", "cafe\u0301", "café"},
		{"accents", "Crème brûlée किताब", "Creme brulee किताब"},
		{"lowercase fillers", "Um, the UH umbrella", "the umbrella"},
	} {
		rules, err := New(nil, strings.Fields(c.names), false)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := rules.Text(c.text); got.Shown != c.want {
			t.Errorf("%s: got %q, want %q", c.names, got.Shown, c.want)
		}
	}
	if _, err := New(nil, []string{"case"}, false); err == nil || !strings.Contains(err.Error(), "lowercase") {
		t.Errorf("got %v, want the valid names", err)
	}
}

func TestTheQuickPathChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("([a-z@\\[`!']{1,9} ){0,4}[ AZ\t\x1féÉ\u00a0a]?( ?[a-z]{1,9}){0,2}").Draw(t, "text")
		shown := strings.Join(strings.Fields(text), " ")
		if got := new(Rules).prepare(text); got != (Text{Shown: shown, Key: strings.ToLower(shown)}) {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzMap(f *testing.F) {
	f.Add("s/(?<=a)(b)/\\U$1\\x{41}/gi; # note\ns|[[:punct:]]||", "ab, c")
	f.Fuzz(func(t *testing.T, source, text string) {
		rules, err := ParseMap("m", []byte(source))
		if err != nil {
			return
		}
		text = strings.ToValidUTF8(text, "")
		if got, err := rules.Apply(text); err == nil && len(got) > maxGrowth*len(text)+growthSlack {
			t.Fatalf("%d bytes grew to %d", len(text), len(got))
		}
	})
}
