package show

import (
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

const (
	persian = "می\u200cخواهم"
	family  = "👨\u200d👩\u200d👧"
	england = "🏴\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F"
)

func TestOrdinarySpellingStaysAsWritten(t *testing.T) {
	for _, text := range []string{persian, family, england, "❤\ufe0f\u200d🔥", "すみません\u3000です", "क्\u200dष", "สวัสดี\u200bครับ", "oui\u00a0!", "\u200fשלום"} {
		if got := Visible(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for text, want := range map[string]string{
		"go\u200cod": `go\u200cod`, "a\u200db": `a\u200db`, "a\u200bb": `a\u200bb`, "a\u200fb": `a\u200fb`,
		"ی\u200c\u200cخ": "ی\u200c" + `\u200cخ`, "ی\u202eخ": `ی\u202eخ`, "a\U000E0067": `a\U000e0067`,
		"🏴" + strings.Repeat("\U000E0067", 9): "🏴" + strings.Repeat(`\U000e0067`, 9),
	} {
		if got := Visible(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyWhatAnEditInsertedIsSpeltOut(t *testing.T) {
	for want, c := range map[string]*report.Case{
		"[می\u200cخو" + `\u200c` + "اهم]": edited(persian, edit(5, 5, "\u200c")),
		family + " [god]":                 edited(family+" good", edit(7, 8, "")),
		`[a\u00a0b]`:                      edited("a.b", edit(1, 2, "\u00a0")),
	} {
		if got := Inputs(c, report.Data{}, 80)[1].Plain(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEmojiIsNotCutInTwo(t *testing.T) {
	if got := Clip("ab"+family+"cd", 6); got != "ab…" {
		t.Errorf("got %q", got)
	}
}

func TestEveryMatchIsMarkedOrCounted(t *testing.T) {
	gap := strings.Repeat(" far", 30) + " "
	c := &report.Case{Output: "no\nno" + gap + "no" + gap + "no"}
	c.Matches = []report.Matches{{Spans: [][2]int{{0, 1}, {0, 2}, {3, 5}, {126, 128}, {249, 251}}}}
	if got, want := Outputs(c, Whole)[0].Plain(), "[no]\n[no]"+gap+"[no]"+gap+"[no]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if lines := Outputs(c, 40); !strings.HasPrefix(lines[0].Plain(), `[no]\n[no]`) || lines[1].Plain() != "[no] [no]" {
		t.Errorf("got %+v", lines)
	}
	c.Matches[0].More = 2
	if lines := Outputs(c, Whole); len(lines) != 2 || lines[1].Plain() != "(and 2 more matches)" {
		t.Errorf("got %+v", lines)
	}
}

func TestANoisyCaseShowsWhatItsMessageCounts(t *testing.T) {
	c := &report.Case{Row: 1, Output: "all chess", Original: &report.Side{Output: "Play chess"}, Message: "1 substitution", Speech: &report.Speech{
		Reference: "play jazz", Transcript: "all chess", Words: &report.WordCounts{Substitutions: 2},
		Alignment: []report.AlignedWord{{Op: "substitution", Expected: "play", Actual: "all"}, {Op: "substitution", Expected: "jazz", Actual: "chess"}},
	}}
	want := "@@ row 1 · 1 substitution\n- clean  [Play] chess\n+ noisy  [all] chess\n  said   play jazz"
	if got := strings.Join(PlainCase(c, report.Data{}, 80), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
