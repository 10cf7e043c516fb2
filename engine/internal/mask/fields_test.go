package mask

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

var hidesAnn = Masker(func(text string) string { return strings.ReplaceAll(text, "ann", "***") })

func TestAFieldThatNobodyListedIsMasked(t *testing.T) {
	type inner struct{ Text string }
	type later struct {
		Text    string
		Pointer *inner
		List    []inner
		Pair    [2]string
		ByName  map[string][]string
		Any     any
	}
	shared := later{"ann", &inner{"ann"}, []inner{{"ann"}}, [2]string{"ann"}, map[string][]string{"ann": {"ann"}}, []any{map[string]any{"ann": "ann"}}}
	masked := shared
	hidesAnn.Fields(&masked)
	before, _ := json.Marshal(shared)
	after, _ := json.Marshal(masked)
	if strings.Count(string(before), "ann") != 8 || string(after) != hidesAnn(string(before)) {
		t.Errorf("the original is now %s, and the masked copy %s", before, after)
	}
}

func TestTheSuitesOwnWordsAreNotMasked(t *testing.T) {
	c := report.Case{Test: "ann", File: "ann.csv", ID: "ann", Span: &report.Span{Column: "ann", Text: "ann"}}
	hidesAnn.Fields(&c)
	if c.Test != "ann" || c.File != "ann.csv" || c.ID != "***" || *c.Span != (report.Span{Column: "ann", Text: "***"}) {
		t.Errorf("got %+v with %+v", c, c.Span)
	}
}

func TestAMemberIsMaskedBehindItsKey(t *testing.T) {
	hide := Masker(strings.NewReplacer(`pin: "1234`, `pin: "****`).Replace)
	got := hide.Value(map[string]any{"pin": 1234, "year": "1234", "old": map[string]any{"pin": []any{"1234"}}})
	if want := "map[old:map[pin:[****]] pin:**** year:1234]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
