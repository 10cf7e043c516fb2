package engine_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules"
)

// A later -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// runFindings lists, for each line, what a run does not pass: test, verdict and span in code points.
func runFindings(t failer, policy string, lines []string) [][]string {
	t.Helper()
	found := make([][]string, len(lines))
	for _, c := range run(t, "data.format = 'jsonl'\n"+policy, lines, nil, engine.Options{}).cases {
		found[c.Row-1] = append(found[c.Row-1], findingText(c.Test, string(c.Verdict), c.Span))
	}
	return found
}

// checkFindings is the same from package rules, given each line as encoding/json decodes it. It also
// checks that the line as it is gets the same findings, and the same further spans.
func checkFindings(t failer, policy string, lines []string, useNumber bool) [][]string {
	t.Helper()
	compiled, err := rules.Compile("suite.toml", []byte(policy))
	must(t, err)
	found := make([][]string, len(lines))
	for i, line := range lines {
		var record map[string]any
		decoder := json.NewDecoder(strings.NewReader(line))
		if useNumber {
			decoder.UseNumber()
		}
		must(t, decoder.Decode(&record))
		ofMap, ofBytes := compiled.Check(t.Context(), record), compiled.DecideJSON(t.Context(), []byte(line)).Violations
		found[i] = violationTexts(t, ofMap)
		sameSpans := slices.EqualFunc(ofMap, ofBytes, func(a, b rules.Violation) bool { return slices.Equal(a.Spans(), b.Spans()) })
		if raw := violationTexts(t, ofBytes); !slices.Equal(raw, found[i]) || !sameSpans {
			t.Fatalf("%s\n%s\nas a map it gives %q, and as JSON %q; the same spans: %v", policy, line, found[i], raw, sameSpans)
		}
	}
	return found
}

func violationTexts(t failer, violations rules.Violations) (texts []string) {
	t.Helper()
	for _, v := range violations {
		var span *report.Span
		must(t, json.Unmarshal([]byte(asJSON(v.Span)), &span))
		texts = append(texts, findingText(v.Test, string(v.Verdict), span))
	}
	return texts
}

func findingText(test, verdict string, span *report.Span) string {
	if span == nil {
		return test + " " + verdict
	}
	return fmt.Sprintf("%s %s %d-%d", test, verdict, span.Start, span.End)
}

