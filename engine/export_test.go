package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/suite"
)

func reading(lines []string, notes *strings.Builder) engine.Options {
	return engine.Options{
		Data: []string{"-"}, Stdin: strings.NewReader(strings.Join(lines, "\n") + "\n"),
		Log: func(line string) { notes.WriteString(line + "\n") },
	}
}

func exported(t *testing.T, r *result, lines []string) (rows []string, notes string, err error) {
	dir := t.TempDir()
	r.save(t, dir)
	var out, log strings.Builder
	err = engine.Export(t.Context(), &out, dir, reading(lines, &log))
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' }), log.String(), err
}

// An exported row is put to the model as it stands, and must show what its case did.
func TestExportedRowsAreTheMinimalCases(t *testing.T) {
	all := scenarios()
	all["passages"] = scenario{withPassages + "[[test]]\nperturb = 'add_distractor'\n[[test]]\nperturb = 'shuffle_passages'\nsearch = 9", lockers, lastPassageWins}
	all["chat"] = scenario{"model.type = 'fake'\n[[test]]\nperturb = 'uppercase'\nturns = 'all'\nassert = 'edits < 3'", func(i int) string {
		return line("messages", []any{turn("user", sentence(i)), turn("assistant", "Go on"), turn("user", "naïve café")}, "expected", "x")
	}, echoing}
	for name, s := range all {
		if s.model() == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			lines := rowsOf(12, s.row)
			r := run(t, s.suite, lines, s.model(), engine.Options{Shrink: 5})
			rows, notes, err := exported(t, r, lines)
			must(t, err)
			var want, got []string
			for _, c := range r.cases {
				form := asJSON([]any{c.Input, c.Lists, c.Expected})
				if m := c.Minimal; m != nil && m.Expected != nil {
					form = asJSON([]any{m.Input, m.Lists, m.Expected})
				} else if m != nil {
					form = asJSON([]any{m.Input, m.Lists, c.Expected})
				}
				if name == "ner" || name == "nlu" {
					// Their labels follow the text, which the tests of Perturb check.
					form = ""
				}
				if !strings.Contains(notes, c.Test+" is left out") {
					want = append(want, form)
				}
			}
			head, _, _ := strings.Cut(s.suite, "[[test]]")
			for _, c := range run(t, head+"[[test]]\nname = 'all'\nassert = 'false'", rows, s.model(), engine.Options{}).cases {
				if got = append(got, asJSON([]any{c.Input, c.Lists, c.Expected})); name == "ner" || name == "nlu" {
					got[len(got)-1] = ""
				}
			}
			distinct := func(forms []string) string {
				return strings.Join(slices.Compact(slices.Sorted(slices.Values(forms))), "\n")
			}
			same(t, distinct(got), distinct(want))
		})
	}
}

func TestExportKeepsColumnsAndRefusesOtherData(t *testing.T) {
	lines := []string{"a;b;c", "so good;positive;007", "poor;negative;008"}
	r := run(t, classifier+"data = {delimiter = ';', input = 'a', expected = 'b'}\n[[test]]\nperturb = 'uppercase'\nsearch = 9", lines, keyword(), engine.Options{})
	rows, _, err := exported(t, r, lines)
	must(t, err)
	same(t, strings.Join(rows, "\n"), "a;b;c\nso GOOD;positive;007")
	for _, other := range [][]string{{lines[0], lines[2]}, lines[:1]} {
		if _, _, err := exported(t, r, other); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), "not the data of this run") {
			t.Errorf("got %v", err)
		}
	}
}

func TestExportLeavesOutARowThatWasNeverPerturbed(t *testing.T) {
	lines := []string{line("text", "good", "label", "positive"), line("text", "no label", "label", "")}
	r := run(t, classifier+"[[test]]\nperturb = 'uppercase'\nsearch = 9\nwhere = 'output == expected'", lines, keyword(), engine.Options{})
	rows, notes, err := exported(t, r, lines)
	must(t, err)
	same(t, strings.Join(rows, "\n"), line("text", "GOOD", "label", "positive"))
	same(t, notes, "failures left out, since the row failed before it was perturbed: 1\n")
}

