package record

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFinalAnswer(t *testing.T) {
	for reply, want := range map[string]string{
		"<think>0 or 1?</think>\n\n1":                                 "1",
		" <thinking>a</thinking><reasoning>b</reasoning> Yes":         "Yes",
		"So it is Paris.\n</think>\n\nParis":                          "Paris",
		"[THINK]a[/THINK]<answer>4</answer>":                          "4",
		"<think>a</think>":                                            "",
		"<think>a</think>\n```json\n{\"a\": 1}\n```\n":                `{"a": 1}`,
		"```json\r\n{\"a\": \"```\", \"b\": 1}\r\n```":                "{\"a\": \"```\", \"b\": 1}",
		"````md\n```go\nx\n```\n````":                                 "```go\nx\n```",
		"```json{\"a\": 1}```":                                        `{"a": 1}`,
		"```yes\n```":                                                 "yes",
		"~~~\n1\n~~~":                                                 "1",
		"```python\nprint(1)":                                         "print(1)",
		"<|channel|>analysis<|message|>a<|channel|>final<|message|>b": "b",
	} {
		if got, reached := FinalAnswer(reply); got != want || !reached {
			t.Errorf("%q: got %q, %t, want %q", reply, got, reached, want)
		}
	}
	for _, whole := range []string{
		" plain ", "Put it in <think> and </think> tags", "End with `</think>` there", `{"a": "b</think>c"}`,
		"Run:\n```\nls\n```", "```\na\n```\n```\nb\n```", "[1, 2] <b>",
	} {
		if got, reached := FinalAnswer(whole); got != whole || !reached {
			t.Errorf("%q became %q", whole, got)
		}
	}
	if got, reached := FinalAnswer("<think>The answer is yes"); got != "" || reached {
		t.Errorf("unfinished reasoning gave %q, %t", got, reached)
	}
}

func TestAFinalAnswerIsAPartOfItsReply(t *testing.T) {
	parts := []string{"<think>", "</think>", "```", "`", "~~~", "json", "\n", " ", "a", "{}", "<answer>", "</answer>", "[", "]", "'", "array("}
	rapid.Check(t, func(t *rapid.T) {
		reply := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 10).Draw(t, "parts"), "")
		if answer, _ := FinalAnswer(reply); !strings.Contains(reply, answer) {
			t.Fatalf("%q", answer)
		}
		if _, _, ok := Label(reply); !ok {
			t.Fatal("any text is a label")
		}
	})
}

func TestSpellingsOfOneLabel(t *testing.T) {
	key := func(text string) string {
		key, _, _ := Label(text)
		return key
	}
	for _, same := range [][]string{
		{"yes", "Yes.", "YES!", "**Yes**.", `"Yes."`, "`yes`", "<think>no?</think>\nYes.", "```\nyes\n```", `["yes"]`},
		{"1", "1.", "True.", "**1.0**"},
		{"négatif", "Négatif."},
		{`["damage", "delivery"]`, `["delivery","damage"]`, `['Delivery', 'damage']`},
	} {
		for _, spelling := range same {
			if key(spelling) != key(same[0]) {
				t.Errorf("%q is not %q", spelling, same[0])
			}
		}
	}
	for _, pair := range [][2]string{
		{"A*", "A"}, {".", ""}, {"!", "."}, {"''", ""}, {"wait...", "wait"}, {"yes?", "yes"}, {"<think>yes", "yes"},
		{"[0, 1]", "[1, 0]"}, {`["a", "a", "b"]`, `["a", "b", "a"]`}, {`["a", "b"]`, `["a"]`},
	} {
		if key(pair[0]) == key(pair[1]) {
			t.Errorf("%q is %q", pair[0], pair[1])
		}
	}
}

func TestCellsAsPythonPrintsThem(t *testing.T) {
	for cell, want := range map[string]any{
		`['a', "it's", 'x\n\'\xe9']`:        []any{"a", "it's", "x\n'é"},
		"['a' 'b'\n 'c']":                   []any{"a", "b", "c"},
		`[(0, 3, 'PER'), None, True, -1.5]`: []any{[]any{0.0, 3.0, "PER"}, nil, true, -1.5},
		`{'text': [np.str_('a')]}`:          map[string]any{"text": []any{"a"}},
	} {
		if got := Held(cell); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v", cell, got)
		}
	}
	for _, text := range []string{"['a', 'b'", "['a'] and more", "[see above]", "['a', ...]", "{1: 2}", "(1, 2)", "['a", strings.Repeat("[(", 1e5)} {
		if got := Held(text); got != text {
			t.Errorf("%.20s: got %#v", text, got)
		}
	}
}
