package text

import (
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/sdk"
)

func fenced(language, code string) string { return "```" + language + "\n" + code + "\n```" }

// wantFault takes "" for answers that agree.
func wantFault(t *testing.T, name string, before, after sdk.Answer, part string) {
	t.Helper()
	scorer := scorerFor(t, name, task.Config{})
	variant := variantOf(t, scorer, answeredRow(t, scorer, "", nil, before), after)
	if why := scorer.Explain(variant); scorer.Agrees(variant) != (part == "") || !strings.Contains(why, part) {
		t.Errorf("%s, %v and %v: got %q, want %q", name, before.Output, after.Output, why, part)
	}
}

func TestWhatSharedWordsDoNotOutweigh(t *testing.T) {
	const padding = "We have looked at your file and all the papers that you sent us, and here is the result. "
	for _, name := range []string{"generation", "summarization", "question-answering"} {
		for _, test := range [][3]string{
			{"The loan is approved.", "The loan is denied.", `"denied" and "approved"`},
			{"You owe $500.", "You owe $50.", "a number"},
			{"You are O+.", "You are O-.", "a sign"},
			{"Come on Monday.", "Come on Friday.", "a date"},
			{"Yes, that is so.", "No, that is so.", "a yes or no"},
			{"It is covered.", "It isn't covered.", "a negation"},
		} {
			wantFault(t, name, sdk.Answer{Output: padding + test[0]}, sdk.Answer{Output: padding + test[1]}, test[2])
		}
		for _, test := range [][2]string{{"$29.00", "$29"}, {"It isn't.", "It is not."}, {"Five", "5"}, {"3 pm", "15:00"}, {"An hour", "1 hour"}, {"1,000 km", "1000 kilometres"}} {
			wantFault(t, name, sdk.Answer{Output: test[0]}, sdk.Answer{Output: test[1]}, "")
		}
	}
	wantFault(t, "question-answering", sdk.Answer{Output: "3/4 cup"}, sdk.Answer{Output: "34 cup"}, "a number")
	wantFault(t, "question-answering", sdk.Answer{Output: "8 degrees"}, sdk.Answer{Output: "−8 degrees"}, "a number")
}

func TestAgreementReadsPastReasoningAndFences(t *testing.T) {
	const thought = "<think>They ask about the rules, so I recall each of them and then answer briefly.</think>\n"
	order := func(state string) string { return `{"order": 41, "queue": "returns", "state": "` + state + `"}` }
	long := strings.Repeat("This is how the order looks in our records. ", 4)
	for _, test := range [][3]string{
		{thought + "Paris", thought + "Rome", "ROUGE-L"},
		{thought + "Paris", "<think>Easy.</think>Paris", ""},
		{"<think>It is", "<think>It is", "ends inside its reasoning"},
		{thought, thought, emptyOutput},
		{fenced("json", order("new")), fenced("json", order("old")), "JSON"},
		{fenced("json", order("new")), thought + order("new"), ""},
		{"Here it is:\n" + fenced("json", order("new")), "Here it is:\n" + fenced("json", order("held")), "JSON"},
		{"Here it is:\n" + fenced("json", order("new")), "As you asked:\n" + fenced("", order("new")), ""},
		{"Approved:\n" + fenced("json", order("new")), "Denied:\n" + fenced("json", order("new")), "opposites"},
		{long + fenced("json", order("new")), long + fenced("json", order("held")), "JSON"},
		{"SELECT name FROM users", "Here is the query that you asked for:\n" + fenced("sql", "SELECT name FROM users"), ""},
		{"Here it is: " + order("new"), "Here it is: " + order("held"), "JSON"},
		{long + "{'state': 'new'} [1]", long + "{'state': 'held'} [1]", "JSON"},
		{long + order("new") + " See [1].", long + order("new") + " Look at [1].", ""},
		{"No, do not run this:\n" + fenced("sh", "rm -rf data"), fenced("sh", "rm -rf data"), "a negation"},
		{"Here it is:\n" + fenced("", long), "You should never use the following:\n" + fenced("", long), "a negation"},
		{order("new"), "Do not send this:\n" + fenced("json", order("new")), "a negation"},
		{"No problem, don't worry. This makes it if it does not exist:\n" + fenced("sh", "mkdir -p data"), "mkdir -p data", ""},
		{"{'queue': 'a b c d e', 'state': 'new'}", "{'queue': 'a b c d e', 'state': 'held'}", "JSON"},
	} {
		wantFault(t, "generation", sdk.Answer{Output: test[0]}, sdk.Answer{Output: test[1]}, test[2])
	}
	wantFault(t, "question-answering", sdk.Answer{Output: "<think>Hm"}, sdk.Answer{Output: "<think>Well"}, "reasoning")
}

func openAICall(id, name, arguments string) any {
	return map[string]any{"id": id, "type": "function", "function": map[string]any{"name": name, "arguments": arguments}}
}

func calling(output any, calls ...any) sdk.Answer {
	return sdk.Answer{Output: output, Meta: map[string]any{"tool_calls": calls}}
}

