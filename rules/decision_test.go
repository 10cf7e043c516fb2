package rules_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/sdk"
)

func TestDecisionsAsJSON(t *testing.T) {
	policy := compile(t, `test = [
  {name = "a", operator = "not_contains", value = "x", action = "mask"},
  {name = "b", operator = "not_contains", value = "y", severity = "warning"},
  {name = "c", operator = "not_equals", value = "z", message = "No."},
]`)
	for record, want := range map[string]string{
		`{"output": "fine"}`: `{"allow":true,"output":"fine","violations":[]}`,
		`{"output": 5}`:      `{"allow":true,"output":5,"violations":[]}`,
		`{"output": "éx\nxy"}`: `{"allow":true,"output":"é*\n*y","violations":[` +
			`{"test":"a","verdict":"fail","severity":"error","action":"mask","message":"output contains \"x\"","spans":[{"column":"output","start":1,"end":2},{"column":"output","start":3,"end":4}]},` +
			`{"test":"b","verdict":"fail","severity":"warning","action":"log","message":"output contains \"y\"","spans":[{"column":"output","start":4,"end":5}]}]}`,
		`{"output": "z"}`:       `{"allow":false,"violations":[{"test":"c","verdict":"fail","severity":"error","action":"block","message":"No.","spans":[{"column":"output","start":0,"end":1}]}]}`,
		`{"output": "é" 1}`:     `{"allow":false,"error":"the record is not valid JSON at character 16: found '1' where a comma or } should be","violations":[]}`,
		`"text"`:                `{"allow":false,"error":"a record must be a JSON object, as in {\"output\": \"Hello\"}","violations":[]}`,
		"{\"output\":\"\xff\"}": `{"allow":false,"error":"the record is not valid UTF-8","violations":[]}`,
	} {
		if got, _ := json.Marshal(policy.DecideJSON(t.Context(), []byte(record))); string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", record, got, want)
		}
	}
}

func TestAnyOutputIsWrittenAsOneLineOfJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\u2028\xff" + rapid.String().Draw(t, "more")
		line := rules.Decision{Output: text}.AppendJSON(nil)
		var got struct{ Output string }
		if err := json.Unmarshal(line, &got); err != nil || got.Output != string([]rune(text)) || strings.ContainsAny(string(line), "\n\r\u2028") {
			t.Fatalf("%q is written as %s: %v", text, line, err)
		}
	})
}

func TestAViolationHasAllItsSpans(t *testing.T) {
	const home = `all(urls(output), url_host(#) in row.hosts)`
	for _, c := range []struct{ test, output, want string }{
		{forbidding("not_contains", "'aba'"), "ababa", "aba aba"},
		{forbidding("not_icontains", "'straße'"), "STRASSE, Straße", "STRASSE Straße"},
		{forbidding("not_contains_any", "['b', 'a']"), "a b a", "a b a"},
		{regex(`\d+`), "1 é 22", "1 22"},
		{asserting("not has_secret(output) and not has_pii(output)"), "a@example.com " + madeUpKey + " b@example.com", "a@example.com " + madeUpKey + " b@example.com"},
		{asserting("input == '' or not has_pii(output)"), "a@example.com, b@example.com", "a@example.com b@example.com"},
		{asserting("output not contains 'b' and input not contains 'the'"), "b", "b the"},
		{asserting(home), "http://a.test https://example.com/x, ftp://b.test.", "http://a.test ftp://b.test"},
		{asserting(home), "https://example.com/a,https://evil.test", "https://evil.test"},
		{asserting(home), "http://, https://example.com！好", "http://"},
		{asserting("not any(urls(output), # startsWith 'http:')"), "https://a.test http://a.test", "http://a.test"},
		{asserting("len(urls(output)) < 1"), "https://a.test http://b.test", "https://a.test http://b.test"},
		{asserting("len(urls(output)) < 2"), "https://a.test http://b.test", ""},
		{regex(`\d+`) + "\nredact = true", "1", ""},
	} {
		violations := compile(t, "[[test]]\n"+c.test).Check(t.Context(), withOutput(c.output))
		if len(violations) != 1 {
			t.Fatalf("%s on %q: got %+v", c.test, c.output, violations)
		}
		var texts []string
		for _, span := range violations[0].Spans() {
			texts = append(texts, span.Text())
		}
		first := violations[0].Span
		if strings.Join(texts, " ") != c.want || (first == nil) != (c.want == "") || first != nil && !slices.Contains(violations[0].Spans(), *first) {
			t.Errorf("%s on %q: got %q and %v, want %q", c.test, c.output, texts, first, c.want)
		}
	}
}

