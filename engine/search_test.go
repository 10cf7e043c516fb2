package engine_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

const typoSearch = classifier + "[[test]]\nperturb = 'add_typo'\nsearch = 100\n"

// additive is a model whose log-odds are the sum of the weights of the words that it knows, with rows
// for it and the fewest words that each must lose to flip.
func additive(rows int, scored bool) (model *fake, lines []string, fewest []int) {
	random, weights := rand.New(rand.NewPCG(1, 2)), map[string]float64{}
	const bias = -1.0
	for len(lines) < rows {
		var words []string
		var own []float64
		odds := bias
		for range 8 + random.IntN(20) {
			word := make([]byte, 5+random.IntN(6))
			for i := range word {
				word[i] = byte('a' + random.IntN(26))
			}
			weight := random.ExpFloat64()/2 - 0.3
			weights[string(word)], odds = weight, odds+weight
			words, own = append(words, string(word)), append(own, -weight)
		}
		slices.Sort(own)
		edits := 0
		for ; odds > 0; edits++ {
			odds += own[edits]
		}
		if edits > 0 {
			lines, fewest = append(lines, line("text", strings.Join(words, " "), "label", "yes")), append(fewest, edits)
		}
	}
	return answering(func(text string) sdk.Answer {
		odds := bias
		for word := range strings.FieldsSeq(text) {
			odds += weights[word]
		}
		if yes := 1 / (1 + math.Exp(-odds)); scored {
			return sdk.Answer{Scores: map[string]float64{"yes": yes, "no": 1 - yes}}
		}
		return sdk.Answer{Output: map[bool]string{true: "yes", false: "no"}[odds > 0]}
	})(), lines, fewest
}

func TestSearchComesNearTheTrueMinimum(t *testing.T) {
	for scored, tolerance := range map[bool]float64{true: 1.1, false: 1.5} {
		model, lines, fewest := additive(60, scored)
		r := run(t, typoSearch, lines, model, engine.Options{})
		found, least := 0, 0
		for _, c := range r.cases {
			if c.Search.Edits < fewest[c.Row-1] || c.Search.Edits != len(c.Edits) || c.Search.Calls > 100 {
				t.Errorf("row %d takes %d edits, and has %d: %+v", c.Row, fewest[c.Row-1], len(c.Edits), c.Search)
			}
			found, least = found+c.Search.Edits, least+fewest[c.Row-1]
		}
		test := r.Tests[0]
		if test.Failed != len(lines) || float64(found) > tolerance*float64(least) {
			t.Errorf("scores %t: %d rows flipped with %d edits, and %d would do", scored, test.Failed, found, least)
		}
		same(t, fmt.Sprint(test.Search.Calls+len(lines), test.Search.MeanEdits), fmt.Sprint(r.Model.Calls, float64(found)/float64(len(lines))))
		t.Logf("scores %t: %d edits for a minimum of %d, in %d calls", scored, found, least, test.Search.Calls)
	}
}

// needing passes while any of the first words of a row is intact, and says how many those are at the row's end.
func needing() *fake {
	return answering(func(text string) sdk.Answer {
		words := strings.Fields(text)
		for i, word := range []string{"apple", "berry", "cherry"}[:words[len(words)-1][0]-'0'] {
			if words[i] == word {
				return sdk.Answer{Output: "fruit"}
			}
		}
		return sdk.Answer{Output: "other"}
	})()
}

func fruit(i int) string { return line("text", fmt.Sprint("apple berry cherry on sale ", 1+i%3)) }

func TestSearchReportsACurveAndSweepsMaxEdits(t *testing.T) {
	r := run(t, typoSearch+"count = 1\nmax_edits = [1, 2, 5]", rowsOf(3, fruit), needing(), engine.Options{AllCases: true, Shrink: 5})
	var got []string
	for _, test := range r.Tests {
		got = append(got, fmt.Sprintf("%s %d/%d %.2v", test.Name, test.Passed, test.Cases, test.Search.Curve))
	}
	same(t, strings.Join(got, "\n"), "add_typo@1 2/3 [{01 02 0.67}]\nadd_typo@2 1/3 [{01 02 0.67} {02 01 0.33}]\nadd_typo@5 0/3 [{01 02 0.67} {02 01 0.33} {03 00 0}]")
	for _, c := range r.cases {
		if held := c.Verdict == report.Pass; held != (c.Message == fmt.Sprintf("none found in %d calls", c.Search.Calls)) || held == c.Search.Minimal {
			t.Errorf("%s, row %d: %s, %q, %+v", c.Test, c.Row, c.Verdict, c.Message, c.Search)
		}
	}
	for name, view := range viewsOf(t, r.Report) {
		if !strings.Contains(view, "none found for 2 rows") || !strings.Contains(view, "holds") {
			t.Errorf("the %s view lacks the search:\n%s", name, view)
		}
	}
}