func TestARecordReadsTheSameInARunAndInAPolicy(t *testing.T) {
	const noRefund = "[[test]]\nname = 't'\noperator = 'not_contains'\nvalue = 'refund'\n"
	asserting := func(expression string) string { return "[[test]]\nname = 't'\nassert = '" + expression + "'\n" }
	for name, c := range map[string]struct{ policy, line, want string }{
		"a hyphen for an underscore": {noRefund + `where = '(row.user_tier ?? "") == "free"'`, `{"user-tier":"free","output":"a refund"}`, "t fail 2-8"},
		"JSON in a text":             {noRefund + `where = '(row.ctx.tier ?? "") == "free"'`, `{"ctx":"{\"tier\":\"free\"}","output":"a refund"}`, "t fail 2-8"},
		"an index in brackets":       {"data.output = 'choices[0].message.content'\n" + noRefund, `{"choices":[{"message":{"content":"Hello"}}]}`, ""},
		"an index from the end":      {"data.output = 'messages.-1.content'\n" + noRefund, `{"messages":[{"content":"Hi"},{"content":"é refund"}]}`, "t fail 2-8"},
		"an address after a comma":   {asserting(`all(urls(output), url_host(#) == "a.test")`), `{"output":"é http://a.test/,http://b.test"}`, "t fail 17-30"},
		"a usual name":               {noRefund, `{"Response":"refund"}`, "t fail 0-6"},
		"the score of the label":     {"task = 'classification'\n" + asserting("score >= 0.5"), `{"output":"pos","scores":{"pos":0.9}}`, ""},
		"a comma that may group":     {asserting("float(row.amount) > 0"), `{"amount":"2,500","output":""}`, "t fail"},
		"a decimal comma":            {asserting("row.amount == 2.5"), `{"amount":"2,5","output":""}`, ""},
		"one cell under two names":   {"task = 'similarity'\n" + asserting("row.score == expected && expected == 2.5"), `{"score":"2,500","output":1}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			lines := []string{c.line}
			inRun, inCheck := runFindings(t, c.policy, lines)[0], checkFindings(t, c.policy, lines, false)[0]
			if strings.Join(inRun, ", ") != c.want || !slices.Equal(inRun, inCheck) {
				t.Errorf("a run finds %q and a policy %q, want %q", inRun, inCheck, c.want)
			}
		})
	}
}

// awkwardTests each read a column in another way.
var awkwardTests = []string{
	"operator = 'not_contains'\nvalue = 'refund'",
	"operator = 'not_icontains'\nvalue = 'CAFÉ'\nwhere = '(row.user_tier ?? \"\") == \"free\"'",
	"operator = 'not_matches'\nvalue = '\\d+,\\d+'\nwhere = 'row.ctx.user_tier == \"free\"'",
	"operator = 'not_contains'\nvalue = 'e'\ncolumn = 'ctx.notes.-1'",
	"operator = 'equals'\nvalue = 'free'\ncolumn = 'user tier'",
	"assert = 'not has_pii(output)'",
	"assert = 'all(urls(output), url_host(#) == \"example.com\")'",
	"assert = 'len(output) <= 12'",
	"assert = 'output == expected'",
	"assert = 'output contains input'",
	"assert = 'row.amount > 2'",
	"assert = 'row.amount == row.ctx.amount'",
	"assert = 'row.ctx.notes[0] != nil'",
	"assert = 'score >= 0.5'",
	"assert = '(scores?.pos ?? 0) < 0.5'",
	"compare = 'lower(string(output))'",
}

var awkwardValues = []string{
	`"free"`, `"Free "`, `"pos"`, `"a refund"`, `"caf\u00e9 \ud83d\ude00 refund"`, `"Café, 2,500 to ann@example.com"`, `""`, `" "`, `"a\nb\t\"c\""`,
	`"é https://example.com,http:\/\/a.test ftp://b.test"`,
	`"2,500"`, `"2,5"`, `" 3 "`, `"1e3"`, `"NaN"`, `"true"`, `"null"`, `3`, `2.50`, `-0.0`, `1e2`, `0.9`, `true`, `null`,
	`[]`, `["a", "refund"]`, `[1, null]`, `{}`, `{"text": "refund"}`, `"[\"refund\"]"`, `"{\"a\": 1}"`, `"{broken"`,
}

func spelling(t *rapid.T, name string) string {
	forms := []string{name, name, strings.ToUpper(name), " " + name, strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(name, "_", " ")}
	return asJSON(rapid.SampledFrom(forms).Draw(t, "spelling of "+name))
}

// awkwardRecords returns lines that spell their keys in one way, as the rows of a file do, with the
// keys of [data] that they need.
func awkwardRecords(t *rapid.T, task string) (data string, lines []string) {
	place := rapid.SampledFrom([]struct{ path, key, around string }{
		{"", "output", "%s"}, {"", "prediction", "%s"}, {"model_reply", "model_reply", "%s"}, {"a.b", "a.b", "%s"},
		{"choices[0].message.content", "choices", `[{"message": {"Content": %s}}, 1]`},
		{"messages.-1.content", "messages", `[{"content": "refund"}, {"content": %s}]`},
	}).Draw(t, "output")
	if place.path != "" {
		data = fmt.Sprintf("data.output = %q\n", place.path)
	}
	keys := map[string]string{}
	for _, name := range []string{place.key, "text", "expected", "user_tier", "amount", "ctx", "scores"} {
		keys[name] = spelling(t, name)
	}
	value := func(label string) string { return rapid.SampledFrom(awkwardValues).Draw(t, label) }
	perhapsAsText := func(object string) string {
		return rapid.SampledFrom([]string{object, asJSON(object), asJSON(" " + object)}).Draw(t, "holder")
	}
	for row := range rapid.IntRange(1, 6).Draw(t, "rows") {
		output, expected := value("output"), value("expected")
		// A run stops at an expected value that its task cannot read, and where no label ever matches.
		if task == "similarity" || task == "classification" {
			expected = rapid.SampledFrom([]string{`"2,500"`, `"2,5"`, `3`, `" 3 "`, `null`}).Draw(t, "expected")
		}
		if task == "classification" && row == 0 {
			output, expected = `"pos"`, `"pos"`
		}
		if place.around != "%s" {
			output = perhapsAsText(fmt.Sprintf(place.around, output))
		}
		context := fmt.Sprintf(`{%s: %s, "amount": %s, "notes": [%s, %s]}`, spelling(t, "user_tier"), value("tier"), value("amount"), value("note"), value("note"))
		members := []string{
			keys[place.key] + ":" + output, keys["text"] + ":" + value("input"), keys["expected"] + ":" + expected,
			keys["user_tier"] + " : " + value("tier"), keys["amount"] + ":" + value("amount"),
			keys["ctx"] + ":" + perhapsAsText(context), keys["scores"] + `:{"pos": ` + value("score") + `, "free": 0.2}`,
		}
		if task != "classification" {
			members = append(members, `"score":`+value("score"))
		}
		lines = append(lines, "{"+strings.Join(rapid.Permutation(members).Draw(t, "order"), ", ")+"}")
	}
	return data, lines
}

func TestARunAndAPolicyAgreeOnAwkwardRecords(t *testing.T) {
	var spans, fails, passes int
	rapid.Check(t, func(t *rapid.T) {
		task := rapid.SampledFrom([]string{"generation", "classification", "similarity", "question-answering", "summarization"}).Draw(t, "task")
		policy, lines := awkwardRecords(t, task)
		policy += fmt.Sprintf("task = %q\ndata.input = 'text'\n", task)
		tests := rapid.SliceOfNDistinct(rapid.IntRange(0, len(awkwardTests)-1), 1, 6, rapid.ID).Draw(t, "tests")
		for _, i := range tests {
			policy += fmt.Sprintf("[[test]]\nname = 't%d'\n%s\n", i, awkwardTests[i])
		}
		inRun, inCheck := runFindings(t, policy, lines), checkFindings(t, policy, lines, rapid.Bool().Draw(t, "json.Number"))
		for i, line := range lines {
			if !slices.Equal(inRun[i], inCheck[i]) {
				t.Fatalf("%s\n%s\na run finds %q and a policy %q", policy, line, inRun[i], inCheck[i])
			}
			spans += strings.Count(strings.Join(inRun[i], ""), "-")
			fails, passes = fails+len(inRun[i]), passes+len(tests)-len(inRun[i])
		}
	})
	if min(spans, fails, passes) < 10 {
		t.Errorf("too little was compared: %d spans, %d failures and %d passes", spans, fails, passes)
	}
}