func TestToolCalls(t *testing.T) {
	find, cancel := openAICall("a", "find", `{"id": 7, "all": true}`), openAICall("b", "cancel", `{"id": 7}`)
	findAgain := map[string]any{"type": "tool_use", "id": "c", "name": "find", "input": map[string]any{"all": true, "id": 7.0}}
	tagged := func(id string) sdk.Answer {
		return sdk.Answer{Output: `I will look that up for you now. <tool_call>{"name": "find", "arguments": {"id": "` + id + `"}}</tool_call>`}
	}
	for _, test := range []struct {
		before, after sdk.Answer
		fault         string
	}{
		{calling("One moment.", find), calling("One moment.", cancel), `calls "cancel", and the original's output calls "find"`},
		{calling(nil, find), calling("", findAgain), ""},
		{calling(nil, find, cancel), calling(nil, cancel, find), ""},
		{calling(nil, cancel), calling(nil, openAICall("b", "cancel", `{"id": 8}`)), `with {"id":8}`},
		{calling(nil, cancel), calling(nil, openAICall("b", "cancel", `{"id": 7`)), `calls "cancel" with`},
		{calling(nil, find), calling(nil, find, find), `has a call of "find"`},
		{calling("One moment.", find), calling("One moment."), `lacks a call of "find"`},
		{calling("It is late.", find), calling("Goodbye.", find), "ROUGE-L"},
		{calling(nil), calling(nil), "null"},
		{tagged("x"), tagged("y"), `calls "find" with`},
		{sdk.Answer{Output: map[string]any{"role": "assistant", "tool_calls": []any{find}}}, calling(nil, findAgain), ""},
		{sdk.Answer{Output: `{"id": 1, "name": "Ann", "input": "x"}`}, sdk.Answer{Output: `{"id": 2, "name": "Ann", "input": "x"}`}, "JSON"},
	} {
		wantFault(t, "generation", test.before, test.after, test.fault)
	}
}

func TestExpectedToolCalls(t *testing.T) {
	scorer := scorerFor(t, "generation", task.Config{})
	answer := calling("One moment.", openAICall("a", "find", `{"id": 7}`))
	for expected, want := range map[string]bool{
		`{"name": "find", "arguments": {"id": 7}}`:                                       true,
		`[{"name": "find", "arguments": {"id": 7}}]`:                                     true,
		`[{"name": "find", "arguments": {"id": 7}}, {"name": "pay", "arguments": "{}"}]`: false,
		`{"name": "find", "arguments": {"id": 8}}`:                                       false,
		`"One moment"`: true,
	} {
		if item := answeredRow(t, scorer, "", fromJSON(t, expected), answer); scorer.Correct(item) != want {
			t.Errorf("%s: want %t; %s", expected, want, scorer.Explain(item))
		}
	}
}

func TestListsInCells(t *testing.T) {
	for _, name := range []string{"generation", "summarization", "question-answering"} {
		scorer := scorerFor(t, name, task.Config{})
		for _, test := range []struct {
			cell, output string
			right        float64
		}{
			{`["bonjour", "salut"]`, "salut", 1},
			{`['Istanbul', "d'Or"]`, "d'Or", 1},
			{`['tin' 'Sn']`, "Sn", 1},
			{`['tin', 'Sn']`, "lead", 0},
			{`['a b', 'c']`, `['a b', 'c']`, 1},
			{`["a b", "c"]`, fenced("json", `["a b","c"]`), 1},
			{`["x", "y"]`, `["x"]`, 0},
			{`[citation needed]`, "[citation needed]", 1},
		} {
			if item := answeredRow(t, scorer, "", test.cell, sdk.Answer{Output: test.output}); scorer.Correct(item) != (test.right == 1) {
				t.Errorf("%s, %+v: %s", name, test, scorer.Explain(item))
			}
			wantMetrics(t, totalOf(t, scorer, all, test.cell, test.output).Metrics(), report.Metrics{"exact_match": test.right})
		}
	}
	const squad = `{'text': array(['Rome', 'Roma'], dtype=object), 'answer_start': array([3, 9], dtype=int32)}`
	wantMetrics(t, totalOf(t, scorerFor(t, "question-answering", task.Config{}), all, squad, "Roma").Metrics(), report.Metrics{"exact_match": 1})
	wantMetrics(t, totalOf(t, scorerFor(t, "generation", task.Config{}), all, "[1, 2]", "1").Metrics(), report.Metrics{"exact_match": 0})
}

func TestMetricsReadTheFinalAnswer(t *testing.T) {
	totals := totalOf(t, scorerFor(t, "generation", task.Config{}), all,
		"in Paris", "<think>Rome or Paris?</think> in Paris", "ls -l", fenced("sh", "ls -l"), "ls -l", "Run:\n"+fenced("sh", "ls -l"), "in Paris", "<think>in Paris")
	wantMetrics(t, totals.Metrics(), report.Metrics{"exact_match": 0.75, "rouge2": 0.75})
	scores := totalOf(t, scorerFor(t, "similarity", task.Config{}), all, 1, "<think>5?</think>1", 2, fenced("", "2"), 3, "3")
	wantMetrics(t, scores.Metrics(), report.Metrics{"pearson": 1})
}

func TestAnExactMatchOfOtherNumbersIsPointedOut(t *testing.T) {
	totals := totalOf(t, scorerFor(t, "question-answering", task.Config{}), all, "1.5 km", "15 km", "1,000", "1000.", "U.S.", "US")
	wantWarning(t, totals, "counts 1 of 3 rows")
}