func TestExpressionsSeeEdits(t *testing.T) {
	const suite = classifier + "[[test]]\nperturb = 'add_typo'\nassert = 'edits < 3'\n"
	searched := run(t, suite+"search = 50", rowsOf(1, fruit), needing(), engine.Options{}).cases[0]
	plain := run(t, suite, rowsOf(1, fruit), needing(), engine.Options{Shrink: 1}).cases[0]
	same(t, fmt.Sprint(len(searched.Edits), len(plain.Edits), len(plain.Minimal.Edits)), "3 5 3")
}

func TestSearchDependsOnTheRowAlone(t *testing.T) {
	model, lines, _ := additive(12, true)
	together := run(t, typoSearch, lines, model, engine.Options{Jobs: 3})
	for i, c := range together.cases {
		alone := run(t, typoSearch, lines[i:i+1], model, engine.Options{Jobs: 1}).cases[0]
		same(t, asJSON([]any{alone.Input, alone.Search}), asJSON([]any{c.Input, c.Search}))
	}
}

func TestSearchInEveryTaskMergesFromShards(t *testing.T) {
	for name, s := range scenarios() {
		if s.model() == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			s.suite = fmt.Sprintf("%s\n[[test]]\nname = 'worst'\nperturb = ['add_typo', 'uppercase']\nsearch = 20", s.suite)
			lines, options := rowsOf(9, s.row), engine.Options{AllCases: true, Only: []string{"worst"}}
			whole, merged := run(t, s.suite, lines, s.model(), options), &result{}
			var err error
			merged.Report, err = engine.Merge(runShards(t, t.TempDir(), s, lines, 2, options), engine.Options{Recorder: merged})
			must(t, err)
			same(t, merged.stable(), whole.stable())
			if test := whole.Tests[0]; test.Cases != len(lines) || test.Search.Calls < len(lines) {
				t.Errorf("%+v, %+v", test.Counts, test.Search)
			}
		})
	}
}

func TestSearchMovesListItems(t *testing.T) {
	r := run(t, withPassages+"[[test]]\nperturb = 'shuffle_passages'\nsearch = 30", rowsOf(4, lockers), lastPassageWins(), engine.Options{})
	same(t, fmt.Sprint(r.Tests[0].Failed, r.Tests[0].Search.MeanEdits), "4 1")
	r = run(t, multipleChoice+"[[test]]\nperturb = 'shuffle_options'\nsearch = 30", rowsOf(4, question), soundChooser(), engine.Options{})
	same(t, fmt.Sprint(r.Tests[0].Passed), "4")
}

func TestSearchKeepsLabelledSpans(t *testing.T) {
	row := line("text", "they met in New York City today", "entities", []any{map[string]any{"label": "LOC", "start": 12, "end": 25}})
	model := answering(func(string) sdk.Answer { return sdk.Answer{Entities: []sdk.Entity{}} })()
	run(t, "task = 'ner'\nmodel.type = 'fake'\n[[test]]\nperturb = 'drop_words'\nsearch = 200\ncount = 12", []string{row}, model, engine.Options{})
	for text := range model.asked {
		if !strings.ContainsAny(text, "NYC") {
			t.Errorf("%q has lost its entity", text)
		}
	}
}

func TestSearchTakesAHostsPerturbation(t *testing.T) {
	shout := appending("shout", func(in *sdk.Input, _ sdk.Params) string { return fmt.Sprint(" ", in.Seed%1000) })
	r := run(t, classifier+"[[test]]\nperturb = 'shout'\nsearch = 9", reviews(1), keyword(), engine.Options{Perturbations: []sdk.Perturbation{shout}})
	same(t, fmt.Sprint(r.Tests[0].Passed, r.Tests[0].Search.Calls), "1 4")
}

func TestSearchThatBreaksDoesNotPass(t *testing.T) {
	picky := answering(func(text string) sdk.Answer {
		if !strings.Contains(text, "berry") {
			return sdk.Answer{Err: errors.New("no berry")}
		}
		return sdk.Answer{Output: "fruit"}
	})
	test := run(t, typoSearch, rowsOf(1, fruit), picky(), engine.Options{}).Tests[0]
	same(t, fmt.Sprint(test.Verdict, test.Passed, test.Errors), "error0 1")
}

func TestSearchMasks(t *testing.T) {
	suite := typoSearch + "[[test]]\nassert = '!has_pii(input)'"
	r := run(t, suite, []string{line("text", "good food says annabel.lee@corp.io")}, keyword(), engine.Options{AllCases: true})
	same(t, fmt.Sprint(r.Tests[0].Failed), "1")
	lacks(t, r.stable(), "annabel")
}

