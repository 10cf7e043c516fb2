package suite

import (
	"fmt"
	"testing"
)

func TestGoSyntaxIsThatOfFmt(t *testing.T) {
	value := map[string]any{
		"rows": []any{map[string]any{"b": "plain ~", "a": "\"é\"\\\n\x7f\xff"}, map[string]any{}, []any{}, nil},
		"":     []any{1, int64(2), 1.0, 0.25, true, []string{"x"}},
		"é":    nil,
	}
	if got, want := string(appendGoSyntax(nil, value)), fmt.Sprintf("%#v", value); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
