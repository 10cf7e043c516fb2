package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

func echo() *fake {
	return answering(func(text string) sdk.Answer { return sdk.Answer{Output: text} })()
}

func TestRulesSeeTheRowThatTheModelSaw(t *testing.T) {
	chat := map[string]any{"turns": []any{map[string]any{"say": "hello"}, map[string]any{"say": "help me"}}, "copy": "help me"}
	for _, c := range []struct{ inputs, test string }{
		{"'text'", `assert = 'row.text == "A CAT" && original.row.text == "a cat" && row.context == "on a mat"'`},
		{"'text'", "where = 'row.text == \"a cat\"'\nassert = 'output == row.text'"},
		{"'Text'", `assert = 'toJSON(row) contains "A CAT" && toJSON(original.row) contains "a cat"'`},
		{"'text'", "compare = 'output == row.text'"},
		{"['text', 'context']", "inputs = 'context'\ncolumn = 'context'\noperator = 'matches'\nvalue = '^ON A MAT$'"},
		{"['text', 'context']", "inputs = 'context'\nassert = 'row.text == \"a cat\"'"},
		{"'chat.turns.-1.say'", `assert = 'row.chat.turns[1].say == "HELP ME" && row.chat.turns[0].say == "hello" && row.chat.copy == "help me"'`},
		{"'chat.turns[1].say'", `assert = 'toJSON(row.chat) contains "HELP ME" && !(toJSON(original.row.chat) contains "HELP ME")'`},
		{"'cell.ask'", `assert = 'row.cell contains "WHY" && row.cell contains "kept"'`},
	} {
		text := fmt.Sprintf("model.type = 'fake'\ndata.input = %s\n[[test]]\nperturb = 'uppercase'\n%s", c.inputs, c.test)
		row := line("text", "a cat", "context", "on a mat", "chat", chat, "cell", `{"ask": "why", "other": "kept"}`)
		if got := run(t, text, []string{row}, echo(), engine.Options{}).Tests[0]; got.Passed != 1 {
			t.Errorf("%s: got %+v", c.test, got)
		}
	}
}

func TestAChainsTextIsCappedBetweenSteps(t *testing.T) {
	long := strings.Repeat("word ", 20_000)
	for _, c := range []struct {
		chain, text string
		want        report.Verdict
	}{
		{strings.Repeat("'repeat_words',", 64), "one two three", report.Error},
		{strings.Repeat("{name = 'add_context', params.ending_context = '"+long+"', params.strategy = 'end'},", 4), "short", report.Error},
		{"'repeat_words', 'repeat_words', 'uppercase'", long, report.Pass},
	} {
		text := "model.type = 'fake'\n[[test]]\nprob = 1\nassert = 'len(input) > 0'\nperturb = [" + c.chain + "]"
		got := run(t, text, []string{line("text", c.text)}, echo(), engine.Options{}).Tests[0]
		if got.Verdict != c.want || c.want == report.Error && !strings.Contains(got.Reason, "the limit between steps is 256 KiB") {
			t.Errorf("%.40s: got %s, %.200s", c.chain, got.Verdict, got.Reason)
		}
	}
}

func TestShrinkingIsSpreadOverRows(t *testing.T) {
	const text = "model.type = 'fake'\n[[test]]\nperturb = 'add_typo'\ncount = 20\nassert = 'output == original.output'"
	for places, wantRows := range map[int]int{5: 5, 20: 20, 60: 20} {
		shrunk, rows := 0, map[int]bool{}
		for _, c := range run(t, text, reviews(30), echo(), engine.Options{Shrink: places}).cases {
			if c.Minimal != nil {
				shrunk, rows[c.Row] = shrunk+1, true
			}
		}
		if shrunk != places || len(rows) != wantRows {
			t.Errorf("--shrink=%d shrank %d cases of %d rows", places, shrunk, len(rows))
		}
	}
}
