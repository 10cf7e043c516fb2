package engine_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
)

func TestCasesNameExactlyTheSlicesThatCountThem(t *testing.T) {
	values := []any{"a", 1, 1.5, true, nil, "", []any{"x", "<y>"}, "ann@example.com", "bob@example.com"}
	var lines []string
	for i := range 45 {
		lines = append(lines, line("output", strings.Repeat("x", i%4), "who", values[i%len(values)], "meta", map[string]any{"n": i % 2}, "age", []any{1, 2, 3, 4, "old"}[i%5]))
	}
	r := run(t, `by = ["who", "meta.n"]
[[test]]
assert = "len(output) > 1 and not has_pii(output)"
where = "row.age > 1"
[[test]]
assert = "len(output) > 2"
redact = true
`, lines, nil, engine.Options{AllCases: true})
	for _, test := range r.Tests {
		if len(test.Slices) < len(values) {
			t.Fatalf("%s has %d slices", test.Name, len(test.Slices))
		}
		for _, slice := range test.Slices {
			found := map[report.Verdict]int{}
			for _, c := range r.cases {
				if value, has := c.By[slice.Column]; has && c.Test == test.Name && value == slice.Value {
					found[c.Verdict]++
				}
			}
			if found[report.Pass] != slice.Passed || found[report.Fail] != slice.Failed || found[report.Error] != slice.Errors {
				t.Errorf("%s, %s = %q: the cases are %v, and the slice is %+v", test.Name, slice.Column, slice.Value, found, slice.Counts)
			}
		}
	}
	lacks(t, r.stable(), "ann@", "bob@")
}

func TestCasesCarryTheKeptColumns(t *testing.T) {
	lines := []string{line("id", 7, "text", "poor", "label", "positive", "stars", 4, "meta", map[string]any{"shop": "north"}, "mail", "ann@example.com")}
	for keep, want := range map[string]string{
		`["Stars", "row.meta.shop"]`: `{"Stars":4,"meta.shop":"north"}`,
		`"*"`:                        `{"mail":"***************","meta":{"shop":"north"},"stars":4}`,
		`["*", "label"]`:             `{"label":"positive","mail":"***************","meta":{"shop":"north"},"stars":4}`,
	} {
		r := run(t, classifier+"data.id = 'id'\ndata.keep = "+keep+"\n[[test]]\n[[test]]\nassert = 'not has_pii(input)'", lines, keyword(), engine.Options{})
		same(t, asJSON(r.cases[0].Columns), want)
		same(t, asJSON(r.Tests[0].Samples[0].Columns), want)
	}
	redacted := run(t, classifier+"data.keep = '*'\n[[test]]\nredact = true", lines, keyword(), engine.Options{})
	lacks(t, asJSON(redacted.cases), "north", "scores")

	_, err := tryRun(t.Context(), classifier+"data.keep = 'starz'\n[[test]]", lines, keyword(), engine.Options{})
	if err == nil || !strings.Contains(err.Error(), "data.keep") || !strings.Contains(err.Error(), "starz") {
		t.Errorf("a column that the data lacks gives %v", err)
	}
}

func TestAKeptSecretIsKnownByItsColumn(t *testing.T) {
	lines := []string{line("output", "", "api_key", "k8Zq2Lw9Xv4Rt7Yb1Nm5")}
	r := run(t, "data.keep = '*'\n[[test]]\nassert = 'output != \"\" and not has_secret(output)'", lines, nil, engine.Options{})
	same(t, asJSON(r.cases[0].Columns), `{"api_key":"********************"}`)
}

func TestASecretThatARuleMatchedIsKnownByItsColumn(t *testing.T) {
	lines := []string{line("output", "bad", "api_key", "k8Zq2Lw9Xv4Rt7Yb1Nm5", "meta", map[string]any{"password": "k8Zq2Lw9Xv4Rt7Yb1Nm6"})}
	r := run(t, `[[test]]
assert = 'not has_secret(output)'
[[test]]
assert = 'not (row.api_key contains "Z")'
[[test]]
assert = 'not (output contains "bad" or row.meta.password contains "Z")'
`, lines, nil, engine.Options{})
	same(t, r.cases[0].Span.Text, strings.Repeat("*", 20))
	lacks(t, r.stable()+asJSON(r.cases), "k8Zq2")
}

