package record

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func offering(texts ...string) *Lists {
	lists := NewLists()
	for i, text := range texts {
		lists.Options = append(lists.Options, Entry{Text: text, From: i})
	}
	return lists
}

func cities() *Lists { return offering("London", "Paris", "New York", "York") }

func TestExpectedOptions(t *testing.T) {
	numbers := []string{"0", "4", "2", "6"}
	for _, c := range []struct {
		options, given []string
		value          any
		as, want       string
	}{
		{value: "B", want: "B"}, {value: " b ", want: "B"}, {value: "(C)", want: "C"},
		{value: 1.0, want: "B"}, {value: 0, want: "A"}, {value: "3", want: "D"}, {value: "1.0", want: "B"},
		{value: "Paris", want: "B"}, {value: "york", want: "D"},
		{value: "", want: "<nil>"}, {value: -1.0, want: "<nil>"},
		{value: "2", given: []string{"1", "2", "3", "4"}, want: "B"},
		{value: 4.0, want: `expected_as = "index_from_1"`}, {value: "4", as: asIndexFromOne, want: "D"},
		{value: 0.0, as: asIndexFromOne, want: "not an index from 1"},
		{value: "E", want: "neither"}, {value: "Rome", want: "neither"}, {value: 1.5, want: "neither"},
		{value: []any{"A", "B"}, want: "not one option"}, {value: "Paris", as: asLetter, want: "not the letter"},
		{options: numbers, value: 2.0, want: "C"}, {options: numbers, value: "2", want: "C"}, {options: numbers, value: "6", want: "D"},
		{options: numbers, value: 6.0, want: `expected_as = "text"`}, {options: numbers, value: 6.0, as: asText, want: "D"},
		{options: []string{"1", "2", "3"}, value: "1", want: "ambiguous"}, {options: []string{"1", "2", "3"}, value: "1", as: asIndex, want: "B"},
		{options: []string{"-1", "1"}, value: "-1", want: "A"},
		{options: []string{"B", "A"}, value: "A", want: "ambiguous"}, {options: []string{"B", "A"}, value: "A", as: asText, want: "B"},
		{options: []string{"the", "a"}, value: "A", want: "A"},
		{options: []string{"CO", "Co"}, value: "Co", want: "B"}, {options: []string{"CO", "Co"}, value: "co", want: "neither"},
	} {
		item := Item{Lists: cities(), Expected: c.value, ExpectedAs: c.as}
		if c.options != nil {
			item.Lists = offering(c.options...)
		}
		item.Lists.GivenLabels = c.given
		if err := expectChoice(&item); err != nil {
			if len(c.want) == 1 || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%+v: %v", c, err)
			}
		} else if fmt.Sprint(item.Expected) != c.want {
			t.Errorf("%+v: got %v", c, item.Expected)
		}
	}
}

func labelChosen(lists *Lists, output any, recorded bool) string {
	item := Item{Lists: lists, Recorded: recorded}
	item.Answer.Output = output
	if _ = readChoice(&item); item.Choice == nil {
		return ""
	}
	return lists.Label(item.Choice.From)
}