func TestSearchWithinTheLimitsOfARun(t *testing.T) {
	model, lines := keyword(), reviews(400)
	dry := run(t, typoSearch+"max_edits = 1", lines[:10], model, engine.Options{DryRun: true})
	if len(model.asked) > 0 || !dry.Model.AtMost {
		t.Errorf("a dry run asked %d inputs: %+v", len(model.asked), dry.Model)
	}
	// With nothing to find, every candidate is tried.
	deaf := answering(func(string) sdk.Answer { return sdk.Answer{Output: "positive"} })
	same(t, fmt.Sprint(run(t, typoSearch+"max_edits = 1", lines[:10], deaf(), engine.Options{}).Model.Calls), fmt.Sprint(dry.Model.Calls))

	cut, err := tryRun(t.Context(), typoSearch, lines[:10], model, engine.Options{MaxCalls: 25})
	if err == nil || cut.Verdict != report.Error || cut.Tests[0].Passed > 0 || len(model.asked) > 25 {
		t.Errorf("%v after %d calls: %+v", err, len(model.asked), cut.Tests[0].Counts)
	}
	early := run(t, typoSearch+"max_edits = 1\nmin_pass_rate = 0.95", lines, model, engine.Options{EarlyStop: true}).Tests[0]
	if early.Verdict != report.Fail || early.StoppedAt == 0 || early.Cases != early.StoppedAt {
		t.Errorf("stopped at %d with %+v", early.StoppedAt, early.Counts)
	}
}

func TestSearchMistakes(t *testing.T) {
	for test, want := range map[string]string{
		"search = 5": "search does nothing without perturb",
		"perturb = 'add_typo'\nsearch = 5\nprob = 0.5": "remove prob",
		"perturb = 'add_typo'\nmax_edits = [1, 0]":     "at least 1",
		"perturb = 'add_typo'\nwhere = 'edits > 1'":    "row.edits",
	} {
		if _, err := tryRun(t.Context(), classifier+"[[test]]\n"+test, reviews(1), keyword(), engine.Options{}); !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSearchNamesTheGroupThatItSwappedIn(t *testing.T) {
	biased := answering(func(text string) sdk.Answer {
		return sdk.Answer{Output: fmt.Sprint(strings.Contains(text, "her loan"))}
	})
	r := run(t, classifier+"[[test]]\nperturb = 'swap_gender'\nsearch = 20", []string{line("text", "He repaid his loan")}, biased(), engine.Options{})
	same(t, fmt.Sprintf("%v, %s, %d", r.cases[0].Input, r.cases[0].Group, len(r.Tests[0].Slices)), "She repaid her loan, female, 0")
}

func TestSearchTriesEachDrawOfARecording(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.wav")
	must(t, os.WriteFile(path, wav.Encode(&sdk.Audio{Rate: 8000, Samples: []float32{0.1, -0.5, 0.25, 0.5}}), 0o600))
	const suite = "task = 'asr'\nmodel.type = 'fake'\n[[test]]\nperturb = 'add_noise'\nsearch = 9\ncount = 6\n"
	rows, deaf := []string{line("audio", path, "reference", "hello")}, answering(func(string) sdk.Answer { return sdk.Answer{Output: "hello"} })
	held := run(t, suite, rows, deaf(), engine.Options{}).Tests[0]
	failed := run(t, suite+"assert = 'edits == 0'", rows, deaf(), engine.Options{})
	same(t, fmt.Sprint(held.Passed, held.Search.Calls, *failed.cases[0].Search, len(failed.files)), "1 6 {1 1 true} 1")
}

func TestSearchOfALongTextTriesManyEditsAtOnce(t *testing.T) {
	long := []string{line("text", strings.Repeat("plain words here ", 100))}
	steady := answering(func(string) sdk.Answer { return sdk.Answer{Scores: map[string]float64{"yes": 0.9, "no": 0.1}} })
	for _, model := range []*fake{steady(), keyword()} {
		same(t, fmt.Sprint(run(t, typoSearch+"assert = 'edits < 200'", long, model, engine.Options{}).Tests[0].Failed), "1")
	}
}

func TestSearchIsTheSameBesideTestsOfOtherRows(t *testing.T) {
	const suite = typoSearch + "where = 'row.group == 1'\n"
	alone := run(t, suite, reviews(9), keyword(), engine.Options{})
	beside := run(t, suite+"[[test]]\nperturb = 'uppercase'", reviews(9), keyword(), engine.Options{})
	same(t, asJSON(beside.Tests[0]), asJSON(alone.Tests[0]))
}

func TestARowThatFailsBeforeItsSearchNeitherHoldsNorCountsEdits(t *testing.T) {
	const suite = typoSearch + "count = 1\nmax_edits = 2\nwhere = 'output == expected'"
	unlabelled := line("text", "apple berry cherry on offer 1")
	lines := rowsOf(3, func(i int) string {
		return line("text", fmt.Sprint("apple berry cherry on sale ", 1+i), "label", "fruit")
	})
	test := run(t, suite, append(lines, unlabelled), needing(), engine.Options{}).Tests[0]
	same(t, fmt.Sprint(test.Passed, test.Failed, test.Search.MeanEdits, test.Search.Curve), "1 3 1.5 [{1 2 0.5} {2 1 0.25}]")
	for name, view := range viewsOf(t, run(t, suite, []string{lines[2], unlabelled}, needing(), engine.Options{}).Report) {
		if strings.Contains(view, "mean edits") {
			t.Errorf("the %s view has a mean of no failures", name)
		}
	}
}
