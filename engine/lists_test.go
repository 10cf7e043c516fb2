package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/text"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
	"pgregory.net/rapid"
)

const withPassages = "task = 'question-answering'\nmodel.type = 'fake'\ndata.passages = 'docs'\n"

// lockers returns a question whose answer is in the last of five passages.
func lockers(i int) string {
	var docs []any
	for j := 4; j >= 0; j-- {
		docs = append(docs, map[string]any{"id": fmt.Sprint(i, "-", j), "text": fmt.Sprintf("The code of locker L%d is c%d", 10*i+j, 70*i+j)})
	}
	return line("question", fmt.Sprintf("What is the code of locker L%d", 10*i), "docs", docs, "expected", fmt.Sprint("c", 70*i))
}

func lastWord(v any) string {
	text, _ := record.PassageText(v)
	return text[strings.LastIndex(text, " ")+1:]
}

func lastPassageWins() *fake {
	return &fake{answer: func(r sdk.Request) sdk.Answer { return sdk.Answer{Output: lastWord(r.Passages[len(r.Passages)-1])} }}
}

func soundReader() *fake {
	return &fake{answer: func(r sdk.Request) sdk.Answer {
		for _, passage := range r.Passages {
			if text, _ := record.PassageText(passage); strings.Contains(text, " "+lastWord(r.Inputs[0])+" ") {
				return sdk.Answer{Output: lastWord(text)}
			}
		}
		return sdk.Answer{Output: "unknown"}
	}}
}

// echoing answers with all of its request.
func echoing() *fake {
	return &fake{answer: func(r sdk.Request) sdk.Answer { return sdk.Answer{Output: asJSON([]any{r.Inputs, r.Lists})} }}
}

func TestTheLastPassageWinsAndShrinksToOneStep(t *testing.T) {
	const tests = withPassages + "[[test]]\nperturb = 'shuffle_passages'\ncount = 3\n" +
		"[[test]]\nperturb = ['add_distractor', 'shuffle_passages', 'add_punctuation']\nparams.passages = 3\ninputs = 'docs'\nprotect = '\\w+$'\n" +
		"assert = 'output startsWith original.output'\ncount = 3\n"
	lines := rowsOf(20, lockers)
	if r := run(t, tests, lines, soundReader(), engine.Options{Shrink: 20}); r.Verdict != report.Pass || r.Tests[0].Passed != 60 || r.Tests[1].Passed != 60 {
		t.Fatalf("the sound model: %s", r.stable())
	}
	r := run(t, tests, lines, lastPassageWins(), engine.Options{Shrink: 20})
	shrunk := 0
	for _, c := range r.cases {
		if c.Minimal == nil {
			continue
		}
		shrunk++
		last := c.Minimal.Passages[len(c.Minimal.Passages)-1]
		if lastWord(last) == c.Expected || c.Minimal.Output != lastWord(last) {
			t.Errorf("the minimal case leaves the answer last: %s", asJSON(c))
		}
		for _, e := range c.Minimal.Edits {
			if e.Kind == "" || c.Test == r.Tests[0].Name && len(c.Minimal.Edits) > 1 {
				t.Errorf("the minimal case has edits to spare: %s", asJSON(c.Minimal))
			}
		}
	}
	if r.Tests[0].Verdict != report.Fail || r.Tests[1].Verdict != report.Fail || shrunk < 35 {
		t.Errorf("got %s and %s, with %d cases shrunk", r.Tests[0].Verdict, r.Tests[1].Verdict, shrunk)
	}
}

