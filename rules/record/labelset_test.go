package record

import (
	"math"
	"strings"
	"testing"

	"github.com/jostle/jostle/sdk"
)

// outcomeOf is the set that an answer gives, or the error.
func outcomeOf(sets *LabelSets, answer sdk.Answer) string {
	item := Item{Sets: sets, Answer: answer}
	if err := TaskNamed(MultiLabel).Read(&item); err != nil {
		return err.Error()
	}
	return Written(item.Answer.Output)
}

func TestTheWaysToWriteASet(t *testing.T) {
	plain, named := NewLabelSets(nil, "", nil, nil), NewLabelSets([]string{"b", "c", "a"}, "", nil, nil)
	for _, c := range []struct {
		sets  *LabelSets
		want  string
		forms []any
	}{
		{plain, `["a","b"]`, []any{
			[]any{"b", "a", "b", "A"}, []string{"a", "b"}, `["b", "a"]`, `['a', 'b']`, `['a' 'b']`, `('a', 'b')`, `{'a', 'b'}`, "[a, b]", `{a,"b"}`,
			"a, b.", "b;a;", "a | b", "a、b", "- a\r\n- **b**", "1. b\n2) a", "<think>c</think>a, b", "```json\n[\"a\", \"b\"]\n```",
			`{"topics": ["a", "b"]}`, `{"labels": ["a", "b"], "why": "x"}`, `{"a": true, "b": 1, "c": false}`, `{"a": 0.5, "b": 1, "c": 0.49}`,
			`[{"label": "a"}, {"name": "b"}]`, `[[{"label": "a", "score": 0.9}, {"label": "b", "score": 0.6}, {"label": "c", "score": 0}]]`,
			`{"sequence": "x", "labels": ["b", "a", "c"], "scores": [0.9, 0.8, 0.1]}`,
		}},
		{plain, `[]`, []any{[]any{}, "", " ", "[]", "{}", "()", "set()", `[""]`, `{"a": 0.1}`}},
		{plain, `["0","1"]`, []any{[]any{1, 0}, "[0 1]", "0,1"}},
		{plain, `["27"]`, []any{27, 27.0, "27", "(27,)"}},
		{plain, `["Arts, Crafts","b"]`, []any{"Arts, Crafts|b", `["b", "Arts, Crafts"]`}},
		{named, `["a","b"]`, []any{"B, A", []any{1, 0, 1}, "[1. 0. 1.]", "[True, False, True]", "1,0,1", []any{2, 0}, []any{0.7, 0, 1}, `{"0": 0.6, "2": 0.9}`}},
		{named, `["b","c"]`, []any{[]any{0, 1}}},
		{named, `["3","other"]`, []any{"3, other"}},
		{NewLabelSets([]string{"x", "y"}, "", nil, nil), `["y"]`, []any{[]any{0, 1}}},
		{NewLabelSets([]string{"2", "5", "9"}, "", nil, nil), `["2"]`, []any{[]any{2}, []any{1, 0, 0}}},
		{NewLabelSets(nil, " ", nil, nil), `["a,b","c"]`, []any{"a,b  c"}},
		{NewLabelSets(nil, "", nil, map[string]string{"LABEL_0": "a", "x": "a", "none": ""}), `["a"]`, []any{"label_0, None", `{"x": 0.1, "LABEL_0": 0.9}`}},
		{NewLabelSets(nil, "", nil, map[string]string{"x": "a", "y": "a"}), `[]`, []any{`{"x": 0.3, "y": 0.3}`}},
		{NewLabelSets(nil, "", new(0.0), nil), `["a"]`, []any{`{"a": 3.5, "b": -1}`}},
	} {
		for _, form := range c.forms {
			if got := outcomeOf(c.sets, sdk.Answer{Output: form}); got != c.want {
				t.Errorf("%#v gives %s, want %s", form, got, c.want)
			}
		}
	}
}

func TestWhatIsNoSet(t *testing.T) {
	plain, named := NewLabelSets(nil, "", nil, nil), NewLabelSets([]string{"a", "b"}, "", nil, nil)
	for _, c := range []struct {
		sets  *LabelSets
		want  string
		forms []any
	}{
		{plain, "not a list of labels", []any{nil, "[", `["a", "b`, `{"a": 0.`, `{"a": "high"}`, `[["a"], ["b"]]`, []any{"a", nil}, `[{"label": "a", "score": 1}, {"label": "b"}]`}},
		{plain, "not a list of labels", []any{`{"labels": null}`, `{"error": null}`, map[string]any{"a": nil, "b": nil}}},
		{NewLabelSets([]string{"a", "b"}, "", new(0.5), nil), "not", []any{[]any{math.NaN(), 0.1}, map[string]any{"a": math.NaN()}, `{"a": NaN, "b": NaN}`}},
		{plain, "flags without names", []any{"[0, 0]", "[1, 0, 1]", []any{true}}},
		{plain, "scores without names", []any{0.7, "[0.1, 0.9]"}},
		{plain, "cutoff = 0 for logits", []any{`{"a": 3.5}`}},
		{plain, "inside its reasoning", []any{"<think>a"}},
		{named, "needs 2 flags", []any{"[1]", "[0, 1, 0]"}},
		{NewLabelSets(nil, "", new(0.3), nil), "has no score", []any{"a"}},
	} {
		for _, form := range c.forms {
			if got := outcomeOf(c.sets, sdk.Answer{Output: form}); !strings.Contains(got, c.want) {
				t.Errorf("%#v gives %s, want an error with %q", form, got, c.want)
			}
		}
	}
}

func TestScoresDecideWithoutAnOutputOrUnderACutoff(t *testing.T) {
	scores := map[string]float64{"a": 0.9, "b": 0.4}
	for want, got := range map[string]string{
		`["c"]`:     outcomeOf(NewLabelSets(nil, "", nil, nil), sdk.Answer{Output: "c", Scores: scores}),
		`["a"]`:     outcomeOf(NewLabelSets(nil, "", nil, nil), sdk.Answer{Scores: scores}),
		`["a","b"]`: outcomeOf(NewLabelSets(nil, "", new(0.4), nil), sdk.Answer{Output: "c", Scores: scores}),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFlagsThatAreAllNullExpectNothing(t *testing.T) {
	for _, expected := range []any{map[string]any{"a": nil}, `{"a": null, "b": null}`} {
		item := Item{Sets: NewLabelSets(nil, "", nil, nil), Expected: expected}
		if err := TaskNamed(MultiLabel).Expect(&item); err != nil || item.Expected != nil {
			t.Errorf("%v gives %v, %v", expected, item.Expected, err)
		}
	}
}
