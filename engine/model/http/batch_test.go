package http_test

import (
	"encoding/json"
	nethttp "net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/sdk"
)

func TestBatchSizeAloneBatchesNothing(t *testing.T) {
	model, server := start(t, `{"output":"yes"}`, sdk.Setup{BatchSize: 8})
	modeltest.Ask(t, model, "one")
	if server.ExpectJSON(t, "/ask?v=1", `{"input":"one"}`); model.BatchSize > 1 {
		t.Errorf("the batch size is %d", model.BatchSize)
	}
}

func TestABatchHasAListForEachName(t *testing.T) {
	model, server := start(t, `{"labels":["no","yes"],"p":[0.25,0.75]}`, sdk.Setup{BatchSize: 8, Inputs: []string{"text"}, Params: sdk.Params{
		"batch": true, "request": "{texts: input, again: row.text, ids: row.id}", "output": "response.labels", "scores": "map(response.p, ({yes: #}))",
	}})
	got := modeltest.Must(t, model, sdk.Request{Inputs: []string{"a"}}, sdk.Request{Inputs: []string{"b"}, Row: map[string]any{"id": 8.0}})
	server.ExpectJSON(t, "/ask?v=1", `{"texts":["a","b"],"again":["a","b"],"ids":[null,8]}`)
	want := []sdk.Answer{{Output: "no", Scores: map[string]float64{"yes": 0.25}}, {Output: "yes", Scores: map[string]float64{"yes": 0.75}}}
	if !reflect.DeepEqual(got, want) || model.BatchSize != 8 {
		t.Errorf("got %+v, in batches of %d", got, model.BatchSize)
	}
}

func TestABatchNeedsNoExpressions(t *testing.T) {
	model, server := start(t, `["no",{"output":"yes"},null]`, sdk.Setup{Params: sdk.Params{"batch": true}})
	got, err := modeltest.Predict(t, model, modeltest.Texts("a", "b", "c")...)
	server.ExpectJSON(t, "/ask?v=1", `{"input":["a","b","c"]}`)
	if err != nil || got[0].Output != "no" || got[1].Output != "yes" {
		t.Errorf("got %+v, %v", got, err)
	}
	modeltest.Says(t, got[2].Err, "has no output")
}

func TestAReplyThatDoesNotFitItsBatchIsAnError(t *testing.T) {
	for _, c := range []struct{ reply, output, scores, says string }{
		{`["a"]`, "", "", "the reply has the wrong number of answers: 1 for a batch of 2"},
		{`{"labels":["a","b"]}`, "", "", "say where its outputs are"},
		{`{"labels":["a","b","c"]}`, "response.labels", "", "output has the wrong number of answers: 3 for a batch of 2"},
		{`{"labels":"ab"}`, "response.labels", "", `must give a list with an entry for each input, and it gives "ab"`},
		{`{"labels":["a","b"],"p":[]}`, "response.labels", "response.p", "scores has the wrong number of answers: 0"},
	} {
		model, _ := start(t, c.reply, sdk.Setup{Params: sdk.Params{"batch": true, "output": c.output, "scores": c.scores}})
		_, err := modeltest.Predict(t, model, modeltest.Texts("one", "two")...)
		modeltest.Says(t, err, c.says)
	}
}

func TestABatchsErrorsHideSecrets(t *testing.T) {
	const secret = "hunter2hunter2"
	t.Setenv("TEST_TOKEN", secret)
	for _, reply := range []string{`["` + secret + `"]`, `["a",{"echo":"` + secret + `"}]`, `["a",{"output":"b","scores":"` + secret + `"}]`} {
		model, _ := start(t, reply, sdk.Setup{Params: sdk.Params{"batch": true, "headers": map[string]any{"Authorization": "${TEST_TOKEN}"}}})
		got, err := modeltest.Predict(t, model, modeltest.Texts("one", "two")...)
		if err == nil {
			err = got[1].Err
		}
		if err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: got %v", reply, err)
		}
	}
}

func TestOneRefusedInputDoesNotSpoilItsBatch(t *testing.T) {
	server := httptest.NewServer(nethttp.HandlerFunc(func(w nethttp.ResponseWriter, r *nethttp.Request) {
		var texts []string
		if err := json.NewDecoder(r.Body).Decode(&texts); err != nil || slices.Contains(texts, "bad") {
			w.WriteHeader(nethttp.StatusUnprocessableEntity)
			return
		}
		_ = json.NewEncoder(w).Encode(texts)
	}))
	defer server.Close()
	model := modeltest.Start(t, http.Adapter(), sdk.Setup{Params: sdk.Params{"url": server.URL, "batch": true, "request": "input"}})
	got, err := modeltest.Predict(t, model, modeltest.Texts("one", "bad", "three")...)
	if err != nil || got[0].Output != "one" || got[2].Output != "three" {
		t.Errorf("got %+v, %v", got, err)
	}
	modeltest.Fails(t, got[1].Err, sdk.Refused, "422")
}

func TestABatchIsNoForm(t *testing.T) {
	_, err := modeltest.New(t, http.Adapter(), sdk.Setup{Params: sdk.Params{"url": "http://model.invalid", "batch": true, "encoding": "form"}})
	modeltest.Says(t, err, "a batch is sent as JSON")
}