// replayed applies a case's edits to its original passages, as the docs tell a reader to.
func replayed(original []any, edits []report.Edit) (texts []string) {
	byItem, order := map[int]string{}, []int{}
	for i, passage := range original {
		text, _ := record.PassageText(passage)
		own := slices.DeleteFunc(slices.Clone(edits), func(e report.Edit) bool { return e.List != "passages" || e.Kind != "" || e.Item != i })
		byItem[i], order = applyEdits(text, own), append(order, i)
	}
	for _, e := range edits {
		if e.List != "passages" || e.Kind == "" {
			continue
		}
		if e.Kind == "insert" {
			byItem[e.Item] = e.Text
		}
		order = slices.DeleteFunc(order, func(item int) bool { return item == e.Item })
		if _, exists := byItem[e.Item]; exists && e.Kind != "drop" {
			order = slices.Insert(order, min(e.To, len(order)), e.Item)
		}
	}
	for _, item := range order {
		texts = append(texts, byItem[item])
	}
	return texts
}

func TestEditsOfAnyChainLeadToWhatTheModelWasSent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := []string{"shuffle_passages", "add_distractor", "drop_passage", "add_typo", "uppercase", "add_context"}
		chain := rapid.SliceOfN(rapid.SampledFrom(names), 1, 4).Draw(t, "chain")
		source := fmt.Sprintf("seed = %d\n%s[[test]]\nperturb = %s\ninputs = ['question', 'passages']\nassert = 'false'", rapid.IntRange(0, 99).Draw(t, "seed"), withPassages, asJSON(chain))
		model := &fake{answer: func(r sdk.Request) sdk.Answer { return sdk.Answer{Output: r.PassagesText} }}
		for _, c := range run(t, source, rowsOf(3, lockers), model, engine.Options{Shrink: 1}).cases {
			if want := strings.Join(replayed(c.Original.Passages, c.Edits), "\n\n"); c.Output != want {
				t.Fatalf("the edits give %q: %s", want, asJSON(c))
			}
			if m := c.Minimal; m != nil && (len(m.Edits) == 0 || m.Output != strings.Join(replayed(c.Original.Passages, m.Edits), "\n\n")) {
				t.Fatalf("the minimal edits do not give the minimal input: %s", asJSON(c))
			}
		}
	})
}

func TestListsGiveOneResultInShardsAndInAnyOrder(t *testing.T) {
	s := scenario{suite: withPassages + "[[test]]\nperturb = ['add_distractor', 'shuffle_passages', 'add_typo']\ninputs = 'docs'\nprob = 0.6\ncount = 2", model: lastPassageWins}
	// More passages than the sample of distractors holds.
	lines, options := rowsOf(230, lockers), engine.Options{Shrink: 3, AllCases: true}
	whole, merged := run(t, s.suite, lines, s.model(), options), &result{}
	var err error
	merged.Report, err = engine.Merge(runShards(t, t.TempDir(), s, lines, 3, options), engine.Options{Recorder: merged})
	must(t, err)
	same(t, merged.stable(), whole.stable())

	sent := func(r *result) (all []string) {
		for _, c := range r.cases {
			all = append(all, asJSON([]any{c.Input, c.Passages}))
		}
		return slices.Sorted(slices.Values(all))
	}
	for _, one := range sent(run(t, s.suite, lines, s.model(), engine.Options{AllCases: true, Limit: 2})) {
		if !slices.Contains(sent(whole), one) {
			t.Errorf("a limit changes a variant: %s", one)
		}
	}
	slices.Reverse(lines)
	if !slices.Equal(sent(run(t, s.suite, lines, s.model(), options)), sent(whole)) {
		t.Error("the order of the rows changes the variants")
	}
}

func TestListsStopEarlyAndCompareWithABaseline(t *testing.T) {
	const tests = withPassages + "[[test]]\nperturb = ['add_distractor', 'shuffle_passages']\nmin_pass_rate = 0.8"
	lines := rowsOf(400, lockers)
	if early := run(t, tests, lines, lastPassageWins(), engine.Options{EarlyStop: true}).Tests[0]; early.StoppedAt == 0 || early.Verdict != report.Fail {
		t.Errorf("got %s, stopped at %d", early.Verdict, early.StoppedAt)
	}
	before, after := run(t, tests, lines[:40], soundReader(), engine.Options{}), run(t, tests, lines[:40], lastPassageWins(), engine.Options{})
	if c := compared(t, before, after); c.Tests[0].Change != report.Worse {
		t.Errorf("got %s", asJSON(c))
	}
	if c := compared(t, after, after); c.Tests[0].Change == report.Worse {
		t.Errorf("a run is worse than itself: %s", asJSON(c))
	}
}