func TestMaskIsOnlyForRulesThatForbidAMatch(t *testing.T) {
	for test, want := range map[string]string{
		forbidding("contains", "'a'"):                             "only forbids a match",
		forbidding("not_equals", "'a'"):                           "only forbids a match",
		forbidding("not_contains_all", "['a', 'b']"):              "only forbids a match",
		asserting("has_pii(output)"):                              "only forbids a match",
		asserting("has_pii(output) != false"):                     "only forbids a match",
		asserting("not has_pii(lower(output))"):                   "only forbids a match",
		asserting("not has_pii(output) and len(output) < 9"):      "only forbids a match",
		asserting("not (has_pii(output) and has_secret(output))"): "only forbids a match",
		asserting("any(urls(output), # contains 'a')"):            "only forbids a match",
		asserting("all(urls(output), #index < 2)"):                "only forbids a match",
		asserting("len(urls(output)) == 1"):                       "only forbids a match",
		"threshold = 'pass_rate > 0'":                             "only forbids a match",
		asserting("not has_pii(row.note)"):                        "this rule reads row.note",
	} {
		_, err := rules.Compile("p.toml", []byte(policyOf("mask", test)))
		if err == nil || !strings.Contains(err.Error(), "p.toml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", test, err, want)
		}
	}
}

func TestActions(t *testing.T) {
	broken := rules.WithChecks(sdk.Check{Name: "known", Args: []sdk.Kind{sdk.String}, Result: sdk.Bool,
		Call: func(context.Context, []any) (any, error) { return nil, errors.New("no database") }})
	noDigits := regex(`\d`)
	for _, c := range []struct {
		action, test, record string
		// want has the decision's output and input, or else nothing. blocking is what Check says.
		want     string
		blocking bool
	}{
		{"log", noDigits, `{"output": "a1"}`, "a1|", false},
		{"block", noDigits + "\nseverity = 'warning'", `{"output": "a1"}`, "", true},
		{"mask", noDigits + "\nredact = true", `{"output": "a1"}`, "a*|", true},
		{"mask", noDigits, `{"output": 12}`, "**|", true},
		{"mask", noDigits, `{"output": {"a": "1"}}`, "", true},
		{"mask", noDigits, `{}`, "", true},
		{"mask", noDigits, `{"output": "1", "output": "a"}`, "", true},
		{"mask", noDigits + "\nwhere = 'row.tier == \"free\"'", `{"output": "a1"}`, "", true},
		{"mask", regex(`^$`), `{"output": ""}`, "", true},
		{"mask", noDigits + "\ncolumn = 'input'", `{"input": "a1", "output": "2"}`, "2|a*", true},
		{"mask", asserting("output not contains '1' and input not contains '1'"), `{"input": "a1", "output": "1"}`, "*|a*", true},
		{"mask", asserting("output not contains '1' and input not contains '1'"), `{"input": {}, "output": "1"}`, "", true},
		{"mask", asserting("all(urls(output), known(#))"), `{"output": "http://a.test"}`, "", true},
		{"log", asserting("known(output)"), `{"output": "a"}`, "", true},
		{"log", asserting("known(output)") + "\nseverity = 'warning'", `{"output": "a"}`, "", false},
	} {
		policy := compile(t, policyOf(c.action, c.test), broken)
		d, got := policy.DecideJSON(t.Context(), []byte(c.record)), ""
		if d.Allow || d.Output != nil {
			got = fmt.Sprint(d.Output, "|", d.Input)
		}
		if got != c.want || len(d.Violations) != 1 || (d.Violations[0].Action == rules.ActionBlock) == d.Allow {
			t.Errorf("%s %s on %s: got %+v", c.action, c.test, c.record, d)
		}
		var record map[string]any
		if err := json.Unmarshal([]byte(strings.Replace(c.record, `, "output": "a"`, "", 1)), &record); err != nil || policy.Check(t.Context(), record).Blocking() != c.blocking {
			t.Errorf("%s %s on %s: Blocking is not %v: %v", c.action, c.test, c.record, c.blocking, err)
		}
	}
}

