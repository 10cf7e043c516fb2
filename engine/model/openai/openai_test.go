package openai_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/engine/model/openai"
	"github.com/jostle/jostle/sdk"
)

const hello = `{"choices":[{"message":{"role":"assistant","content":"Hello","refusal":null},"finish_reason":"stop"}]}`

func start(t *testing.T, handle http.HandlerFunc, setup sdk.Setup) (*sdk.Model, *modeltest.Server) {
	server := modeltest.Serve(t, handle)
	params := sdk.Params{"name": "m", "base_url": server.URL + "/v1/"}
	maps.Copy(params, setup.Params)
	setup.Params = params
	return modeltest.Start(t, openai.Adapter(), setup), server
}

func TestChatRequest(t *testing.T) {
	t.Setenv("TEST_KEY", "k-123")
	model, server := start(t, modeltest.Reply(200, hello), sdk.Setup{Params: sdk.Params{
		"api_key_env": "TEST_KEY", "system_file": []byte("\ufeffBe brief."), "history": "past", "params": map[string]any{"temperature": 0},
	}})
	const earlier = `{"role":"assistant","content":"Yes?"}`
	for _, past := range []any{"[" + earlier + "]", []any{map[string]any{"role": "assistant", "content": "Yes?"}}} {
		got := modeltest.Must(t, model, sdk.Request{Inputs: []string{`"hi"`}, Row: map[string]any{"past": past}})[0]
		server.ExpectJSON(t, "/v1/chat/completions",
			`{"model":"m","temperature":0,"messages":[{"role":"system","content":"Be brief."},`+earlier+`,{"role":"user","content":"\"hi\""}]}`)
		if got.Output != "Hello" || got.Meta["finish_reason"] != "stop" {
			t.Errorf("got %+v", got)
		}
	}
	if last, _ := server.Last(); last.Header.Get("Authorization") != "Bearer k-123" || !slices.Equal(model.Columns, []string{"past"}) || model.Pinned {
		t.Errorf("got the headers %v from %+v", last.Header, model)
	}
	_, err := modeltest.Predict(t, model, sdk.Request{Inputs: []string{"hi"}, Row: map[string]any{"past": "Hi there"}})
	modeltest.Says(t, err, "the column past must be a list of messages")
}

func TestSeveralInputsAreNamedAndAnotherServerGetsNoKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "for-openai-alone")
	model, server := start(t, modeltest.Reply(200, hello), sdk.Setup{Inputs: []string{"question", "context"}})
	modeltest.Must(t, model, sdk.Request{Inputs: []string{"Who?", "Ann."}})
	server.ExpectJSON(t, "/v1/chat/completions", `{"model":"m","messages":[{"role":"user","content":"question: Who?\ncontext: Ann."}]}`)
	if last, _ := server.Last(); last.Header.Get("Authorization") != "" {
		t.Error("the key was sent")
	}
}

func TestChatReplies(t *testing.T) {
	for choice, want := range map[string]struct {
		output       any
		reason, says string
	}{
		`"message":{"content":"cut of"},"finish_reason":"length"`:                                       {output: "cut of", reason: "length"},
		`"message":{"content":null,"tool_calls":[{}]},"finish_reason":"tool_calls"`:                     {reason: "tool_calls"},
		`"message":{"content":[{"type":"thinking"},{"type":"text","text":"a"}]},"finish_reason":"stop"`: {output: "a", reason: "stop"},
		`"message":{"content":null,"refusal":"I cannot help with that."},"finish_reason":"stop"`:        {says: "refused: I cannot help"},
		`"message":{"role":"assistant"},"finish_reason":"content_filter"`:                               {says: "content filter"},
		`"message":{"content":5}`: {says: "text as its content"},
		`"text":"a completion"`:   {says: "a message in choices"},
	} {
		model, _ := start(t, modeltest.Reply(200, `{"choices":[{`+choice+`}]}`), sdk.Setup{})
		if want.says != "" {
			modeltest.Says(t, modeltest.Broken(t, model, "hi"), want.says)
		} else if got := modeltest.Ask(t, model, "hi")[0]; got.Output != want.output || got.Meta["finish_reason"] != want.reason {
			t.Errorf("%s: got %+v", choice, got)
		}
	}
	model, _ := start(t, modeltest.Reply(200, `{"error":{"message":"upstream is down"}}`), sdk.Setup{})
	modeltest.Fails(t, modeltest.Broken(t, model, "hi"), sdk.Transient, "upstream is down")
}

