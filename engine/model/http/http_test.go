package http_test

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/sdk"
)

func start(t *testing.T, reply string, setup sdk.Setup) (*sdk.Model, *modeltest.Server) {
	server := modeltest.Serve(t, modeltest.Reply(200, reply))
	if setup.Params == nil {
		setup.Params = sdk.Params{}
	}
	setup.Params["url"] = server.URL + "/ask?v=1"
	return modeltest.Start(t, http.Adapter(), setup), server
}

func TestByDefaultItSpeaksAsACommandDoes(t *testing.T) {
	model, server := start(t, `{"output":"yes","scores":{"yes":0.5}}`, sdk.Setup{})
	got := modeltest.Ask(t, model, `", "admin": "${HOME}`)[0]
	server.ExpectJSON(t, "/ask?v=1", `{"input":"\", \"admin\": \"${HOME}"}`)
	if got.Output != "yes" || got.Scores["yes"] != 0.5 {
		t.Errorf("got %+v", got)
	}
}

func TestRasa(t *testing.T) {
	const parsed = `{"intent":{"name":"fly","confidence":0.9},
		"intent_ranking":[{"name":"fly","confidence":0.9},{"name":"greet","confidence":0.1}],
		"entities":[{"entity":"city","start":3,"end":7,"value":"Cologne"}]}`
	t.Setenv("TEST_TOKEN", "abc")
	model, server := start(t, parsed, sdk.Setup{Task: "nlu", Params: sdk.Params{
		"headers": map[string]any{"Authorization": "Bearer ${TEST_TOKEN}"}, "request": "{text: input}",
		"output": "response.intent.name", "scores": "response.intent_ranking", "entities": "response.entities",
		"slots": "fromPairs(map(response.entities, [.entity, .value]))", "meta": "{found: len(response.entities)}",
	}})
	got := modeltest.Ask(t, model, "to Köln")[0]
	server.ExpectJSON(t, "/ask?v=1", `{"text":"to Köln"}`)
	want := sdk.Answer{
		Output: "fly", Scores: map[string]float64{"fly": 0.9, "greet": 0.1}, Entities: []sdk.Entity{{Label: "city", Start: 3, End: 8}},
		Slots: map[string]any{"city": "Cologne"}, Meta: map[string]any{"found": 1.0},
	}
	if last, _ := server.Last(); !reflect.DeepEqual(got, want) || last.Header.Get("Authorization") != "Bearer abc" {
		t.Errorf("got %+v", got)
	}
}

func TestRowHasThePerturbedInputs(t *testing.T) {
	model, server := start(t, `{"output":1}`, sdk.Setup{
		Inputs: []string{"a", "b"}, Params: sdk.Params{"request": `{first: row.a, both: input, to: row["ship to"]}`},
	})
	modeltest.Must(t, model, sdk.Request{Inputs: []string{"ONE", "two"}, Row: map[string]any{"a": "one", "ship to": "FR"}})
	server.ExpectJSON(t, "/ask?v=1", `{"first":"ONE","both":["ONE","two"],"to":"FR"}`)
	if !slices.Equal(model.Columns, []string{"ship to"}) {
		t.Errorf("asks for the columns %q", model.Columns)
	}
}

func TestEncodings(t *testing.T) {
	audio := &sdk.Audio{Rate: 16000, Samples: []float32{0.25}}
	clip := wav.Encode(audio)
	for _, c := range []struct {
		params               sdk.Params
		audio                *sdk.Audio
		mediaType, body, uri string
	}{
		{params: sdk.Params{"method": "GET", "request": "{q: input, n: 2}"}, uri: "/ask?v=1&n=2&q=a%26b+c"},
		{params: sdk.Params{"encoding": "form", "request": "{q: input}"}, mediaType: "application/x-www-form-urlencoded", body: "q=a%26b+c"},
		{params: sdk.Params{"request": "input"}, mediaType: "text/plain", body: "a&b c"},
		{audio: audio, mediaType: "audio/wav", body: string(clip)},
		{audio: audio, params: sdk.Params{"request": "{data: audio}"}, mediaType: "application/json", body: base64.StdEncoding.EncodeToString(clip)},
		{audio: audio, params: sdk.Params{"encoding": "multipart", "request": "{file: audio}"}, mediaType: "multipart/form-data", body: string(clip)},
	} {
		setup := sdk.Setup{Params: c.params}
		if c.audio != nil {
			setup.Task = "asr"
		}
		model, server := start(t, `{"output":"ok"}`, setup)
		modeltest.Must(t, model, sdk.Request{Inputs: []string{"a&b c"}, Audio: c.audio})
		last, body := server.Last()
		if !strings.HasPrefix(last.Header.Get("Content-Type"), c.mediaType) || !strings.Contains(string(body), c.body) || !strings.HasPrefix(last.RequestURI, c.uri) {
			t.Errorf("%v: the server got %q as %s at %s", c.params, body, last.Header.Get("Content-Type"), last.RequestURI)
		}
	}
}

func TestAReplyThatLacksTheOutput(t *testing.T) {
	for output, says := range map[string]string{
		"":                  "say where it is",
		"response.lable":    "response.lable, finds nothing",
		"response.a.b.c[0]": "the model's output: ",
	} {
		model, _ := start(t, `{"label":"yes"}`, sdk.Setup{Params: sdk.Params{"output": output}})
		modeltest.Says(t, modeltest.Broken(t, model, "hi"), says, `sent {"label":"yes"}`)
	}
}

func TestWrongExpressions(t *testing.T) {
	for says, params := range map[string]sdk.Params{
		"unknown name text":  {"request": "{text: text}"},
		"unknown name label": {"output": "label"},
		"unknown name now":   {"request": "now()"},
	} {
		params["url"] = "http://localhost"
		_, err := modeltest.New(t, http.Adapter(), sdk.Setup{Params: params})
		modeltest.Says(t, err, says, "It sees")
	}
}

func TestScoresAloneAnswerOnlyWhereTheyGiveLabels(t *testing.T) {
	const scores = `{"scores":{"yes":0.5}}`
	model, _ := start(t, scores, sdk.Setup{Task: "classification"})
	if got := modeltest.Ask(t, model, "one")[0]; got.Scores["yes"] != 0.5 {
		t.Errorf("got %+v", got)
	}
	model, _ = start(t, scores, sdk.Setup{Task: "generation"})
	modeltest.Says(t, modeltest.Broken(t, model, "one"), "has no output")
}