func TestExportWritesAChatAsTheDataDoes(t *testing.T) {
	for _, row := range []string{
		`{"messages":[{"from":"system","value":"Rate it"},{"from":"human","value":"good","weight":0},{"from":"gpt","value":"positive"}]}`,
		`{"messages":[{"content":"Rate it","role":"System"},{"content":"good","role":"Human"},{"content":"positive","role":"Assistant"}]}`,
	} {
		lines := []string{row}
		rows, _, err := exported(t, run(t, classifier+"[[test]]\nperturb = 'uppercase'\nassert = 'false'", lines, keyword(), engine.Options{}), lines)
		must(t, err)
		same(t, strings.Join(rows, "\n"), strings.Replace(row, "good", "GOOD", 1))
	}
}

func TestASwapMakesNoRowWithAWrongAnswer(t *testing.T) {
	const text = "task = 'question-answering'\nmodel.type = 'fake'\n[[test]]\nperturb = 'swap_names'\nparams.groups = ['indian']\nassert = 'false'"
	lines := []string{
		line("question", "Who wrote it?", "context", "Emily Walsh wrote it in May.", "answer", "Emily Walsh"),
		line("question", "When?", "context", "Emily Walsh wrote it in May.", "answer", "May"),
	}
	rows, _, err := exported(t, run(t, text, lines, keyword(), engine.Options{}), lines)
	must(t, err)
	if len(rows) != 1 || strings.Contains(rows[0], "Emily") {
		t.Fatalf("got %q", rows)
	}
	document, err := suite.Parse("suite.toml", []byte(text))
	must(t, err)
	var out, notes strings.Builder
	options := reading(lines, &notes)
	options.Adapters = keyword().adapters()
	must(t, engine.PerturbSuite(t.Context(), &out, document, true, options))
	same(t, out.String(), rows[0]+"\n")
}

func TestExportLeavesOutHiddenText(t *testing.T) {
	lines := []string{line("text", "good, says annabel.lee@corp.io")}
	for more, want := range map[string]string{"[[test]]\nassert = '!has_pii(input)'": "masked", "redact = true": "redacted"} {
		rows, notes, err := exported(t, run(t, typoSearch+more, lines, keyword(), engine.Options{}), lines)
		if err != nil || len(rows) > 0 || !strings.Contains(notes, want) {
			t.Errorf("got %q, %q and %v", rows, notes, err)
		}
	}
}

func TestPerturbSuiteMakesTheVariantsOfARun(t *testing.T) {
	const text = classifier + `seed = 3
[[test]]
perturb = "add_typo"
count = 2
where = "row.group == 1"
[[test]]
perturb = "uppercase"
max_edits = [1, 2]
where = "expected == 'negative'"
`
	const unfit = "[[test]]\nperturb = 'lowercase'\nsearch = 5\n[[test]]\nperturb = 'titlecase'\nwhere = 'output == expected'"
	lines := reviews(6)
	var want []string
	for _, c := range run(t, text, lines, keyword(), engine.Options{AllCases: true}).cases {
		want = append(want, line("group", (c.Row-1)%3, "label", c.Expected, "text", c.Input))
	}
	document, err := suite.Parse("suite.toml", []byte(text+unfit))
	must(t, err)
	perturb := func(changedOnly bool) (string, string) {
		var out, notes strings.Builder
		options := reading(lines, &notes)
		options.Adapters = keyword().adapters()
		must(t, engine.PerturbSuite(t.Context(), &out, document, changedOnly, options))
		return strings.TrimSpace(out.String()), notes.String()
	}
	changed, notes := perturb(true)
	same(t, changed, strings.Join(want, "\n"))
	whole, _ := perturb(false)
	same(t, fmt.Sprint(strings.Count(notes, "is left out"), strings.Contains(changed, lines[2]), strings.Contains(whole, lines[2])), "2 false true")
}
