package text

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// marked reads the entities of a text that has them in brackets.
func marked(text string) sdk.Answer {
	var answer sdk.Answer
	offset := 0
	for i, part := range strings.Split(strings.ReplaceAll(text, "]", "["), "[") {
		if i%2 == 1 {
			answer.Entities = append(answer.Entities, sdk.Entity{Label: "PER", Start: offset, End: offset + len(part)})
		}
		offset += len(part)
	}
	return answer
}

func TestEntitiesAgreeThroughEdits(t *testing.T) {
	edit := func(start, end int, text string) []sdk.Edit { return []sdk.Edit{{Start: start, End: end, Text: text}} }
	for _, test := range []struct {
		edits  []sdk.Edit
		answer string
		agrees bool
	}{
		{edit(0, 2, "Où donc"), "Où donc [Ann Lee] is", true},
		{edit(0, 2, "Où donc"), "Où donc Ann Lee is", false},
		{edit(0, 0, "Bob: "), "[Bob]: So [Ann Lee] is", true},
		{edit(0, 2, "Bob: so"), "[Bob]: so [Ann Lee] is", true},
		{edit(0, 2, "SO"), "[SO] [Ann Lee] is", false},
		{edit(3, 10, "Bo"), "So [Bo] is", true},
		{edit(3, 10, "Bo Li"), "So [Bo] Li is", false},
		{edit(10, 10, "e"), "So [Ann Leee] is", true},
		{edit(10, 10, "e"), "So [Ann Lee]e is", true},
		{edit(3, 3, "x"), "So [xAnn Lee] is", true},
		{edit(3, 3, "Dear "), "So [Dear Ann Lee] is", false},
		{edit(10, 10, " Bye"), "So [Ann Lee Bye] is", false},
		{edit(7, 10, "Lee!"), "So [Ann Lee]! is", true},
		{edit(6, 7, "  "), "So [Ann]  [Lee] is", false},
		{edit(7, 13, "Li's"), "So [Ann Li]'s", true},
		{edit(3, 11, ""), "So is", true},
		{nil, "So[ Ann Lee] is", true},
	} {
		scorer := scorerFor(t, "ner", task.Config{})
		original := answeredRow(t, scorer, "So Ann Lee is", "O B-PER I-PER O", marked("So [Ann Lee] is"))
		variant := variantOf(t, scorer, original, marked(test.answer), test.edits...)
		if scorer.Agrees(variant) != test.agrees || scorer.Correct(variant) != test.agrees {
			t.Errorf("%s: want %t; %s", test.answer, test.agrees, scorer.Explain(variant))
		}
	}
}

func TestAModelThatFindsItsMarkerAlwaysAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const text, start, end = "do not call Zqxwv at home", 12, 17
		var edits []sdk.Edit
		for _, side := range [][2]int{{0, start}, {end, len(text)}} {
			cuts := rapid.SliceOfN(rapid.IntRange(side[0], side[1]), 0, 6).Draw(t, "cuts")
			slices.Sort(cuts)
			for i := 1; i < len(cuts); i += 2 {
				edits = append(edits, sdk.Edit{Start: cuts[i-1], End: cuts[i], Text: rapid.StringMatching(`[aé !]{0,3}`).Draw(t, "text")})
			}
		}
		scorer := scorerFor(t, "ner", task.Config{})
		original := answeredRow(t, scorer, text, nil, marked("do not call [Zqxwv] at home"))
		edited := variantOf(t, scorer, original, sdk.Answer{}, edits...)
		if variant := variantOf(t, scorer, original, marked(strings.Replace(edited.Inputs[0], "Zqxwv", "[Zqxwv]", 1)), edits...); !scorer.Agrees(variant) {
			t.Fatal(scorer.Explain(variant))
		}
		if scorer.Agrees(edited) {
			t.Fatal("a model that finds nothing agrees")
		}
	})
}

func readEntities(cell any, text string) ([]sdk.Entity, error) {
	item := record.Item{Inputs: []string{text}, Answer: sdk.Answer{Output: cell}, Recorded: true}
	err := record.TaskNamed("ner").Read(&item)
	return item.Answer.Entities, err
}

func TestEntityLayouts(t *testing.T) {
	const text = "é Zoë Li Bo"
	want := []sdk.Entity{{Label: "PER", Start: 3, End: 10}, {Label: "PER", Start: 11, End: 13}}
	for _, layout := range []string{
		`[{"label": "PER", "start": 9, "end": 11}, {"entity_group": "PER", "start": 2, "end": 8}]`,
		`[[2, 8, "PER"], [9, 11, "PER"]]`, `"[[2, 8, \"PER\"], [9, 11, \"PER\"]]"`,
		`["O", "I-PER", "I-PER", "B-PER"]`, `"O B-PER E-PER S-PER"`,
	} {
		if got, err := readEntities(fromJSON(t, layout), text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", layout, got, err)
		}
	}
	for layout, message := range map[string]string{
		`[[9, 13, "PER"]]`: "not bytes", `["O"]`: "1 tags for 4 words", `[0, 1, 2, 1]`: "does not name a type",
		`[{"start": 0, "end": 1}]`: "give it a label", `{}`: "not a list", `null`: "not a list",
	} {
		_, err := readEntities(fromJSON(t, layout), text)
		wantError(t, err, message)
	}
}

func TestRecordedEntities(t *testing.T) {
	scorer := scorerFor(t, "ner", task.Config{Recorded: true})
	item := answeredRow(t, scorer, "é Zoë in Rome", "O B-PER O B-LOC", sdk.Answer{Output: "O B-per O B-ORG"})
	totals := scorer.NewTotals(all)
	totals.Add(item)
	totals.Add(answeredRow(t, scorer, "Bo", "B-PER", sdk.Answer{}))
	wantMetrics(t, totals.Metrics(), report.Metrics{"precision": 0.5, "recall": 1. / 3, "f1": 0.4})
	if got := scorer.Explain(item); got != `missed LOC "Rome"; wrongly found ORG "Rome"` {
		t.Error(got)
	}
	var c report.Case
	if scorer.Describe(item, &c); c.Entities[1] != (report.Entity{Label: "ORG", Start: 9, End: 13}) {
		t.Error(c.Entities)
	}
	live := scorerFor(t, "ner", task.Config{})
	wantError(t, totalOf(t, live, all, "B-person", []any{"B-PER"}).Check(), `labels = { "PER" = "person" }`)
	wantError(t, totalOf(t, live, none, "B-person", []any{"B-PER"}).Check(), "")
}

func FuzzEntities(f *testing.F) {
	f.Add(`[[0, 2, "PER"]]`, "é Zoë")
	f.Add("O B-X", "a\xff b")
	f.Fuzz(func(t *testing.T, cell, text string) {
		entities, _ := readEntities(cell, text)
		inCodePoints(entities, text)
		if !align(text, text, nil).match(entities, entities).equal() {
			t.Errorf("%v differ from themselves", entities)
		}
	})
}