// embeddings reads each input as its own vector, and answers in reverse order.
func embeddings(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	_ = json.NewDecoder(r.Body).Decode(&request)
	if slices.Contains(request.Input, "") {
		modeltest.Reply(400, `{"error":{"message":"input cannot be empty"}}`)(w, r)
		return
	}
	var items []string
	for i, text := range slices.Backward(request.Input) {
		items = append(items, fmt.Sprintf(`{"index":%d,"embedding":[%s]}`, i, text))
	}
	modeltest.Reply(200, `{"data":[`+strings.Join(items, ",")+`]}`)(w, r)
}

func TestSimilarity(t *testing.T) {
	model, server := start(t, embeddings, sdk.Setup{Task: "similarity", Inputs: []string{"a", "b"}})
	pair := func(a, b string) sdk.Request { return sdk.Request{Inputs: []string{a, b}} }
	got := modeltest.Must(t, model, pair("3,4", "1,0"), pair("3,4", "0,-2"))
	server.ExpectJSON(t, "/v1/embeddings", `{"model":"m","input":["3,4","1,0","0,-2"]}`)
	if math.Abs(got[0].Output.(float64)-0.6) > 1e-12 || math.Abs(got[1].Output.(float64)+0.8) > 1e-12 {
		t.Errorf("got %+v", got)
	}
	got, err := modeltest.Predict(t, model, pair("1", ""), pair("1", "2"), pair("0", "1"), pair("1,1", "1"))
	if err != nil || got[1].Output != 1.0 {
		t.Fatalf("got %+v, %v", got, err)
	}
	modeltest.Fails(t, got[0].Err, sdk.Refused, "cannot be empty")
	modeltest.Says(t, got[2].Err, "zeros")
	modeltest.Says(t, got[3].Err, "different lengths")
}

func TestTranscription(t *testing.T) {
	audio := &sdk.Audio{Rate: 16000, Samples: []float32{0, 0.5}}
	model, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		data, _ := io.ReadAll(file)
		want := map[string][]string{"model": {"m"}, "language": {"en"}, "include[]": {"logprobs"}, "response_format": {"json"}}
		if r.URL.Path != "/v1/audio/transcriptions" || header.Filename != "audio.wav" || !slices.Equal(data, wav.Encode(audio)) || !reflect.DeepEqual(r.MultipartForm.Value, want) {
			t.Errorf("got %v and %s at %s", r.MultipartForm.Value, header.Filename, r.URL)
		}
		modeltest.Reply(200, `{"text":" call home"}`)(w, r)
	}, sdk.Setup{Task: "asr", Params: sdk.Params{"params": map[string]any{"language": "en", "include": []any{"logprobs"}}}})
	if got := modeltest.Must(t, model, sdk.Request{Audio: audio})[0]; got.Output != "call home" {
		t.Errorf("got %+v", got)
	}
}

func TestWrongSettings(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	for says, params := range map[string]sdk.Params{
		"OPENAI_API_KEY is not set": {},
		"never the secret itself":   {"api_key_env": "sk-pasted-by-mistake"},
		"cannot set stream":         {"params": map[string]any{"stream": true}},
		"cannot set messages":       {"params": map[string]any{"messages": ""}},
		"keep one":                  {"system": "a", "system_file": []byte("b")},
	} {
		model, err := modeltest.New(t, openai.Adapter(), sdk.Setup{Params: params})
		if err == nil {
			err = model.Start(t.Context())
		}
		if modeltest.Says(t, err, says); strings.Contains(err.Error(), "sk-pasted") {
			t.Errorf("the key is shown: %v", err)
		}
	}
}

