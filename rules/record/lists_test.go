package record

import (
	"fmt"
	"strings"
	"testing"
)

func TestOptionsAreReadInTheirUsualShapes(t *testing.T) {
	for cell, want := range map[string]string{
		`["x", 2]`:                              "A. x\nB. 2 []",
		`['x', "y"]`:                            "A. x\nB. y []",
		`{"text": ["x", "y"], "label": [1, 2]}`: "A. x\nB. y [1 2]",
		`{"10": "y", "9": "x", "11": null}`:     "A. x\nB. y [9 10]",
		`[{"label": "p", "text": "x"}, "y"]`:    "has 1 labels for 2 options",
		`["x"]`:                                 `is "[\"x\"]", not a list of two or more options`,
		`["x", null]`:                           "has no text in item 1",
		`[{"label": "x"}, {"label": "y"}]`:      "A. x\nB. y []",
	} {
		lists := NewLists()
		err := lists.ReadOptions(cell)
		got := fmt.Sprint(lists.Request().OptionsText, " ", lists.GivenLabels)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", cell, got, want)
		}
	}
}

func TestPassagesAreTextsOrObjects(t *testing.T) {
	for cell, want := range map[string]string{
		`one text`:  "one text",
		`[1] cited`: "[1] cited",
		`[]`:        "",
		`["a", {"page_content": "b", "title": "T"}]`: "a\n\nT\nb",
		`[{"id": "1", "url": "u"}]`:                  "has no text in item 0",
		`["cut off`:                                  "starts as a list",
	} {
		lists := NewLists()
		err := lists.ReadPassages(cell)
		if err != nil && (want == "" || !strings.HasPrefix(err.Error(), want)) || err == nil && lists.Request().PassagesText != want {
			t.Errorf("%s: got %q and %v, want %q", cell, lists.Request().PassagesText, err, want)
		}
	}
}

func TestAChatMayEndInCallsOrInTheirResults(t *testing.T) {
	const start = `[{"role": "user", "content": "Weather?"}, {"role": "assistant", "content": null, "tool_calls": [{"id": "1"}]}`
	lists := NewLists()
	if reply, err := lists.ReadMessages(start + `]`); err != nil || Written(reply) != `[{"id":"1"}]` || len(lists.Messages) != 1 {
		t.Errorf("got %v, %v and %v", reply, err, lists.Messages)
	}
	reply, err := lists.ReadMessages(start + `, {"role": "user", "content": [{"type": "tool_result", "content": "sun"}]}]`)
	if err != nil || reply != nil || len(lists.Messages) != 3 || lists.LastTurn != 0 {
		t.Errorf("got %v, %v and %+v", reply, err, lists)
	}
}

func TestLabels(t *testing.T) {
	lists := &Lists{Options: make([]Entry, 20), Pattern: "(A) "}
	for kind, want := range map[string]string{"A": "(N) ", "a": "(n) ", "1": "(14) ", "I": "(XIV) "} {
		if lists.Labels = kind; lists.Lead(13) != want {
			t.Errorf("got %q, want %q", lists.Lead(13), want)
		}
	}
}
