package function

import (
	"reflect"
	"strings"
	"testing"
)

func TestFindJSON(t *testing.T) {
	for text, want := range map[string][]any{
		`a {"b": "}"} and {"c": {"d": 1}}.`: {`{"b": "}"}`, `{"c": {"d": 1}}`},
		`{not json {"a": 1} {`:              {`{"a": 1}`},
		`[1, 2] {a: 1} {"a": 1`:             {},
	} {
		if got, err := findJSON([]any{text}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %q, %v", text, got, err)
		}
	}
	if _, err := findJSON([]any{strings.Repeat(`{"`+strings.Repeat("a", 4000)+`":`, 200)}); err == nil {
		t.Error("objects that never close are read again without a limit")
	}
}