func turn(role string, content any) map[string]any {
	return map[string]any{"role": role, "content": content}
}

func TestOnlyTheUsersTurnsOfAChatChange(t *testing.T) {
	picture := map[string]any{"type": "image_url", "image_url": "a.png"}
	chat := func(first, last string) []any {
		return []any{
			turn("system", "be brief"), turn("user", first), turn("assistant", "hello"), turn("tool", "sunny"),
			turn("user", []any{picture, map[string]any{"type": "text", "text": last}}),
		}
	}
	row := line("messages", append(chat("hi", "what now"), turn("assistant", "go out")))
	for setting, want := range map[string][]any{"": chat("hi", "WHAT NOW"), "turns = 'all'": chat("HI", "WHAT NOW")} {
		model := &fake{answer: func(r sdk.Request) sdk.Answer { return sdk.Answer{Output: asJSON(r.Messages)} }}
		const rule = "assert = 'input != \"WHAT NOW\" || messages != row.messages[:5] || original.messages == messages || row.messages[5].content != expected'\n"
		r := run(t, "model.type = 'fake'\n[[test]]\nperturb = 'uppercase'\n"+rule+setting, []string{row}, model, engine.Options{})
		if len(r.cases) != 1 || r.cases[0].Verdict != report.Fail {
			t.Fatalf("%q: expressions do not see the chat as it was sent: %s", setting, r.stable())
		}
		c := r.cases[0]
		if c.Output != asJSON(want) || asJSON(c.Messages) != asJSON(want) || c.Expected != "go out" || c.Edits[0].List != "messages" || c.Edits[0].Item != 4 {
			t.Errorf("%q: got %s", setting, asJSON(c))
		}
	}
}

func TestTheLastTurnOfAFineTuningFileIsExpected(t *testing.T) {
	lines := []string{
		line("messages", []any{turn("", "no role"), turn("assistant", "positive")}),
		line("messages", []any{turn("user", "a good film"), turn("assistant", "positive")}),
		line("messages", []any{map[string]any{"from": "human", "value": "a dull film"}, map[string]any{"from": "gpt", "value": "positive"}}),
		line("messages", []any{turn("system", "no user")}),
	}
	r := run(t, classifier+"[[test]]\nthreshold = 'accuracy == 1'", lines, keyword(), engine.Options{})
	if got := r.Tests[0]; got.Passed != 1 || got.Failed != 1 || got.Errors != 2 || !strings.Contains(r.cases[2].Message, "no turn with the role user") {
		t.Errorf("got %s", r.stable())
	}
}

func TestRolesAreReadInAnyCase(t *testing.T) {
	lines := []string{
		line("messages", []any{turn("user", "a dull film"), turn("User ", "a good film"), turn("ASSISTANT", "positive")}),
		line("messages", []any{turn("Human", "a good film"), turn("Assistant", "positive")}),
	}
	r := run(t, classifier+"[[test]]\nassert = 'input == \"a good film\" and expected == \"positive\" and last(messages).role == \"user\"'", lines, keyword(), engine.Options{})
	if r.Tests[0].Passed != 2 {
		t.Errorf("got %s", r.stable())
	}
}