func TestRepliesAsTheyAreWritten(t *testing.T) {
	for want, replies := range map[string][]string{
		"B": {
			"B", "b", " B.\n", "(B)", "B)", "[B]", "**B**", "**B.**", "`B`", `"B"`, "(b) Paris", "B. Paris", "B: Paris", "B - Paris", "B Paris", "B (Paris)",
			"Paris", "paris.", "**Paris**", "Option B", "The answer is B.", "The answer is (B).", "the answer is: b", "Answer: B", "**Answer:** B", "**Answer**: B",
			"ANSWER: $B$", "The correct answer is **B) Paris**.", "The correct option is B, because it lies on the Seine.", "The answer is Paris.", "The answer is:\n\nB. Paris",
			"B is correct.", "Option B is the right one", "Paris is the correct answer.", "I would choose B.", "I'd go with option B", "B, because it is the capital",
			"B. Paris, a city on the Seine", "B\n\nLondon is in England.", "It's B.", "The capital of France is Paris.", "Paris is the capital.", `So we get \boxed{B}`, `$\boxed{\text{B}}$`,
			"<answer>B</answer>", `{"answer": "B"}`, "```json\n{\"why\": \"not A\", \"answer\": \"Paris\"}\n```", "<think>A? The answer is A.</think>B", "答案是B。",
			"A. London is in England.\nB. Paris is in France.\nThe answer is B.", "Since it is not A, the answer is B.", "The answer is A. No, wait. Final answer: B",
			"A good question. The answer is B.", "The answer is B. A wrong answer is C.", "A: incorrect\nB: correct\nAnswer: B",
		},
		"C": {"New York", "C. New York", "The answer is New York.", "It is New York."},
		"D": {"York", "The answer is York"},
		"": {
			"", " ", "E", "Rome", "2", "I don't know.", "A or B", "A, B", "A and C", "A/B", "(A) or (B)", "Paris or London", "The answer is A or B.", "The answer is B, or maybe C.",
			"B. London", "(a) Paris", "The answer is B. London", "A city in France", "The answer is a city in France.", "As an AI, I cannot say", "Both", "B-52", "a.m.",
			"Not B", "The answer is not B.", "It is not Paris.", "I don't think the answer is B.", "If the answer is B, I am lost", "B is wrong", "B. is incorrect",
			"A. London\nB. Paris\nC. New York\nD. York", "A) London B) Paris", "The answer is A. The answer is B.", "A. The answer is B.", "A\nB",
			"<think>The answer is B", "London is big, and the capital is Paris.", "Parisian", "Paris is not it.", "Paris is larger than York.", `{"letter": "B"}`, `["A", "B"]`,
		},
	} {
		for _, reply := range replies {
			if got := labelChosen(cities(), reply, false); got != want {
				t.Errorf("%q: got %q, want %q", reply, got, want)
			}
		}
	}
}

func TestAnAnswerThatIsTakenBackIsNotChosen(t *testing.T) {
	for want, replies := range map[string][]string{
		"": {
			"B (Paris) is incorrect.", "B) is false, leaving York", "B. Paris is not the capital.", "**B. Paris** isn't right", "B. No, wait: C.", "B. No, C.",
			"The answer is B. Wait, that's wrong. It is C.", "The answer is B. Wait, that's wrong.", "The answer is B.\n\nCorrection: C.", "B\n\n**Correction:**\nC",
			"Answer: B\n\nWait, actually it's C.", "B\n\nActually, on reflection, York.", "The answer is B. However, it lies in England, so A.",
			"B. Paris is in France, so it is wrong.\nThat leaves C.", "Final answer: B. Oops, I meant (D).", "Paris. Hmm, wait, the capital is London.",
			"It is B. Sorry, C.", "B. Wait... it should be C, because of the river.",
		},
		"B": {
			"B. Paris. A is incorrect because it is in England.", "B. Paris. The capital of England is London.", "B. Paris is not the largest, but it is the capital.",
			"B. Paris is not in England.", "The answer is B, which is false.", "B. It is in France, so A is wrong.", "B. It is in France, so (A) can be ruled out.",
			"B. Wait, is it C? No, B.", "B. Wait, that's wrong. No, it is B.", "2 + 2 is 5. Wait, that's wrong. The answer is B.", "So A. Wait, no. The answer is B.",
			"B. Actually, the capital of England is London.", "B. He moved there after leaving London.", "B. It is so a city.", "B. Waiters there hate London.",
			"B. Wait, let me check: the capital of England is London.", "Answer: B\nLondon? No, this is incorrect.", "B. The wait is long, and the next stop is London.",
			"A (London) is incorrect. The answer is B.", "The answer is B.\nWhy: no, A. London is in England.", "B. The one that people mistake it for is London.",
		},
	} {
		for _, reply := range replies {
			if got := labelChosen(cities(), reply, false); got != want {
				t.Errorf("%q: got %q, want %q", reply, got, want)
			}
		}
	}
}

func TestAStepOfTheWorkingIsNoRetraction(t *testing.T) {
	sums, yesOrNo := offering("3", "6", "4"), offering("Yes", "No")
	for reply, lists := range map[string]*Lists{
		"The answer is B. We take 1 from 4, which leaves 3. Then double it.": sums,
		"B. x = 4 - 1, so 3. Doubling gives 6.":                              sums,
		"The answer is B. Wait, let me verify: 3+1 is 4. Good.":              sums,
		"B) No. That's wrong; it is a mammal.":                               yesOrNo,
	} {
		if got := labelChosen(lists, reply, false); got != "B" {
			t.Errorf("%q: got %q", reply, got)
		}
	}
	if got := labelChosen(sums, "The answer is 6. Wait, no, it's 4.", false); got != "" {
		t.Errorf("got %q for an answer that was taken back", got)
	}
}

