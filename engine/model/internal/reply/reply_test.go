package reply_test

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/sdk"
)

func TestEntitiesCountCodePoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runes := rapid.SliceOfN(rapid.Rune(), 1, 20).Draw(t, "text")
		start := rapid.IntRange(0, len(runes)-1).Draw(t, "start")
		end := rapid.IntRange(start+1, len(runes)).Draw(t, "end")
		entity := map[string]any{"label": "E", "start": float64(start), "end": float64(end)}
		text := string(runes)
		got := reply.Fields{Entities: []any{entity}}.Answer(&sdk.Request{Inputs: []string{text}})
		if got.Err != nil || text[got.Entities[0].Start:got.Entities[0].End] != string(runes[start:end]) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestAlternativesAreRepliesOrOutputs(t *testing.T) {
	list := []any{"b", map[string]any{"output": "c", "slots": "s"}}
	got := reply.Fields{Output: "a", Alternatives: list}.Answer(&sdk.Request{}).Alternatives
	if len(got) != 2 || got[0].Output != "b" || got[1].Output != "c" || got[1].Slots != "s" {
		t.Errorf("got %+v", got)
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"output":"a","scores":[{"label":"a","score":1}],"entities":[{"label":"E","start":0,"end":2}],"alternatives":["b"]}`, "é\xffx")
	f.Fuzz(func(t *testing.T, line, text string) {
		var object map[string]any
		_ = json.Unmarshal([]byte(line), &object)
		for _, entity := range reply.Named(object).Answer(&sdk.Request{Inputs: []string{text}}).Entities {
			if entity.Start < 0 || entity.Start >= entity.End || entity.End > len(text) {
				t.Errorf("%+v is outside %q", entity, text)
			}
		}
	})
}

func TestOnlyAWholeNumberTooLongForAFloatStaysText(t *testing.T) {
	for sent, want := range map[string]any{
		`[9007199254740993]`:                             "9007199254740993",
		"[ \n-9007199254740993]":                         "-9007199254740993",
		`[0.2500000000000000000,  12345678901234567890]`: "12345678901234567890",
		`[0.2500000000000000000]`:                        0.25,
		`[900719925474099]`:                              900719925474099.0,
	} {
		value, err := reply.Decode([]byte(sent))
		if list, _ := value.([]any); err != nil || list[len(list)-1] != want {
			t.Errorf("%s gave %#v, %v", sent, value, err)
		}
	}
}
