package plugins_test

import (
	"context"
	"errors"
	"testing"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/sdk"
)

// scripted is a program with one perturbation. It dies where the function gives nil.
type scripted func(request map[string]any) map[string]any

func (s scripted) Exchange(_ context.Context, requests []map[string]any) (replies []map[string]any, _ error) {
	for _, request := range requests {
		reply := map[string]any{"output": map[string]any{"perturbations": []any{map[string]any{"name": "edit"}}}}
		if request["describe"] == nil {
			reply = s(request)
		}
		if replies = append(replies, reply); reply == nil {
			return replies, errors.New("it died")
		}
	}
	return replies, nil
}

func (scripted) Close() {}

func (s scripted) propose(t *testing.T, in []sdk.Input) []sdk.Proposal {
	host := plugins.Host{Start: func(plugins.Program) (plugins.Process, error) { return s, nil }}
	plugin, err := host.Load(t.Context(), plugins.Spec{Name: "mine", Command: []string{"mine"}})
	if err != nil {
		t.Fatal(err)
	}
	defer plugin.Close()
	return propose(t, plugin.Offer.Perturbations[0], nil, in)
}

func TestACommandNeedsAHostThatAllowsIt(t *testing.T) {
	_, err := plugins.Host{}.Load(t.Context(), plugins.Spec{Name: "mine", Command: []string{"mine"}})
	wantError(t, err, "does not start a plugin's `command`")
}

func TestAProgramCountsCodePointsBothWays(t *testing.T) {
	out := scripted(func(request map[string]any) map[string]any {
		entity := request["entities"].([]any)[0].(map[string]any)
		wantEqual(t, entity, map[string]any{"label": "LOC", "start": 2, "end": 6})
		return map[string]any{"sites": []any{[]any{map[string]any{"start": 3.0, "end": 4.0, "text": "oe"}, map[string]any{"start": 6.0, "end": 6.0, "text": "!"}}}}
	}).propose(t, []sdk.Input{{Text: "😀 Köln", Entities: []sdk.Entity{{Label: "LOC", Start: 5, End: 10}}}})
	wantEqual(t, out[0], sdk.Proposal{Edits: []sdk.Edit{{Start: 6, End: 8, Text: "oe"}, {Start: 10, End: 10, Text: "!"}}, Ends: []int{2}})
}

func TestAProgramsMalformedReplyIsAnError(t *testing.T) {
	edit := map[string]any{"start": 0.0, "end": 1.0, "text": ""}
	for want, reply := range map[string]map[string]any{
		"needs one of":  {"output": 3.0},
		"an edit needs": {"sites": []any{map[string]any{"start": 0.0, "end": 1.0}}},
		"has no edits":  {"sites": []any{[]any{}}},
		"overlap":       {"sites": []any{[]any{edit, edit}}},
		"population":    {"sites": []any{edit}, "population": -1.0},
	} {
		wantError(t, scripted(func(map[string]any) map[string]any { return reply }).propose(t, texts("ab"))[0].Err, want)
	}
}

func TestAProgramThatKeepsDyingIsLeftAlone(t *testing.T) {
	out := scripted(func(map[string]any) map[string]any { return nil }).propose(t, texts("a", "b", "c", "d", "e"))
	wantError(t, out[3].Err, "it died")
	wantError(t, out[4].Err, "failed on 4 rows in a row")
}
