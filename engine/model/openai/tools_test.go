package openai_test

import (
	"fmt"
	"testing"

	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/engine/model/openai"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

func TestAChatIsSentWithItsToolsInAnyShape(t *testing.T) {
	const tool = `{"type":"function","function":{"name":"f","parameters":{"type":"object"}}}`
	for _, file := range []string{
		"[" + tool + "]", "\ufeff" + `{"tools": [` + tool + "]}",
		`[{"name":"f","parameters":{"type":"object"}}]`, `[{"name":"f","input_schema":{"type":"object"}}]`, `[{"name":"f","inputSchema":{"type":"object"}}]`,
	} {
		model, server := start(t, modeltest.Reply(200, hello), sdk.Setup{Params: sdk.Params{"tools_file": []byte(file), "system": "In {lang}"}})
		turns := []map[string]any{{"role": "assistant", "content": "Yes?"}, {"role": "user", "content": "Q"}}
		modeltest.Must(t, model, sdk.Request{Inputs: []string{"Q"}, System: "In de", Lists: sdk.Lists{Messages: turns}})
		server.ExpectJSON(t, "/v1/chat/completions", `{"model":"m","tools":[`+tool+`],"messages":[
			{"role":"system","content":"In de"},{"role":"assistant","content":"Yes?"},{"role":"user","content":"Q"}]}`)
	}
	for file, says := range map[string]string{"[\n{,}]": "line 2", "[]": "a list of tools", "": "not JSON", "[1]": "not an object", "[{}]": "needs a name"} {
		_, err := modeltest.New(t, openai.Adapter(), sdk.Setup{Params: sdk.Params{"name": "m", "base_url": "http://127.0.0.1:1", "tools_file": []byte(file)}})
		modeltest.Says(t, err, says)
	}
}

func TestAnEmptyListOfCallsStaysAList(t *testing.T) {
	model, _ := start(t, modeltest.Reply(200, `{"choices":[{"message":{"content":"Hi","tool_calls":[]}}]}`), sdk.Setup{})
	if got := fmt.Sprint(modeltest.Ask(t, model, "Q")[0].Meta); got != "map[tool_calls:[]]" {
		t.Errorf("got %s", got)
	}
}

func TestARefusalKeepsItsTokens(t *testing.T) {
	model, _ := start(t, modeltest.Reply(200, `{"choices":[{"message":{"refusal":"No."}}],"usage":{"prompt_tokens":3}}`), sdk.Setup{})
	answers, err := modeltest.Predict(t, model, modeltest.Texts("Q")...)
	if got := fmt.Sprint(answers[0].Meta); !record.Declined(err) || got != "map[refusal:No. usage:map[prompt_tokens:3]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnEmbedderSharesOutTheTokensOfItsCall(t *testing.T) {
	const reply = `{"data":[{"index":1,"embedding":[0,1]},{"index":0,"embedding":[1,0]}],"usage":{"prompt_tokens":7}}`
	model, _ := start(t, modeltest.Reply(200, reply), sdk.Setup{Task: "embedding"})
	got := modeltest.Ask(t, model, "a", "longer")
	if text := fmt.Sprint(got[0].Output, got[0].Meta["usage"], got[1].Output, got[1].Meta["usage"]); text != "[1 0] map[prompt_tokens:2] [0 1] map[prompt_tokens:5]" {
		t.Error(text)
	}
}
