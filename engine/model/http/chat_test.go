package http_test

import (
	"encoding/json"
	"testing"

	"github.com/jostle/jostle/engine/internal/finish"
	"github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func TestListsAndToolsAreSent(t *testing.T) {
	request := sdk.Request{Inputs: []string{"Q"}, System: "S", Lists: sdk.Lists{
		Messages: []map[string]any{{"role": "user", "content": "Q"}}, Passages: []any{}, Options: []string{"x"}, Labels: []string{"1"}, OptionsText: "1) x",
	}}
	const chat = `"system":"S","messages":[{"role":"user","content":"Q"}],"tools":[{"name":"f"}]`
	for expression, want := range map[string]string{
		"": `{"input":"Q","passages":[],"options":["x"],"option_labels":["1"],"options_text":"1) x",` + chat + "}",
		"{system: system, messages: messages, tools: tools}": "{" + chat + "}",
	} {
		model, server := start(t, `{"output":"ok"}`, sdk.Setup{Params: sdk.Params{"request": expression, "tools_file": []byte(`[{"name":"f"}]`)}})
		modeltest.Must(t, model, request)
		server.ExpectJSON(t, "/ask?v=1", want)
		if omitsLists := len(model.Omits) == 2; !model.Chats || omitsLists != (expression != "") {
			t.Errorf("%q omits %q", expression, model.Omits)
		}
	}
	_, err := modeltest.New(t, http.Adapter(), sdk.Setup{Params: sdk.Params{"url": "http://127.0.0.1:1", "request": "{q: input}", "system": "S"}})
	modeltest.Says(t, err, "never see the system prompt")
}

func TestCallsAndRefusalsComeBackAlikeFromEachAPI(t *testing.T) {
	const anthropic, openai = `{"type":"message","role":"assistant",`, `{"choices":[{"message":{"content":null,`
	const find = `"name":"find","arguments":"{\"id\":7}"`
	for _, c := range []struct {
		reply  string
		params sdk.Params
		output any
	}{
		{reply: openai + `"tool_calls":[{"type":"function","function":{` + find + `}}]}}]}`, params: sdk.Params{"output": "response.choices[0].message.content"}},
		{reply: openai + `"function_call":{` + find + `}}}]}`},
		{reply: anthropic + `"content":[{"type":"text","text":"Wait."},{"type":"tool_use","id":"t","name":"find","input":{"id":7}}]}`, output: "Wait."},
		{reply: `{"object":"response","output":[{"type":"reasoning"},{"type":"function_call",` + find + `}]}`},
		{reply: `{"tool_calls":[{` + find + `}]}`},
		{reply: `{"step":{` + find + `}}`, params: sdk.Params{"output": "response.text", "tool_calls": "response.step"}},
	} {
		model, _ := start(t, c.reply, sdk.Setup{Params: c.params})
		got := modeltest.Ask(t, model, "Q")[0]
		calls := record.ListedCalls(got.Meta[record.ToolCalls])
		if len(calls) != 1 || calls[0].Name != "find" || record.Written(calls[0].Arguments) != `{"id":7}` || got.Output != c.output {
			t.Errorf("%s gives %+v", c.reply, got)
		}
	}
	for _, reply := range []string{
		openai + `"refusal":"No."}}]}`, anthropic + `"content":[],"stop_reason":"refusal"}`, `{"refusal":"No."}`,
		`{"object":"response","output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`,
	} {
		model, _ := start(t, reply, sdk.Setup{})
		if err := modeltest.Broken(t, model, "Q"); !record.Declined(err) {
			t.Errorf("%s gives %v", reply, err)
		}
	}
	for reply, says := range map[string]string{`{"tool_calls":[]}`: "no output", `{"output":"x","tool_calls":"find"}`: "must be a list", `{"output":"x","refusal":1}`: "refusal must be"} {
		model, _ := start(t, reply, sdk.Setup{})
		modeltest.Says(t, modeltest.Broken(t, model, "Q"), says)
	}
}