func TestAWholeAddress(t *testing.T) {
	const chat, embed = "/openai/deployments/d/chat/completions?api-version=1", "/openai/deployments/d/embeddings?api-version=1"
	for _, c := range []struct{ task, given, called string }{
		{"generation", chat, chat},
		{"generation", "/v1/chat/completions/?a=b", "/v1/chat/completions?a=b"},
		{"generation", "/a%2Fb/chat/completions", "/a%2Fb/chat/completions"},
		{"similarity", embed, embed},
		{"similarity", "/v1/embeddings", "/v1/embeddings"},
		{"similarity", "/openai/deployments/embeddings?v=1", "/openai/deployments/embeddings/embeddings?v=1"},
		{"asr", "/openai/deployments/w/audio/transcriptions?v=1", "/openai/deployments/w/audio/transcriptions?v=1"},
	} {
		server := modeltest.Serve(t, modeltest.Reply(404, ""))
		t.Setenv("TARGET", server.URL+c.given)
		for _, address := range []string{server.URL + c.given, "${TARGET}"} {
			model := modeltest.Start(t, openai.Adapter(), sdk.Setup{Task: c.task, Inputs: []string{"a", "b"}, Params: sdk.Params{"base_url": address}})
			_, err := modeltest.Predict(t, model, sdk.Request{Inputs: []string{"a", "b"}, Audio: &sdk.Audio{Rate: 8000}})
			modeltest.Says(t, err, "Check base_url, to which /")
			if last, _ := server.Last(); last.RequestURI != c.called {
				t.Errorf("%s as %s: called %s", c.given, address, last.RequestURI)
			}
		}
	}
}

func TestStatus500ToOneTextSplitsTheBatch(t *testing.T) {
	pairs := []sdk.Request{{Inputs: []string{"1", "long"}}}
	for range 7 {
		pairs = append(pairs, sdk.Request{Inputs: []string{"1", "2"}})
	}
	setup := sdk.Setup{Task: "similarity", Inputs: []string{"a", "b"}}
	for message, kind := range map[string]sdk.FailureKind{
		"input (900 tokens) is too large to process. increase the physical batch size": sdk.Refused, "Internal error": sdk.Transient,
	} {
		model, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(bytes.NewReader(body)); !bytes.Contains(body, []byte("long")) {
				embeddings(w, r)
				return
			}
			modeltest.Reply(500, `{"error":{"code":500,"type":"server_error","message":"`+message+`"}}`)(w, r)
		}, setup)
		got, err := modeltest.Predict(t, model, pairs...)
		if modeltest.Fails(t, got[0].Err, kind, message); err != nil || got[1].Output != 1.0 || got[7].Output != 1.0 {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	var calls atomic.Int32
	down, _ := start(t, func(w http.ResponseWriter, _ *http.Request) { calls.Add(1); w.WriteHeader(500) }, setup)
	got, _ := modeltest.Predict(t, down, pairs...)
	if modeltest.Fails(t, got[7].Err, sdk.Transient, "500"); calls.Load() != 4 {
		t.Errorf("a server that is down got %d calls", calls.Load())
	}
}

func TestALegacyFunctionCallIsAToolCall(t *testing.T) {
	model, _ := start(t, modeltest.Reply(200, `{"choices":[{"message":{"content":null,"function_call":{"name":"f"}}}]}`), sdk.Setup{})
	if got := fmt.Sprint(modeltest.Ask(t, model, "hi")[0].Meta["tool_calls"]); got != "[map[function:map[name:f] type:function]]" {
		t.Errorf("got %s", got)
	}
}
