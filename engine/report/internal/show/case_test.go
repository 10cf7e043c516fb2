package show

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/report"
)

func edited(original string, edits ...report.Edit) *report.Case {
	text := []rune(original)
	for _, e := range slices.Backward(edits) {
		text = slices.Replace(text, e.Start, e.End, []rune(e.Text)...)
	}
	return &report.Case{Input: string(text), Original: &report.Side{Input: original}, Edits: edits}
}

func edit(start, end int, text string) report.Edit {
	return report.Edit{Start: start, End: end, Text: text}
}

func TestDiffsCanBeReadWithoutColour(t *testing.T) {
	long := strings.Repeat("before ", 50) + "good" + strings.Repeat(" after", 50)
	for _, c := range []struct {
		c        *report.Case
		old, new string
	}{
		{edited("a great film", edit(4, 6, "ae")), "a [great] film", "a [graet] film"},
		{edited("é café é", edit(5, 6, "e")), "é [café] é", "é [cafe] é"},
		{edited("so very good!", edit(0, 2, "SO"), edit(3, 7, "VERY")), "[so very] good!", "[SO VERY] good!"},
		{edited("good", edit(4, 4, " Bye")), "good", "good[ Bye]"},
		{edited("the cat", edit(3, 4, "")), "[the cat]", "[thecat]"},
		{edited("a b", edit(1, 1, "  ")), "a b", "a[␣␣] b"},
		{edited("good\n", edit(2, 2, "\u200b")), `[good]\n`, `[go\u200bod]\n`},
		{edited("good", edit(1, 2, "\u043e")), "[good]", `[g\u043eod]`},
		{edited("这部电影很好看", edit(5, 6, "难")), "这部电影很[好]看", "这部电影很[难]看"},
		{edited(long, edit(351, 352, "")), "… before before [good] after after …", "… before before [god] after after …"},
		{&report.Case{Input: "a bad film", Original: &report.Side{Input: "a good film"}, Edits: []report.Edit{edit(5, 99, "")}}, "a [good] film", "a [bad] film"},
	} {
		if lines := Inputs(c.c, report.Data{}, 40); lines[0].Plain() != c.old || lines[1].Plain() != c.new {
			t.Errorf("got  %s | %s\nwant %s | %s", lines[0].Plain(), lines[1].Plain(), c.old, c.new)
		}
	}
}

func TestDiffsKeepTheirTextsAndWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.RuneFrom([]rune("ab é語.\n"))
		original := rapid.StringOfN(letters, 0, 300, -1).Draw(t, "original")
		bounds := rapid.SliceOfN(rapid.IntRange(0, length(original)), 2, 20).Draw(t, "bounds")
		slices.Sort(bounds)
		var edits []report.Edit
		for i := 1; i < len(bounds); i += 2 {
			edits = append(edits, edit(bounds[i-1], bounds[i], rapid.StringOfN(letters, 0, 9, -1).Draw(t, "text")))
		}
		c := edited(original, edits...)
		pieces, ok := editPieces(original, edits)
		old := ""
		for _, p := range pieces {
			old += p.old
		}
		if !ok || old != original || newText(pieces) != c.Input {
			t.Fatalf("pieces %+v", pieces)
		}
		width := rapid.IntRange(24, 120).Draw(t, "width")
		for _, l := range Inputs(c, report.Data{}, width) {
			if length(l.Plain()) > width {
				t.Fatalf("%q is wider than %d", l.Plain(), width)
			}
		}
	})
}

func TestWhereNamesAPlaceThatSaysMoreThanTheRow(t *testing.T) {
	perturbed := &report.Side{}
	got := []string{
		Where(&report.Case{Row: 1, File: "a.csv", Line: 2}, report.Data{Files: []string{"a.csv"}}),
		Where(&report.Case{Row: 1, File: "a.csv", Line: 2, Original: perturbed}, report.Data{Files: []string{"a.csv"}}),
		Where(&report.Case{Row: 1, File: "a.csv", Line: 2, Original: perturbed}, report.Data{Files: []string{"*.csv"}}),
		Where(&report.Case{Row: 1, File: "stdin", Line: 1}, report.Data{Files: []string{"-"}}),
	}
	if want := []string{"row 1 (a.csv:2)", "row 1", "row 1 (a.csv:2)", "row 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlainCase(t *testing.T) {
	shrunk := edited("a very good film", edit(2, 3, "w"), edit(8, 9, ""))
	shrunk.Row, shrunk.Output, shrunk.Original.Output, shrunk.Message = 7, "no", "yes", `"yes" became "no"`
	shrunk.Minimal = &report.Minimal{Input: "a very god film", Output: "no", Edits: shrunk.Edits[1:], Message: shrunk.Message}
	for want, c := range map[string]*report.Case{
		"@@ row 7 · \"yes\" became \"no\" · shrunk from 2 edits to 1\n- a very [good] film\n+ a very [god] film": shrunk,
		"@@ row 1\n  output  é [AI] b":           {Row: 1, Output: "é AI b", Span: &report.Span{Start: 2, End: 4}},
		"@@ row 1\n  (text redacted)":            {Row: 1, Input: "secret", Redacted: true},
		"@@ row 1\n  expected  a\n  output    b": {Row: 1, Expected: "a", Output: "b"},
		"@@ row 1\n- said   call [home ∅]\n+ heard  call [phone now]": {Row: 1, Speech: &report.Speech{Alignment: []report.AlignedWord{
			{Op: "hit", Expected: "call", Actual: "call"}, {Op: "substitution", Expected: "home", Actual: "phone"}, {Op: "insertion", Actual: "now"},
		}}},
	} {
		if got := strings.Join(PlainCase(c, report.Data{}, 80), "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestFiguresDoNotRoundToAllOrNone(t *testing.T) {
	got := []string{Percent(0.99999), Percent(0.00001), Percent(1), Number(0.00001), Number(12345), Number(0.5), Count(-123456)}
	if want := []string{"99.9%", "0.1%", "100%", "1e-05", "12,345", "0.500", "-123,456"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