func TestAColumnNamedMessagesIsNoChatWhereItWasAnInputOrBesideOne(t *testing.T) {
	for _, test := range []struct{ data, row, want string }{
		{"", line("messages", "good day"), "good day"},
		{"", line("messages", []any{"good day", "to you"}), "good day to you"},
		{"", line("messages", []any{turn("user", "old")}, "prompt", "new"), "new"},
		{"data.input = 'messages.0.content'\n", line("messages", []any{turn("user", "one"), turn("user", "two")}), "one"},
	} {
		r := run(t, test.data+"model.type = 'fake'\n[[test]]\nassert = 'false'", []string{test.row}, echoing(), engine.Options{})
		if want := asJSON([]any{[]string{test.want}, sdk.Lists{}}); r.cases[0].Output != want {
			t.Errorf("%s: got %s", test.row, r.cases[0].Output)
		}
		if noted := strings.Contains(asJSON(r.Report), "joined by spaces"); noted != strings.Contains(test.row, "to you") {
			t.Errorf("%s: a note on joining: %v", test.row, noted)
		}
	}
}

func TestListsAreMaskedAfterTyposAndInOtherRows(t *testing.T) {
	lines := rowsOf(6, func(i int) string {
		address := fmt.Sprintf("annabelle%d@clinicmail.org", i)
		docs := []any{map[string]any{"text": "Write to " + address + " today", "author": address}, "Nothing else"}
		return line("messages", []any{turn("system", "You serve "+address), turn("user", "I am "+address)}, "docs", docs)
	})
	const source = "model.type = 'fake'\ndata.passages = 'docs'\n[[test]]\nperturb = ['add_distractor', 'keyboard_noise']\ninputs = ['messages', 'passages']\nassert = '!has_pii(output) && false'"
	r := run(t, source, lines, echoing(), engine.Options{Shrink: 6})
	if all := r.stable(); len(r.cases) != 6 || strings.Contains(all, "nabe") || strings.Contains(all, "icma") {
		t.Errorf("an address shows in %s", all)
	}
}

func TestACaseShowsItsListsAsADiff(t *testing.T) {
	const source = "model.type = 'fake'\ndata.passages = 'docs'\n[[test]]\nassert = 'false'\ninputs = 'docs'\n" +
		"perturb = [{name = 'drop_passage', params.position = 'first'}, {name = 'replace', params.table = {two = 'too'}}, " +
		"{name = 'add_distractor', params = {position = 'last', texts = 'four'}}]"
	r := run(t, source, []string{line("question", "Which?", "docs", []any{"one", "it is two", "three"})}, keyword(), engine.Options{})
	var page strings.Builder
	must(t, text.Write(&page, r.Report, text.Options{}))
	got := strings.Join(strings.Fields(page.String()), " ")
	if want := "input Which? - passage 1 one - passage 2 it is [two] + passage 1 it is [too] passage 2 three + passage 3 four"; !strings.Contains(got, want) {
		t.Errorf("got %s", page.String())
	}
}

func TestMistakesAboutLists(t *testing.T) {
	for source, want := range map[string]string{
		"[[test]]\nperturb = 'shuffle_passages'":                                           `passages = "..." under [data]`,
		"[[test]]\nperturb = 'add_typo'\nturns = 'all'":                                    "turns is for a test that perturbs a chat",
		"data.passages = 'docs'\n[[test]]\nperturb = 'add_typo'\ninputs = 'options'":       `inputs names "options"`,
		"data.passages = 'texts'\n[[test]]\nperturb = 'add_typo'":                          `"texts"`,
		"data.passages = 'docs'\n[[test]]\nperturb = 'drop_passage'\nparams.passages = 0":  "from 1 to 100",
		"data.passages = 'docs'\ndata.input = 'docs'\n[[test]]\nperturb = 'add_typo'":      "leave it out of input",
		"data.messages = 'docs'\ndata.input = 'question'\n[[test]]\nperturb = 'uppercase'": "last user turn is the input",
	} {
		_, err := tryRun(t.Context(), "model.type = 'fake'\n"+source, rowsOf(1, lockers), echoing(), engine.Options{})
		if !errors.Is(err, engine.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