func TestCasesCarryTheScoreOfEachLabel(t *testing.T) {
	r := run(t, classifier+"[[test]]\nperturb = 'uppercase'", []string{line("text", "good food")}, keyword(), engine.Options{Shrink: 1})
	c := r.cases[0]
	same(t, asJSON([]any{c.Original.Scores, c.Scores, c.Minimal.Scores}),
		`[{"negative":0.4,"positive":0.6},{"negative":0.6,"positive":0.4},{"negative":0.6,"positive":0.4}]`)
}

func TestACaseWithNumbersThatJSONLacksIsWritten(t *testing.T) {
	scores := map[string]float64{"a": math.NaN(), "b": 1}
	c := report.Case{Columns: map[string]any{"x": math.Inf(1)}, Scores: scores, Original: &report.Side{Scores: scores}, Minimal: &report.Minimal{Scores: scores}}
	var written bytes.Buffer
	must(t, c.WriteJSON(&written))
	if text := written.String(); !strings.Contains(text, `{"x":"+Inf"}`) || strings.Count(text, `{"b":1}`) != 3 {
		t.Errorf("got %s", text)
	}
}

func TestCasesCarryEveryMatch(t *testing.T) {
	lines := []string{line("output", "é bad\nbad ann@example.com, bob@example.com", "note", "so bad", "long", strings.Repeat("z", 1005))}
	for rule, want := range map[string]string{
		"operator = 'not_contains'\nvalue = 'bad'":                        `[{"spans":[[2,5],[6,9]]}]`,
		"operator = 'not_contains'\nvalue = 'ann'":                        `null`,
		"operator = 'not_contains'\nvalue = 'bad'\nredact = true":         `null`,
		"assert = 'not has_pii(output)'":                                  `[{"spans":[[10,25],[27,42]]}]`,
		`assert = 'not (output contains "é" or row.note contains "bad")'`: `[{"spans":[[0,1]]},{"column":"note","text":"so bad","spans":[[3,6]]}]`,
		`assert = 'len(output) < 3 or not (output contains "bad")'`:       `[{"spans":[[2,5],[6,9]]}]`,
	} {
		c := run(t, "[[test]]\n"+rule, lines, nil, engine.Options{}).cases[0]
		if got := asJSON(c.Matches); got != want || c.Line != 1 {
			t.Errorf("%s: got %s on line %d, want %s", rule, got, c.Line, want)
		}
	}
	many := run(t, "[[test]]\noperator = 'not_contains'\nvalue = 'z'\ncolumn = 'long'", lines, nil, engine.Options{}).cases[0].Matches[0]
	if len(many.Spans) != 1000 || many.More != 5 {
		t.Errorf("%d spans, and %d more", len(many.Spans), many.More)
	}
	inColumn := []string{line("output", "", "note", "ann@example.com bob@example.com")}
	lacks(t, run(t, "[[test]]\nassert = 'not has_pii(row.note)'", inColumn, nil, engine.Options{}).stable(), "ann@", "bob@")
}

func TestTheRowsWithAWrongAnswerAreRecorded(t *testing.T) {
	lines := append(reviews(15), line("text", "no label"))
	for all, want := range map[bool]int{false: 3, true: 15} {
		if r := run(t, classifier+"[[test]]\nassert = 'true'", lines, keyword(), engine.Options{AllCases: all, WrongRows: true}); len(r.rows) != want {
			t.Errorf("with all cases %t, %d rows are recorded, want %d", all, len(r.rows), want)
		}
	}
	if r := run(t, classifier+"[[test]]\nassert = 'true'", lines, keyword(), engine.Options{}); len(r.rows) != 0 {
		t.Errorf("a recorder that knows only the rows of speech got %d", len(r.rows))
	}
	quiz := []string{line("question", "Which?", "options", []string{"x", "y", "z"}, "answer", "C", "output", "A")}
	if row := run(t, "task = 'multiple-choice'\n[[test]]", quiz, nil, engine.Options{WrongRows: true}).rows[0]; row.ChosenPosition != 1 || row.RightPosition != 3 {
		t.Errorf("got %s", asJSON(row))
	}
}
