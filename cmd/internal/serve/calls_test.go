package serve

import (
	"strings"
	"testing"
)

func TestEachCallButDropGetsOneLine(t *testing.T) {
	policy := must(Load(t.Context(), policyFile(t, forbidding("heron")), func(string) {}))
	defer policy.Close()
	const refused = `{"allow":false,"error":`
	var calls, wanted []string
	for _, step := range [][2]string{
		{`check whole {"output": "fine"}`, `{"allow":true,"output":"fine"`},
		{`open whole/1 {}`, `{}`},
		{`open whole/2 {}`, `{}`},
		{`push whole/1 "a her"`, `{"text":"a ","ok":true}`},
		{`push whole/2 "her"`, `{"text":"","ok":true}`},
		{`push whole/1 "on"`, `{"text":"","ok":false}`},
		{`end whole/1 {}`, `{"decision":{"allow":false,"violations":[{"test":"no word"`},
		{`end whole/2 {}`, `{"decision":{"allow":true,"output":"her","violations":[]},"text":"her"}`},
		{`push whole/2 "after its end"`, refused},
		{`open whole/3 {}`, `{}`},
		{`push whole/3 "` + strings.Repeat("x", 1000) + `"`, refused + `"the record is over the limit`},
		{`end whole/3 {}`, refused + `"the stream is not open`},
		{"open whole/4 {}\ndrop whole/4", `{}`},
		{`end whole/4 {}`, refused},
		{`open whole/5 null`, refused},
		{`guess whole {}`, refused},
		{``, refused},
	} {
		calls, wanted = append(calls, step[0]), append(wanted, step[1])
	}
	var out strings.Builder
	if err := policy.AnswerCalls(t.Context(), strings.NewReader(strings.Join(calls, "\n")+"\n"), &out, 100); err != nil {
		t.Fatal(err)
	}
	answers := strings.Split(strings.TrimSpace(out.String()), "\n")[1:]
	if len(answers) != len(calls) {
		t.Fatalf("%d calls got:\n%s", len(calls), &out)
	}
	for i, answer := range answers {
		if !strings.HasPrefix(answer, wanted[i]) {
			t.Errorf("%.40s: got %s, want %s", calls[i], answer, wanted[i])
		}
	}
}