func TestFalseMayBeTheAnswer(t *testing.T) {
	for _, c := range []struct {
		question, reply string
		lists           *Lists
	}{
		{"Which of these is NOT in England?", "B (Paris) is incorrect.", cities()},
		{"Which statement is false?", "B) is false.", cities()},
		{"Is it round?", "B) False", offering("True", "False")},
		{"Is it round?", "B. False. The claim is false.", offering("True", "False")},
		{"The sum", "B) is incorrect", offering("is correct", "is incorrect")},
	} {
		item := Item{Inputs: []string{c.question}, Lists: c.lists}
		item.Answer.Output = c.reply
		if _ = readChoice(&item); item.Choice == nil || item.Choice.From != 1 {
			t.Errorf("%q: got %v", c.reply, item.Choice)
		}
	}
}

func TestRepliesAmongOptionsThatLookLikeLabels(t *testing.T) {
	numbered, roman := offering("2", "2.5", "1"), offering("yes", "no", "maybe")
	numbered.Labels, roman.Labels = "1", "I"
	for _, c := range []struct {
		lists    *Lists
		output   any
		recorded bool
		want     string
	}{
		{lists: numbered, output: "2", want: "2"}, {lists: numbered, output: "2.5", want: "2"}, {lists: numbered, output: "1. 2", want: "1"},
		{lists: numbered, output: "The answer is 3.", want: "3"}, {lists: numbered, output: "B"}, {lists: numbered, output: "2.75"},
		{lists: roman, output: "II", want: "II"}, {lists: roman, output: "(iii)", want: "III"}, {lists: roman, output: "I think so"}, {lists: roman, output: "No.", want: "II"},
		{lists: offering("a cat", "A dog"), output: "A dog", want: "B"}, {lists: offering("the", "a"), output: "a", want: "B"},
		{lists: offering("tin", "zinc", "A and B"), output: "C. A and B", want: "C"}, {lists: offering("tin", "zinc", "A and B"), output: "The answer is A and B.", want: "C"},
		{lists: offering("1", "1.5", "15"), output: "The answer is 1.5.", want: "B"}, {lists: offering("5", "-5"), output: "B. -5", want: "B"},
		{lists: offering("5", "-5"), output: "A. -5"},
		{lists: cities(), output: 1.0, want: "B"}, {lists: cities(), output: 7.0}, {lists: cities(), output: nil},
		{lists: cities(), output: "1", recorded: true, want: "B"}, {lists: offering("1", "2"), output: "1", recorded: true},
	} {
		if got := labelChosen(c.lists, c.output, c.recorded); got != c.want {
			t.Errorf("%v among %v: got %q, want %q", c.output, c.lists.Options, got, c.want)
		}
	}
}

func TestAnOptionAsShownIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfNDistinct(rapid.StringMatching(`[k-z]{5,8}( [k-z]{5,8}){0,2}\.?`), 2, 30, func(s string) string { return strings.TrimSuffix(s, ".") })
		lists := offering(texts.Draw(t, "options")...)
		lists.Labels = rapid.SampledFrom([]string{"A", "a", "1", "I"}).Draw(t, "labels")
		lists.Pattern = rapid.SampledFrom([]string{"A. ", "A) ", "(A) ", "A: ", "[A] "}).Draw(t, "pattern")
		place := rapid.IntRange(0, len(lists.Options)-1).Draw(t, "place")
		label, text := lists.Label(place), lists.Options[place].Text
		for _, reply := range []string{label, text, lists.Lead(place), lists.Lead(place) + text, "The answer is " + label + ".", "Answer: " + lists.Lead(place) + text} {
			if got := lists.chosen(reply); got != place {
				t.Fatalf("%q is option %d, not %d", reply, got, place)
			}
		}
		if all := lists.Request().OptionsText; lists.chosen(all) != none {
			t.Fatalf("the whole list %q names an option", all)
		}
		if got := lists.chosen(rapid.String().Draw(t, "noise")); got < none || got >= len(lists.Options) {
			t.Fatalf("got the place %d", got)
		}
	})
}