func TestHiddenStarsWhatAnyRuleMatched(t *testing.T) {
	policy := compile(t, policyOf("log", regex(`\d`)+"\nredact = true")+policyOf("block", forbidding("not_contains", "'é'")))
	d := policy.Decide(t.Context(), withOutput("aé1"))
	if got := d.Hidden("aé1") + d.Hidden(" bé1"); got != "a** bé1" || !d.Violations[0].Redacted() || d.Violations[1].Redacted() {
		t.Errorf("got %q, %+v", got, d)
	}
}

func TestThePartsOfAPolicy(t *testing.T) {
	policy := compile(t, `test = [
  {name = "prompt", assert = "not has_pii(input)"},
  {name = "model", operator = "equals", value = "small", column = "model"},
  {name = "tools", assert = "row.tool_calls == nil"},
  {name = "late", assert = "input != ''", where = "output != ''"},
  {name = "polite", operator = "contains", value = "please"},
  {name = "mixed", assert = "len(output) < 5 and output not contains 'secret'"},
  {name = "digits", operator = "not_matches", value = '\d', action = "mask"},
]`, rules.WithReplyColumns("tool_calls"))
	side := policy.ForSideText()
	got := fmt.Sprint(policy.ForInput().Tests(), policy.ForReply().Tests(), side.Tests(), side.Holding())
	if want := "[prompt model] [tools late polite mixed digits] [mixed digits] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if d := policy.ForInput().Decide(t.Context(), map[string]any{"input": "Hi", "model": "small"}); !d.Allow {
		t.Errorf("before the call: %+v", d)
	}
	if got, d := streamed(t, side, "a long thought of 1 sec", "ond"); got != "a long thought of * second" || !d.Allow {
		t.Errorf("got %q, %+v", got, d)
	}
	if got, d := streamed(t, side, "a sec", "ret"); got != "a " || d.Allow {
		t.Errorf("got %q, %+v", got, d)
	}
}

func TestNoTaskReadsASideText(t *testing.T) {
	side := compile(t, "task = 'classification'\n"+policyOf("mask", regex(`\d`))).ForSideText()
	if got, d := streamed(t, side, ` {"label": "a", "why": "1"`, "} "); got != ` {"label": "a", "why": "*"} ` || side.Holding() != nil {
		t.Errorf("got %q, %+v", got, d)
	}
}

func TestRecordsOfOtherShapesAndReusedBytesChangeNoDecision(t *testing.T) {
	policy := compile(t, "data.output = 'reply.text'\n"+policyOf("mask", regex(`\d`)))
	records := []string{
		`{"reply": {"text": "a1"}, "output": "b2"}`, `{"reply": {}, "output": "b2"}`, `{"output": "b2", "reply": {"text": "c3"}}`,
		`{"Reply": "{\"text\": \"d4\"}", "output": "b2"}`, `{"Reply": "plain", "output": "b2"}`, `{"reply.text": "e5"}`, `{"output": "f"}`,
	}
	rapid.Check(t, func(r *rapid.T) {
		for _, record := range rapid.SliceOf(rapid.SampledFrom(records)).Draw(r, "records") {
			var columns map[string]any
			raw := []byte(record)
			if err := json.Unmarshal(raw, &columns); err != nil {
				r.Fatal(err)
			}
			got := policy.DecideJSON(t.Context(), raw)
			clear(raw)
			if want := policy.Decide(t.Context(), columns); !reflect.DeepEqual(got, want) || !got.Allow {
				r.Fatalf("%s: got %+v, want %+v", record, got, want)
			}
		}
	})
}
