package record

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/sdk"
)

// found lists what the task ner makes of an item's answer, or its error.
func found(item Item) string {
	if err := TaskNamed("ner").Read(&item); err != nil {
		return err.Error()
	}
	names := []string{}
	for _, e := range item.Answer.Entities {
		names = append(names, e.Label+":"+item.Inputs[0][e.Start:e.End])
	}
	return fmt.Sprint(names)
}

func TestEveryWayToWriteEntities(t *testing.T) {
	const typed, bare = "[PER:Zoë van Li LOC:Oslo]", "[ENTITY:Zoë van Li ENTITY:Oslo]"
	for output, want := range map[string]string{
		"B-PER M-PER E-PER O S-LOC": typed,
		"B_PER I_PER L_PER O U_LOC": typed,
		"b-PER i-PER i-PER o b-LOC": typed,
		"PER-B PER-I PER-E O LOC-S": typed,
		"PER PER PER O LOC":         typed,
		"B I I O B":                 bare,
		"B M E O S":                 bare,
		"B I L O U":                 bare,
		"M M O L L":                 "[M:Zoë van L:saw Oslo]",
		"O O O O e-mail":            "[e-mail:Oslo]",
		"O O O O -":                 "does not name a type",
		`[[0,3,"B-PER"],[4,6,"I-PER"],[6,7,"I-PER"],[8,10,"I-PER"],[11,14,"O"],[15,19,"B-LOC"]]`: typed,
		`[[0,3,"B-PER"],[8,10,"I-PER"],[15,19,"LOC"]]`:                                           "[PER:Zoë PER:Li LOC:Oslo]",
		`[[0,3,"B-PER"],[4,7,"B-PER"]]`:                                                          "[PER:Zoë PER:van]",
		`[[0,3,"E-MAIL"],[4,7,"TYPE_B"]]`:                                                        "[E-MAIL:Zoë TYPE_B:van]",
		`{"PER": ["Zoë van Li", "Li"], "LOC": "Oslo", "ORG": []}`:                                typed,
		`{"entities": [[0,10,"PER"],[15,19,"LOC"]]}`:                                             typed,
		`{"PER": []}`:       "[]",
		`{"PER": ["Zo"]}`:   "is not in the text",
		`{"error": "busy"}`: "is not in the text",
		"B-PER O O":         "3 tags for 5 words",
	} {
		for _, recorded := range []bool{true, false} {
			got := found(Item{Inputs: []string{"Zoë van Li saw Oslo"}, Answer: sdk.Answer{Output: output}, Recorded: recorded})
			if !strings.Contains(got, want) {
				t.Errorf("%s (recorded: %v): got %s, want %s", output, recorded, got, want)
			}
		}
	}
}

func TestAModelsUnreadableAnswerHasNoEntities(t *testing.T) {
	for _, output := range []any{"I found none", "Ann is here", "", 3.0, false, map[string]any{}, "<think>B O O"} {
		if got := found(Item{Inputs: []string{"Ann is here"}, Answer: sdk.Answer{Output: output}}); !strings.HasPrefix(got, "in the output") {
			t.Errorf("%q: got %s", output, got)
		}
	}
	for want, answer := range map[string]sdk.Answer{
		"[]":        {Output: "done", Entities: []sdk.Entity{}},
		"[PER:Ann]": {Output: "<think>Hm.</think>\n```json\n{\"PER\": [\"Ann\"]}\n```"},
	} {
		if got := found(Item{Inputs: []string{"Ann is here"}, Answer: answer}); got != want {
			t.Errorf("%v: got %s", answer, got)
		}
	}
}

func TestATagBelongsToItsToken(t *testing.T) {
	tokens := []any{"", "New York", "\n", "and", " ", "Rome"}
	text, _ := Text(tokens)
	got := found(Item{Inputs: []string{text}, Tokens: tokens, Answer: sdk.Answer{Output: "B-X B-LOC O O B-X B-LOC"}, Recorded: true})
	if got != "[LOC:New York LOC:Rome]" {
		t.Errorf("got %s", got)
	}
}

func TestNullIsNoMeaning(t *testing.T) {
	for _, c := range []struct {
		item   Item
		intent any
	}{
		{Item{}, nil},
		{Item{Answer: sdk.Answer{Output: "<think>Play, or"}}, nil},
		{Item{Recorded: true}, ""},
		{Item{Answer: sdk.Answer{Output: ""}}, ""},
		{Item{Answer: sdk.Answer{Entities: []sdk.Entity{}}}, ""},
		{Item{Answer: sdk.Answer{Output: "<think>Hm.</think>```json\n{\"intent\": \"Play\"}\n```"}}, "Play"},
	} {
		if err := TaskNamed("nlu").Read(&c.item); c.item.Intent != c.intent || (err != nil) != (c.intent == nil) {
			t.Errorf("%v: got %v, %v", c.item.Answer, c.item.Intent, err)
		}
	}
}