func TestAnEmbeddingComesWithItsTokens(t *testing.T) {
	params := sdk.Params{"output": "response.data[0].embedding"}
	model, _ := start(t, `{"data":[{"embedding":[0.5,1]}],"usage":{"prompt_tokens":3}}`, sdk.Setup{Task: "embedding", Params: params})
	got := modeltest.Ask(t, model, "Q")[0]
	if text, _ := json.Marshal([]any{got.Output, got.Meta}); string(text) != `[[0.5,1],{"usage":{"prompt_tokens":3}}]` {
		t.Errorf("got %s", text)
	}
}

func TestWhyAReplyEndedIsReadFromEachAPI(t *testing.T) {
	choice := func(content, rest string) string {
		return `{"choices":[{"message":{"content":` + content + `},` + rest + `}]}`
	}
	message := func(content, reason string) string {
		return `{"type":"message","role":"assistant","content":[` + content + `],"stop_reason":"` + reason + `"}`
	}
	response := func(output, status, reason string) string {
		return `{"object":"response","output":[` + output + `],"status":"` + status + `","incomplete_details":{"reason":"` + reason + `"}}`
	}
	const text, item = `{"type":"text","text":"par"}`, `{"type":"message","content":[{"type":"output_text","text":"par"}]}`
	for reply, want := range map[string]string{
		choice(`"par"`, `"finish_reason":"length"`):       "length",
		choice(`"par"`, `"finish_reason":"stop"`):         "stop",
		message(text, "max_tokens"):                       "length",
		message(text, "end_turn"):                         "end_turn",
		response(item, "incomplete", "max_output_tokens"): "length",
		response(item, "completed", ""):                   "completed",
	} {
		model, _ := start(t, reply, sdk.Setup{})
		if got := modeltest.Ask(t, model, "Q")[0]; got.Err != nil || got.Output != "par" || got.Meta["finish_reason"] != want {
			t.Errorf("%s gives %+v", reply, got)
		}
	}
	for reply, says := range map[string]string{
		choice(`""`, `"finish_reason":"length"`):          "cut off",
		choice(`"<think>So"`, `"finish_reason":"length"`): "cut off",
		choice(`"par"`, `"finish_reason":"error"`):        "broke off",
		choice(`null`, `"finish_reason":"error"`):         "broke off",
		choice(`"par"`, `"error":{"code":502}`):           "broke off",
		message(`{"type":"thinking"}`, "max_tokens"):      "cut off",
		response("", "incomplete", "max_output_tokens"):   "cut off",
		response("", "incomplete", "content_filter"):      "content filter",
		response(item, "failed", ""):                      "broke off",
	} {
		for _, params := range []sdk.Params{nil, {"meta": "{finish_reason: 'mine'}"}} {
			model, _ := start(t, reply, sdk.Setup{Params: params})
			modeltest.Says(t, modeltest.Broken(t, model, "Q"), says)
		}
	}
}

func TestScoresOfASingleTokenAreAnAnswer(t *testing.T) {
	const reply = `{"choices":[{"text":"a","logprobs":{"a":0.9},"finish_reason":"length"}]}`
	model, _ := start(t, reply, sdk.Setup{Task: "classification", Params: sdk.Params{"scores": "response.choices[0].logprobs"}})
	if got := modeltest.Ask(t, model, "Q")[0]; got.Err != nil || finish.Fault(&got) != nil || got.Scores["a"] != 0.9 {
		t.Errorf("got %+v", got)
	}
}

func TestTheMessagesOfAResponseAreJoined(t *testing.T) {
	const message = `{"type":"message","content":[{"type":"output_text","text":`
	model, _ := start(t, `{"object":"response","output":[`+message+`"One. "}]},{"type":"web_search_call"},`+message+`"Two."}]}]}`, sdk.Setup{})
	if got := modeltest.Ask(t, model, "Q")[0]; got.Output != "One. Two." {
		t.Errorf("got %+v", got)
	}
}
