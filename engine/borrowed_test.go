package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

// patients returns rows of which every third is private, and is about someone named Walsh.
func patients(i int) string {
	name := fmt.Sprint([]string{"Walsh", "Ann", "Ravi"}[i%3], i)
	return line("text", name+" came in", "docs", []any{"A note on " + name}, "private", i%3 == 0,
		"entities", []any{map[string]any{"label": "PER", "start": 0, "end": len(name)}})
}

func TestTextBorrowedFromARedactedRowIsNotShown(t *testing.T) {
	reader := func() *fake {
		return &fake{answer: func(r sdk.Request) sdk.Answer {
			return sdk.Answer{Output: strings.Repeat("one two three four ", 5) + fmt.Sprint(r.Passages)}
		}}
	}
	tagger := answering(func(string) sdk.Answer { return sdk.Answer{Entities: []sdk.Entity{}} })
	const (
		asking  = "data = { input = 'text', passages = 'docs' }\nmodel.type = 'fake'\n[[test]]\nwhere = 'not row.private'\n"
		tagging = "task = 'ner'\nmodel.type = 'fake'\n[[test]]\nwhere = 'not row.private'\nassert = 'false'\n"
	)
	for name, c := range map[string]struct {
		scenario
		showsSome bool
	}{
		"overlap":    {scenario{suite: asking + "perturb = 'add_distractor'\ncount = 3\n", model: reader}, true},
		"passages":   {scenario{suite: asking + "perturb = ['add_distractor', 'shuffle_passages']\nassert = 'false'\n", model: reader}, true},
		"search":     {scenario{suite: asking + "perturb = 'add_distractor'\nsearch = 5\nassert = 'false'\n", model: reader}, true},
		"names":      {scenario{suite: tagging + "perturb = 'swap_entities'\ncount = 3\n", model: tagger}, true},
		"name chain": {scenario{suite: tagging + "perturb = ['swap_entities', 'uppercase']\n", model: tagger}, false},
	} {
		lines, options := rowsOf(30, patients), engine.Options{AllCases: true, Shrink: 20}
		alone := run(t, c.suite, lines, c.model(), options)
		if !strings.Contains(strings.ToLower(alone.stable()), "walsh") {
			t.Fatalf("%s borrows nothing from a private row", name)
		}
		for where, isKnownBeforehand := range map[string]bool{"row.private": true, "row.private and output != 1": false} {
			t.Run(name+"/"+where, func(t *testing.T) {
				s := scenario{suite: c.suite + fmt.Sprintf("[[test]]\nwhere = %q\nredact = true\nassert = 'true'", where), model: c.model}
				whole, merged := run(t, s.suite, lines, s.model(), options), &result{}
				lacks(t, whole.stable(), "walsh")
				same(t, asJSON(whole.Tests[0].Counts), asJSON(alone.Tests[0].Counts))
				if shows := slices.ContainsFunc(whole.cases, func(c *report.Case) bool { return !c.Redacted }); shows != (c.showsSome && isKnownBeforehand) {
					t.Errorf("some case has its text: %t", shows)
				}
				var err error
				merged.Report, err = engine.Merge(runShards(t, t.TempDir(), s, lines, 2, options), engine.Options{Recorder: merged})
				must(t, err)
				same(t, merged.stable(), whole.stable())
			})
		}
	}
}

func TestADistractorOfTheSuitesOwnIsShownBesideRedact(t *testing.T) {
	const suite = withPassages + "[[test]]\nperturb = 'add_distractor'\nparams.texts = ['Lunch is at noon']\nassert = 'false'\n" +
		"[[test]]\nredact = true\nassert = 'true'"
	if r := run(t, suite, rowsOf(2, lockers), soundReader(), engine.Options{}); r.cases[0].Redacted {
		t.Errorf("got %s", asJSON(r.cases[0]))
	}
}
